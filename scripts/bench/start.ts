import { setTimeout as pause } from 'node:timers/promises';
import { ApplianceProcess } from './appliance-process.ts';
import { percentile, report } from './report.ts';

const STARTS = 5;
/** V8 gives back what starting took only once it has seen the process idle, which takes it 10 to 20 s. */
const SETTLE_MS = 30_000;

/** From spawning the process to its first HTTP answer, then its resident memory at rest. */
export async function benchStart(folder: (run: number) => string, label: string) {
  const timesMs: number[] = [];
  for (let run = 1; run <= STARTS; run++) {
    const began = performance.now();
    const appliance = await ApplianceProcess.start(folder(run));
    timesMs.push(performance.now() - began);
    if (run === STARTS) {
      const startingMb = appliance.residentMegabytes();
      await pause(SETTLE_MS);
      const name = `Start, ${label} (median of ${STARTS})`;
      report({ name, value: percentile(timesMs, 0.5), unit: 'ms', target: { under: 1000 } });
      report({ name: '  Memory just then', value: startingMb, unit: 'MB' });
      report({
        name: `Idle memory, ${label}`,
        value: appliance.residentMegabytes(),
        unit: 'MB',
        target: { under: 120 },
      });
    }
    await appliance.stop();
  }
}
