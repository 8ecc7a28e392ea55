import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const LONG =
  /tests\/(console\/|cli\/|deploy\/|transfer\/|identity\/permissions|access\/agreement|updates\/scenario|postgres\/|sync\/(chaos|every))/;

/** The long files first, so that no core stands idle at the end. A fresh machine has no timings. */
class LongFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId }: TestSpecification) => (LONG.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

const ALL = 'tests/**/*.test.ts';
const IN_BROWSER = 'tests/console/*.test.ts';

/** What matters most to a centre, and is run a second time with each appliance on PostgreSQL. */
const ON_BOTH = [
  'tests/identity/{at-once,throttle}',
  'tests/resources/writing',
  'tests/notifications/queue',
  'tests/insights/figures',
  'tests/sync/backlog',
];
/** `npm run test:postgres` runs these on PostgreSQL instead. */
const ALL_ON_POSTGRES = [
  'tests/{access,administration,alarms,http,identity,insights,map,notifications}/*',
  'tests/{parameters,resources,rollout,transfer,work}/*',
  'tests/updates/{configuration,images,packages}',
  'tests/sync/!(chaos|every-route)',
];

// The limits only end a test that hangs: nothing here measures speed.
const project = (dialect: string, include: string[], exclude: string[] = []) => ({
  test: {
    name: dialect,
    include,
    exclude,
    provide: { dialect },
    // Each test makes its own appliance and shares no state, so the code need be loaded only once.
    isolate: false,
    testTimeout: 120_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 15_000, interval: 20 } },
  },
});
const onPostgres = (names: string[]) =>
  project(
    'postgres',
    names.map((name) => `${name}.test.ts`),
  );

function projectsOf(mode: string) {
  if (mode === 'test') return [project('sqlite', [ALL]), onPostgres(ON_BOTH)];
  if (mode === 'postgres') return [onPostgres(ALL_ON_POSTGRES)];
  if (mode === 'lite') return [project('sqlite', [IN_BROWSER])];
  if (mode === 'server') return [project('sqlite', [ALL], [IN_BROWSER]), onPostgres(ON_BOTH)];
  if (mode === 'fuzz') return [project('sqlite', ['tests/fuzz/*.fuzz.ts'])];
  // A check needs a program that Debian lacks, and has its own command.
  return [project('sqlite', [`tests/**/${mode}.check.ts`])];
}

export default defineConfig(({ mode }) => ({
  test: {
    projects: projectsOf(mode),
    globalSetup: 'tests/support/global-setup.ts',
    maxWorkers: 2,
    sequence: { sequencer: LongFirst },
  },
}));
