import * as z from 'zod';
import { chunkRequest, updateReport } from './updating.ts';
import { counter, MAX_COUNTER, time, token, version } from './values.ts';

export const MAX_MESSAGE_BYTES = 16 * 1024;
const MAX_SLEEP_S = 7 * 86_400;

const onOff = z.enum(['on', 'off']);
const bits = z.array(z.boolean()).max(32);

/** Optional fields may be left out or sent as null; both mean "not known". */
const uptime = { boot: token.nullish(), uptimeMs: time.nullish() };

const readings = z.object({
  battery: z.number().min(0).max(100).nullish(),
  temperature: z.number().min(-100).max(200).nullish(),
  temperatureStatus: z.enum(['normal', 'high', 'low']).nullish(),
  humidity: z.number().min(0).max(100).nullish(),
  power: onOff.nullish(),
  builtInPower: z.enum(['full', 'charging', 'discharging', 'empty']).nullish(),
  dualPower: z.enum(['primary', 'backup', 'none']).nullish(),
  box: z.enum(['closed', 'open']).nullish(),
  flood: z.boolean().nullish(),
  smoke: z.boolean().nullish(),
  fan: onOff.nullish(),
  airConditioner: z.enum(['off', 'cooling', 'heating']).nullish(),
  meter: z.number().min(0).nullish(),
  switch: onOff.nullish(),
  di: bits.nullish(),
  do: bits.nullish(),
  runningS: z.int().min(0).max(MAX_COUNTER).nullish(),
});

const anyStatus = {
  type: z.literal('status'),
  ts: time,
  ...readings.shape,
  heartbeatS: z.int().min(1).max(86_400).nullish(),
  firmware: token.nullish(),
  /** The appliance's key that it trusts. A device that names it can follow a rotation. */
  kid: token.nullish(),
  update: updateReport.nullish(),
  io: version.nullish(),
  parameters: version.nullish(),
  /** A later version that it did not take, and why. */
  parametersRefused: version.nullish(),
  parametersCause: token.nullish(),
};

const gatewayStatus = z.object({
  ...anyStatus,
  buffered: z.int().min(0).max(MAX_COUNTER).nullish(),
  /** Those that are active, since it has no event log. */
  alarms: z.array(token).max(32).nullish(),
});

const status = z.object({
  ...anyStatus,
  lock: z.enum(['locked', 'unlocked', 'jammed', 'unknown']),
  door: z.enum(['open', 'closed', 'unknown']),
  ...uptime,
  epoch: counter.nullish(),
  firstSeq: z.int().min(0).max(MAX_COUNTER).nullish(),
  lastSeq: z.int().min(0).max(MAX_COUNTER).nullish(),
  nonce: token.nullish(),
  timeTrusted: z.boolean().nullish(),
  sleepS: z.int().min(1).max(MAX_SLEEP_S).nullish(),
  blocklist: version.nullish(),
  lockdown: z.boolean().nullish(),
  lockdownOrder: version.nullish(),
});

const numbered = { epoch: counter, seq: counter, ts: time, ...uptime };
const opener = {
  commandId: token.nullish(),
  keyNo: token.nullish(),
  passId: token.nullish(),
  user: token.nullish(),
};
const METHODS = ['remote', 'scan', 'key', 'bluetooth'] as const;

export const upMessage = z.discriminatedUnion('type', [
  status,
  z.object({
    type: z.literal('unlocked'),
    ...numbered,
    method: z.enum([...METHODS, 'exit', 'mechanical']),
    ...opener,
  }),
  z.object({ type: z.enum(['locked', 'door-opened', 'door-closed']), ...numbered }),
  z.object({
    type: z.literal('alarm'),
    ...numbered,
    alarm: token,
    active: z.boolean(),
    count: counter.nullish(),
  }),
  z.object({
    type: z.literal('refused'),
    ...numbered,
    reason: token,
    method: z.enum(METHODS).nullish(),
    ...opener,
  }),
]);

/** What may come over a connection, as opposed to by a key or a phone. */
export const liveMessage = z.discriminatedUnion('type', [...upMessage.options, chunkRequest]);
export const gatewayMessage = z.discriminatedUnion('type', [gatewayStatus, chunkRequest]);

export type LiveMessage = z.infer<typeof liveMessage>;
export type UpMessage = z.infer<typeof upMessage>;
export type Status = z.infer<typeof status>;
export type GatewayStatus = z.infer<typeof gatewayStatus>;
export type Readings = z.infer<typeof readings>;
export type LockEvent = Exclude<UpMessage, Status>;

/** By what means a lock of another make was opened, when it was by no command of the appliance's. */
const OPENING_SOURCES = ['keypad', 'by-hand', 'app', 'network', 'unstated'] as const;
export type OpeningSource = (typeof OPENING_SOURCES)[number];

export const isOpeningSource = (method: unknown): method is OpeningSource =>
  OPENING_SOURCES.some((source) => source === method);

type Unlocked = Extract<LockEvent, { type: 'unlocked' }>;

/** As the journal has it: a lock's own, or one that the appliance has made of what a lock reported. */
export type RecordedEvent = LockEvent | (Omit<Unlocked, 'method'> & { method: OpeningSource });
