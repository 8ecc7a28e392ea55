import * as z from 'zod';

export const MAX_MESSAGE_BYTES = 16 * 1024;

/** The last millisecond of the year 9999, past which a time has no plain ISO 8601 form. */
const LAST_TIME = 253_402_300_799_999;
const MAX_COUNTER = 2 ** 32 - 1;

const time = z.int().min(0).max(LAST_TIME);
const counter = z.int().min(1).max(MAX_COUNTER);
const token = z.string().min(1).max(64);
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
  meter: z.number().min(0).nullish(),
  switch: onOff.nullish(),
  di: bits.nullish(),
  do: bits.nullish(),
  runningS: z.int().min(0).max(MAX_COUNTER).nullish(),
});

const status = z.object({
  type: z.literal('status'),
  ts: time,
  lock: z.enum(['locked', 'unlocked', 'jammed', 'unknown']),
  door: z.enum(['open', 'closed', 'unknown']),
  ...readings.shape,
  ...uptime,
  heartbeatS: z.int().min(1).max(86_400).nullish(),
  firmware: token.nullish(),
  epoch: counter.nullish(),
  firstSeq: z.int().min(0).max(MAX_COUNTER).nullish(),
  lastSeq: z.int().min(0).max(MAX_COUNTER).nullish(),
  nonce: token.nullish(),
  timeTrusted: z.boolean().nullish(),
});

const numbered = { epoch: counter, seq: counter, ts: time, ...uptime };

export const upMessage = z.discriminatedUnion('type', [
  status,
  z.object({
    type: z.literal('unlocked'),
    ...numbered,
    method: z.enum(['remote', 'scan', 'key', 'bluetooth']),
    commandId: token.nullish(),
    keyNo: token.nullish(),
  }),
  z.object({ type: z.enum(['locked', 'door-opened', 'door-closed']), ...numbered }),
  z.object({ type: z.literal('alarm'), ...numbered, alarm: token, active: z.boolean() }),
  z.object({ type: z.literal('refused'), ...numbered, reason: token, commandId: token.nullish() }),
]);

export type UpMessage = z.infer<typeof upMessage>;
export type Status = z.infer<typeof status>;
export type Readings = z.infer<typeof readings>;
export type LockEvent = Exclude<UpMessage, Status>;

/** What the appliance signs. `deviceNo` keeps one lock's message from working on another. */
export const instruction = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('unlock'),
    deviceNo: token,
    id: token,
    expiresAt: time,
    boot: token.optional(),
    notAfterUptimeMs: time.optional(),
  }),
  z.object({ type: z.literal('time'), deviceNo: token, nonce: token, now: time }),
  z.object({
    type: z.literal('resend'),
    deviceNo: token,
    epoch: counter,
    ranges: z.array(z.tuple([counter, counter])),
  }),
]);

export type Instruction = z.infer<typeof instruction>;
