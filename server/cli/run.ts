import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import pino from 'pino';
import { type Clock, systemClock } from '../../drivers/clock.ts';
import { type Appliance, type ApplianceOptions, startAppliance } from '../appliance.ts';
import { adminPasswordFromEnvironment } from './options.ts';

export type RunOptions = Pick<
  ApplianceOptions,
  | 'role'
  | 'data'
  | 'database'
  | 'centre'
  | 'host'
  | 'port'
  | 'mqttPort'
  | 'trapPort'
  | 'fsuPort'
  | 'ffmpeg'
  | 'trustProxy'
  | 'prepare'
> & { logLevel: string; clock?: Clock };

export const CONSOLE_FOLDER = fileURLToPath(new URL('web', import.meta.url));

/** `on`, not `once`: npm passes on a Ctrl+C that the terminal has already delivered. */
export const stopSignal = () =>
  new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });

/** Starts the appliance, runs `whileUp`, and stops cleanly on SIGINT or SIGTERM. */
export async function runAppliance(
  { logLevel, clock = systemClock, ...options }: RunOptions,
  whileUp: (appliance: Appliance, stopRequested: Promise<unknown>) => Promise<unknown>,
) {
  // With memory to spare, V8 lets its heap grow to four times what is alive before it collects.
  setFlagsFromString('--heap-growing-percent=50');
  // Logs go to standard error as JSON lines; standard output is for people.
  const log = pino(
    {
      level: logLevel,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    pino.destination({ dest: process.stderr.fd, sync: true }),
  );
  const stopRequested = stopSignal();

  const appliance = await startAppliance({
    ...options,
    adminPassword: adminPasswordFromEnvironment(),
    consoleFolder: CONSOLE_FOLDER,
    clock,
    log,
  });
  try {
    await whileUp(appliance, stopRequested);
  } finally {
    await appliance.stop();
    log.info('stopped');
  }
}

export function addressLines(
  host: string,
  { port, mqttPort, trapPort, fsuPort }: Appliance,
): string[] {
  const shown = ['0.0.0.0', '::'].includes(host)
    ? 'localhost'
    : host.includes(':')
      ? `[${host}]`
      : host;
  return [
    `  Console   http://${shown}:${port}`,
    ...(mqttPort ? [`  Locks     mqtt://${shown}:${mqttPort}`] : []),
    ...(trapPort ? [`  Traps     udp://${shown}:${trapPort}`] : []),
    ...(fsuPort ? [`  Dial-in   tcp://${shown}:${fsuPort}`] : []),
  ];
}

export function print(lines: string[]) {
  process.stdout.write(`${lines.join('\n')}\n`);
}
