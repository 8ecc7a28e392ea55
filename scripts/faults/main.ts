import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { jumpClock } from './clock-jumps.ts';
import { fillDisk } from './full-disk.ts';
import { killOften } from './kills.ts';
import { reconnectAtOnce } from './reconnection.ts';
import { seededRandom } from './seeded-random.ts';
import { soak } from './soak.ts';

const { values, positionals: chosen } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string', default: '1' },
    kills: { type: 'string', default: '200' },
    minutes: { type: 'string', default: '20' },
  },
});
const random = () => seededRandom(values.seed);

/** Each throws at the first thing that is wrong, and otherwise says what it counted. */
const FAULTS: Record<string, (folder: string) => Promise<string>> = {
  kills: (folder) => killOften(folder, random(), Number(values.kills)),
  disk: (folder) => fillDisk(folder, random()),
  reconnect: (folder) => reconnectAtOnce(folder, random()),
  clock: (folder) => jumpClock(folder, random()),
  soak: (folder) => soak(folder, random(), Number(values.minutes)),
};

const unknown = chosen.find((name) => !Object.hasOwn(FAULTS, name));
if (unknown) throw new Error(`${unknown} is none of ${Object.keys(FAULTS).join(', ')}`);
for (const [name, run] of Object.entries(FAULTS)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  const folder = mkdtempSync(join(tmpdir(), `sitewarden-${name}-`));
  try {
    console.log(`${name}: ${await run(folder)}`);
  } catch (error) {
    console.error(
      `${name} failed with seed ${values.seed}. Its files are kept in ${folder}`,
      error,
    );
    process.exit(1);
  }
  rmSync(folder, { recursive: true });
}
