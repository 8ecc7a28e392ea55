import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { percentile, report } from './report.ts';

const STARTS = 3;

async function secondsToReady(data: string): Promise<number> {
  const began = performance.now();
  const flags = ['--data', data, '--port', '0', '--mqtt-port', '0'];
  const child = spawn(process.execPath, ['dist/cli.js', 'demo', ...flags], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const [output] = await Promise.race([once(child.stdout, 'data'), exited]);
  const seconds = (performance.now() - began) / 1000;
  child.kill('SIGTERM');
  await exited;
  if (!String(output).includes('Sign in as')) throw new Error('the demo did not start');
  return seconds;
}

/** From spawning the demo with an empty folder to its printed sign-ins. */
export async function benchDemo(data: string) {
  const times: number[] = [];
  for (let run = 1; run <= STARTS; run++) times.push(await secondsToReady(`${data}-${run}`));
  report({
    name: `Demo ready, with its 90 days (median of ${STARTS})`,
    value: percentile(times, 0.5),
    unit: 's',
    target: { under: 20 },
  });
}
