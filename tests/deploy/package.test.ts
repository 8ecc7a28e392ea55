import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { plainEnvironment } from '../../scripts/deployment/steps.js';
import { tryDemo } from '../../scripts/deployment/try-demo.js';
import { startTestAppliance } from '../support/appliance.ts';
import { FREE_PORTS, launch } from '../support/cli.ts';
import { temporaryFolder } from '../support/folders.ts';

const run = promisify(execFile);
const npm = (args, env = {}) => run('npm', args, { env: { ...plainEnvironment(), ...env } });

let folder = '';
let packed = { filename: '', files: [] };

beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'sitewarden-test-'));
  // Without its build, which would empty dist/ under the other tests. `npm test` has just built it.
  const pack = await npm(['pack', '--ignore-scripts', '--json', '--pack-destination', folder]);
  [packed] = JSON.parse(pack.stdout);
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

async function install(flags, env?) {
  const prefix = temporaryFolder();
  const file = join(folder, packed.filename);
  await npm(['install', '--prefix', prefix, '--prefer-offline', ...flags, file], env);
  return prefix;
}

/**
 * better-sqlite3's install script downloads a binary, or else compiles one for minutes. It looks in
 * a local folder first, so it is offered there the binary that it made for this checkout.
 */
async function offerCompiledSqlite() {
  const prebuilds = join(folder, 'prebuilds');
  const { versions, platform, arch } = process;
  const version = manifest.dependencies['better-sqlite3'];
  const name = `better-sqlite3-v${version}-node-v${versions.modules}-${platform}-${arch}.tar.gz`;
  mkdirSync(prebuilds);
  await run('tar', ['-czf', join(prebuilds, name), 'build/Release/better_sqlite3.node'], {
    cwd: 'node_modules/better-sqlite3',
  });
  return { npm_config_better_sqlite3_local_prebuilds: prebuilds };
}

test('the package holds the build, the manual and the unit, and no source', () => {
  const paths = packed.files.map(({ path }) => path);
  expect(new Set(paths.map((path) => path.split('/')[0]))).toEqual(
    new Set(['README.md', 'README.zh-CN.md', 'deploy', 'dist', 'docs', 'package.json']),
  );
  expect(paths).toEqual(
    expect.arrayContaining(['deploy/sitewarden.service', 'dist/THIRD-PARTY-LICENCES.txt']),
  );
});

test('bundled code and fonts come with their licences', () => {
  const notices = readFileSync('dist/THIRD-PARTY-LICENCES.txt', 'utf8');
  for (const name of ['hono', 'aedes', 'leaflet', 'swagger-ui-dist', '@fontsource/noto-sans-sc']) {
    const own = join('node_modules', name);
    const file = readdirSync(own).find((entry) => /^licen[cs]e/i.test(entry));
    expect(notices.includes(`\n${name} `), name).toBe(true);
    expect(notices.includes(readFileSync(join(own, file), 'utf8').trim()), name).toBe(true);
  }
});

test('installed outside the checkout, the package runs the demo and opens a lock', async () => {
  const flags = ['--global', '--allow-scripts=better-sqlite3'];
  const prefix = await install(flags, await offerCompiledSqlite());
  await tryDemo(join(prefix, 'bin/sitewarden'), prefix);
});

test('installed with --ignore-scripts, it simulates a lock, and serve says what is missing', async () => {
  const cwd = await install(['--ignore-scripts']);
  const command = join(cwd, 'node_modules/.bin/sitewarden');
  const options = { cwd, env: plainEnvironment() };

  const served = await launch(command, ['serve', ...FREE_PORTS], options).finished;
  expect(served.code).toBe(1);
  expect(served.stderr).toMatch(
    /^sitewarden: .*better-sqlite3.*--ignore-scripts.*npm rebuild.*\n$/,
  );
  expect(served.stderr).toContain(`in ${cwd}\n`);

  const script = "console.log(typeof (await import('sitewarden/simulator')).SimulatedLock)";
  const imported = await run(process.execPath, ['--input-type=module', '-e', script], options);
  expect(imported.stdout).toBe('function\n');

  const { admin, until } = await startTestAppliance();
  const lock = await admin.addLock();
  const asked = { ids: [lock.id], host: '127.0.0.1', replaceSecrets: true };
  const file = await admin
    .send('POST', '/field-devices/configuration-files', asked)
    .responseType('blob');
  writeFileSync(join(cwd, 'lock.json'), file.body);
  launch(command, ['simulate', 'lock.json'], options);
  await until(`/locks/${lock.id}`, { online: true });
});
