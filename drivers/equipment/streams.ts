import { readdir, realpath } from 'node:fs/promises';
import { connect, Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { setTimeout as pause } from 'node:timers/promises';
import type { Clock } from '../clock.ts';
import { BARRED, type Destination } from '../destinations.ts';
import { DeviceFault, type FaultCause } from './fault.ts';

const CONNECT_TIMEOUT_MS = 5000;

export interface SerialSettings {
  path: string;
  baud: number;
  parity: 'none' | 'even' | 'odd';
  stopBits: 1 | 2;
}

/** An open connection or serial port. */
export interface Wire {
  stream: Duplex;
  /** Ends it, dropping whatever has not left yet. */
  cut(): void;
}

const NETWORK_CAUSES: Record<string, FaultCause> = {
  ENOTFOUND: 'unknown-host',
  EAI_AGAIN: 'unknown-host',
  ECONNREFUSED: 'refused',
  [BARRED]: 'barred',
};

export const networkFault = ({ code = '' }: NodeJS.ErrnoException) =>
  new DeviceFault(NETWORK_CAUSES[code] ?? 'unreachable');

/** A reset, because a plain close would go on delivering a command that was given up. */
export const socketWire = (stream: Duplex): Wire => ({
  stream,
  cut: () =>
    stream instanceof Socket && stream.writable ? stream.resetAndDestroy() : stream.destroy(),
});

export function dial(to: Destination, clock: Clock, signal: AbortSignal): Promise<Wire> {
  return new Promise((resolve, reject) => {
    const socket = connect({ ...to, noDelay: true });
    const settle = () => {
      cancel();
      signal.removeEventListener('abort', giveUp);
    };
    const fail = (fault: DeviceFault) => {
      settle();
      socket.destroy();
      reject(fault);
    };
    const giveUp = () => fail(new DeviceFault('unreachable'));
    const cancel = clock.after(CONNECT_TIMEOUT_MS, giveUp);
    signal.addEventListener('abort', giveUp);
    socket.once('error', (error) => fail(networkFault(error)));
    socket.once('connect', () => {
      settle();
      resolve(socketWire(socket));
    });
  });
}

/** The native module tells its causes only in words. */
function serialFault({ message }: Error) {
  if (/lock|busy/i.test(message)) return new DeviceFault('port-busy');
  return new DeviceFault(/denied|not permitted/i.test(message) ? 'port-denied' : 'no-such-port');
}

/** Opening another kind of file could do harm: a watchdog would be armed, a database unlocked. */
const SERIAL_DEVICE = /^(\/dev\/(tty[A-Za-z.][\w.-]*|cu\.[\w.-]+|rfcomm\d+|pts\/\d+)|COM\d+)$/;
const BUSY_TRIES = 4;
const BUSY_PAUSE_MS = 25;

export async function openSerial({ path, baud, parity, stopBits }: SerialSettings): Promise<Wire> {
  const device = await realpath(path).catch(() => path);
  if (!SERIAL_DEVICE.test(device)) throw new DeviceFault('no-such-port');
  // Loaded on demand: it is native, optional, and most appliances have no serial port in use.
  const { SerialPort } = await import('serialport').catch(() => {
    throw new DeviceFault('no-serial-support');
  });
  const port = new SerialPort({ path: device, baudRate: baud, parity, stopBits, autoOpen: false });
  for (let tries = 1; ; tries++) {
    const error = await new Promise<Error | null>((resolve) => port.open(resolve));
    if (!error) return { stream: port, cut: () => port.isOpen && port.close(() => {}) };
    const fault = serialFault(error);
    if (fault.cause !== 'port-busy' || tries === BUSY_TRIES) throw fault;
    // We may have let go of it just now, and closing takes the system a moment.
    await pause(BUSY_PAUSE_MS);
  }
}

/** Adapters by their lasting names, where the system gives any, and then by their numbers. */
export async function listSerialPorts(): Promise<string[]> {
  const within = async (folder: string) =>
    (await readdir(folder).catch(() => [])).map((name) => `${folder}/${name}`);
  const numbered = (await within('/dev')).filter((path) =>
    /\/(tty(USB|ACM|AMA|SC|mxc)\d+|ttyS[0-7]|cu\..+)$/.test(path),
  );
  return [...(await within('/dev/serial/by-id')), ...numbered];
}

/** Frames on RS485 are parted by 3.5 characters of silence, each of 11 bits; 1.75 ms at the least. */
export const frameGapMs = (baud: number) => Math.max(1.75, (3.5 * 11 * 1000) / baud);
