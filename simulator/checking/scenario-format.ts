import { readdir, readFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import * as z from 'zod';
import { messageOf, SimulatorFault } from '../fault.ts';
import { SHIPPED_FOLDER } from '../shipped.ts';
import { checkTyped, line, parseTyped, refuse, wording } from '../sources/typed-file.ts';
import { action, door, name } from '../world/actions.ts';

const SCENARIO_FORMAT = 'sitewarden-scenario/1';
const FOLDER = join(SHIPPED_FOLDER, 'scenarios');

const seconds = z.number().min(0).max(3600);
const say = line(200).optional();

/** What a person at the console does, and the passing of time. */
const deed = z.discriminatedUnion('do', [
  ...action.options,
  z.strictObject({ do: z.literal('unlock'), door }),
  z.strictObject({ do: z.literal('issue-key'), key: name, task: z.boolean().default(true) }),
  z.strictObject({ do: z.literal('report-lost'), key: name }),
  z.strictObject({ do: z.literal('wait'), seconds }),
]);

const wanted = {
  with: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])).default({}),
  withinS: seconds.optional(),
};

const expectation = z.discriminatedUnion('expect', [
  z.strictObject({
    expect: z.enum(['alarm', 'record', 'refusal', 'outage', 'command']),
    door,
    device: name.optional(),
    count: z.int().min(0).max(100).optional(),
    ...wanted,
  }),
  z.strictObject({ expect: z.literal('lock'), door, ...wanted }),
  z.strictObject({ expect: z.literal('site'), ...wanted }),
  z.strictObject({ expect: z.literal('revocation'), key: name, ...wanted }),
  z.strictObject({ expect: z.literal('reading'), device: name, point: name, ...wanted }),
  z.strictObject({ expect: z.literal('equipment'), device: name.optional(), ...wanted }),
]);

export type Deed = z.infer<typeof deed>;
export type Expectation = z.infer<typeof expectation>;
export type Step = (Deed | Expectation) & { say?: string };

/** Judged as the one kind that it claims to be, so that a fault names its field. */
const step = z.looseObject({ say }).transform(({ say: said, ...given }, context): Step => {
  const read = ('expect' in given ? expectation : deed).safeParse(given, { error: wording });
  for (const { path, message } of read.error?.issues ?? []) refuse(context, path, message);
  return read.success ? { ...read.data, say: said } : z.NEVER;
});

const scenarioFile = z.strictObject({
  format: z.literal(SCENARIO_FORMAT),
  title: say.unwrap(),
  steps: z
    .array(step)
    .refine((steps) => steps.some((one) => 'expect' in one), 'none of them expects anything'),
});

export type Scenario = z.infer<typeof scenarioFile>;

export const shippedScenarios = async () =>
  (await readdir(FOLDER)).map((file) => parse(file).name).sort();

/** A shipped scenario by its name, or else a file. */
export async function loadScenario(nameOrPath: string): Promise<Scenario> {
  const shipped = await shippedScenarios();
  const path = shipped.includes(nameOrPath) ? join(FOLDER, `${nameOrPath}.json5`) : nameOrPath;
  const bytes = await readFile(path).catch((error) => {
    throw new SimulatorFault(
      error.code === 'ENOENT'
        ? `there is no scenario file ${path}, and the shipped ones are ${shipped.join(', ')}`
        : `cannot read ${path}: ${messageOf(error)}`,
    );
  });
  return checkTyped(path, parseTyped(path, bytes), scenarioFile);
}
