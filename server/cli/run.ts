import { fileURLToPath } from 'node:url';
import pino from 'pino';
import { type Clock, systemClock } from '../../drivers/clock.ts';
import { type Appliance, startAppliance } from '../appliance.ts';
import type { ApplianceOptions } from '../appliance-options.ts';
import { limitHeapGrowth } from '../system/heap-growth.ts';
import { adminPasswordFromEnvironment } from './options.ts';
import { stopSignal } from './terminal.ts';

export type RunOptions = Pick<
  ApplianceOptions,
  | 'role'
  | 'data'
  | 'database'
  | 'centre'
  | 'host'
  | 'port'
  | 'httpsPort'
  | 'mqttsPort'
  | 'certificate'
  | 'trapPort'
  | 'fsuPort'
  | 'ffmpeg'
  | 'trustProxy'
  | 'backupCopy'
  | 'unattended'
  | 'prepare'
> & { mqttPort: number | 'off'; logLevel: string; clock?: Clock };

const RECENT_LINES = 500;
const PROGRAM = fileURLToPath(new URL('cli.js', import.meta.url));
export const CONSOLE_FOLDER = fileURLToPath(new URL('web', import.meta.url));

/** Starts the appliance, runs `whileUp`, and stops cleanly on SIGINT or SIGTERM. */
export async function runAppliance(
  { logLevel, clock = systemClock, mqttPort, ...options }: RunOptions,
  whileUp: (appliance: Appliance, stopRequested: Promise<unknown>) => Promise<unknown>,
) {
  limitHeapGrowth();
  // Logs go to standard error as JSON lines; standard output is for people.
  const output = pino.destination({ dest: process.stderr.fd, sync: true });
  // A log that cannot be written, as on a full disk, must not stop the doors.
  output.on('error', () => {});
  const recent: string[] = [];
  const log = pino(
    {
      level: logLevel,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    {
      write(line) {
        if (recent.push(line) > RECENT_LINES) recent.shift();
        output.write(line);
      },
    },
  );
  const stopRequested = stopSignal();
  // For the files that SQLite and ffmpeg make too.
  process.umask(0o077);

  const appliance = await startAppliance({
    ...options,
    mqttPort: mqttPort === 'off' ? null : mqttPort,
    adminPassword: adminPasswordFromEnvironment(),
    consoleFolder: CONSOLE_FOLDER,
    program: PROGRAM,
    recentLog: () => recent,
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
  { port, httpsPort, mqttPort, mqttsPort, trapPort, fsuPort, tls }: Appliance,
): string[] {
  const shown = ['0.0.0.0', '::'].includes(host)
    ? 'localhost'
    : host.includes(':')
      ? `[${host}]`
      : host;
  return [
    ...(httpsPort
      ? [`  Console   https://${shown}:${httpsPort}`, `  Redirect  http://${shown}:${port}`]
      : [`  Console   http://${shown}:${port}`]),
    ...(mqttPort ? [`  Locks     mqtt://${shown}:${mqttPort}`] : []),
    ...(mqttsPort ? [`  Locks     mqtts://${shown}:${mqttsPort}`] : []),
    ...(trapPort ? [`  Traps     udp://${shown}:${trapPort}`] : []),
    ...(fsuPort ? [`  Dial-in   tcp://${shown}:${fsuPort}`] : []),
    ...(tls ? [`  Certificate SHA-256 ${tls.certificate.fingerprint}`] : []),
  ];
}
