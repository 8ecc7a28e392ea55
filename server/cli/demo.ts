import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { ReplayClock } from '../demo/clock.ts';
import { databaseFile } from '../system/data-folder.ts';
import { dataOption, ffmpegOption, logLevelOption, mqttPortOption, portOption } from './options.ts';
import { addressLines, print, type RunOptions, runAppliance } from './run.ts';

const HOST = '127.0.0.1';

type DemoOptions = Omit<RunOptions, 'data' | 'host'> & { data?: string };

export function demoCommand(): Command {
  return new Command('demo')
    .description(`run the appliance on ${HOST} with a simulated fleet and 90 days of history`)
    .addOption(dataOption('a folder to keep the demo in; without one it is thrown away at exit'))
    .addOption(portOption())
    .addOption(mqttPortOption())
    .addOption(ffmpegOption())
    .addOption(logLevelOption('warn'))
    .action(async (options: DemoOptions) => {
      const data = options.data ?? mkdtempSync(join(tmpdir(), 'sitewarden-demo-'));
      try {
        await runDemo({ ...options, data, host: HOST });
      } finally {
        if (!options.data) rmSync(data, { recursive: true, force: true });
      }
    });
}

async function runDemo(options: RunOptions) {
  // Loaded here, so that a real appliance spends no time or memory on the simulator.
  const { claimForDemo, startDemo } = await import('../demo/demo.ts');
  const { HISTORY_MS } = await import('../demo/past/history.ts');
  const clock = new ReplayClock(existsSync(databaseFile(options.data)) ? 0 : HISTORY_MS);
  return runAppliance(
    { ...options, trapPort: 0, fsuPort: 0, clock, prepare: claimForDemo },
    async (appliance, stopRequested) => {
      const demo = await startDemo(appliance, HOST, clock);
      const admin = appliance.firstPassword
        ? `${appliance.firstPassword}  (you will be asked to change it)`
        : '(the password that you chose)';
      print([
        `The Sitewarden demo is running with ${demo.lockCount} simulated locks and ${demo.deviceCount} other devices. Ctrl+C stops it.`,
        ...addressLines(HOST, appliance),
        '',
        'Sign in as',
        `  ${'admin'.padEnd(12)}${admin}`,
        ...demo.signIns.map(
          ({ username, password, about }) => `  ${username.padEnd(12)}${password}  (${about})`,
        ),
      ]);
      await stopRequested;
      await demo.stop();
    },
  );
}
