import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import type { Appliance } from '../appliance.ts';
import { ReplayClock } from '../demo/clock.ts';
import { databaseFile } from '../system/data-folder.ts';
import { dataOption, ffmpegOption, logLevelOption, mqttPortOption, portOption } from './options.ts';
import { panelPortOption } from './panel-options.ts';
import { addressLines, CONSOLE_FOLDER, type RunOptions, runAppliance } from './run.ts';
import { print } from './terminal.ts';

const HOST = '127.0.0.1';

interface Extras {
  centre?: true;
  panelPort?: number;
}

type DemoOptions = Omit<RunOptions, 'data' | 'host' | 'centre'> & { data?: string } & Extras;

interface SignIn {
  username: string;
  password: string;
  about: string;
}

const signInLine = ({ username, password, about }: SignIn) =>
  `  ${username.padEnd(12)}${password}  (${about})`;

export function demoCommand(): Command {
  return new Command('demo')
    .description(`run the appliance on ${HOST} with a simulated fleet and 90 days of history`)
    .addOption(dataOption('a folder to keep the demo in; without one it is thrown away at exit'))
    .option('--centre', 'also run a centre on the next port, with this and two small edges')
    .addOption(portOption())
    .addOption(mqttPortOption())
    .addOption(panelPortOption())
    .addOption(ffmpegOption())
    .addOption(logLevelOption('warn'))
    .action(async ({ centre, panelPort, ...options }: DemoOptions) => {
      const data = options.data ?? mkdtempSync(join(tmpdir(), 'sitewarden-demo-'));
      try {
        await runDemo({ ...options, data, host: HOST }, { centre, panelPort });
      } finally {
        if (!options.data) rmSync(data, { recursive: true, force: true });
      }
    });
}

async function runDemo(options: RunOptions, { centre: withCentre, panelPort }: Extras) {
  // Loaded here, so that a real appliance spends no time or memory on the simulator.
  const { claimForDemo, startDemo } = await import('../demo/demo.ts');
  const { HISTORY_MS } = await import('../demo/past/history.ts');
  const clock = new ReplayClock(existsSync(databaseFile(options.data)) ? 0 : HISTORY_MS);
  return runAppliance(
    { ...options, trapPort: 0, fsuPort: 0, clock, prepare: claimForDemo },
    async (appliance, stopRequested) => {
      const demo = await startDemo(appliance, HOST, clock);
      const running: { stop(): unknown }[] = [demo];
      const stop = () => Promise.all(running.map((part) => part.stop()));
      const orStop = async (error: unknown) => {
        await stop();
        throw error;
      };
      const centre = withCentre && (await startCentre(appliance, options).catch(orStop));
      if (centre) running.push(centre);
      const panel = await demo.startPanel(panelPort).catch(orStop);
      running.push(panel);
      const admin = appliance.firstPassword
        ? `${appliance.firstPassword}  (you will be asked to change it)`
        : '(the password that you chose)';
      print([
        `The Sitewarden demo is running with ${demo.lockCount} simulated locks and ${demo.deviceCount} other devices. Ctrl+C stops it.`,
        ...addressLines(HOST, appliance),
        `  Panel     ${panel.url}  (force a door, flood a room, cut the mains)`,
        '',
        'Sign in as',
        `  ${'admin'.padEnd(12)}${admin}`,
        ...demo.signIns.map(signInLine),
        ...(centre?.lines ?? []),
      ]);
      await stopRequested;
      await stop();
    },
  );
}

async function startCentre(appliance: Appliance, { data, port }: RunOptions) {
  const { startDemoCentre } = await import('../demo/centre/centre.ts');
  const given = { data, host: HOST, port: port && port + 1, consoleFolder: CONSOLE_FOLDER };
  const { origin, edges, signIns, stop } = await startDemoCentre(appliance, given);
  const lines = [
    '',
    'Its centre is running too.',
    `  Centre    ${origin}`,
    ...edges.map(({ name, about }) => `  Edge      ${name}: ${about}`),
    '',
    'Sign in there as',
    ...signIns.map(signInLine),
  ];
  return { lines, stop };
}
