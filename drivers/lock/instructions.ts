import * as z from 'zod';
import { UPDATE_STEPS, updateOffer } from './updating.ts';
import { counter, publicKey, time, token, version } from './values.ts';

const ranges = z.array(z.tuple([counter, counter]));

/** It blocks the passes that match all of `task`, `user`, `holder` and `lock` that it has. */
const blocklistEntry = z.object({
  version,
  /** When a lock may forget it. */
  until: time,
  task: token.optional(),
  user: token.optional(),
  holder: publicKey.optional(),
  lock: token.optional(),
  /** It also blocks passes that are issued later, as a restored appliance might. */
  always: z.boolean().optional(),
});

const pass = z.object({
  type: z.literal('pass'),
  id: token,
  task: token,
  user: token,
  method: z.enum(['key', 'bluetooth']),
  keyNo: token.optional(),
  holder: publicKey,
  locks: z.array(token),
  notBefore: time,
  notAfter: time,
  /** Weekly hours as instants, so that a lock needs no time zone. Each ends before its second value. */
  windows: z.array(z.tuple([time, time])).optional(),
  /** The blocklist's version at its issue. */
  list: version,
  /** It opens during a lockdown whose order is no later than this. */
  overrides: version.optional(),
});

const positive = z.int().min(1);

/** Temperatures are in °C. The appliance keeps the heartbeat timeout to itself. */
export const parameterValues = z.object({
  heartbeatS: positive,
  powerHeartbeatS: positive,
  doorOpenTimeoutMin: positive,
  highTemperature: z.number(),
  lowTemperature: z.number(),
  highHumidity: z.number(),
  lowHumidity: z.number(),
  lowBattery: z.number(),
  lowBatteryVoltage: z.number(),
  vibrationThreshold: z.number(),
  vibrationFrequency: z.number(),
  vibrationCount: positive,
  vibrationDurationS: positive,
  tiltThreshold: z.number(),
  airCoolAbove: z.number(),
  airHeatBelow: z.number(),
  airHighAlarm: z.number(),
  airLowAlarm: z.number(),
  fanTemperature: z.number(),
});

export const address = z.object({ host: z.string().min(1), port: positive.max(65_535) });

/** What the appliance signs. `deviceNo` keeps one lock's message from working on another. */
export const instruction = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('unlock'),
    deviceNo: token,
    id: token,
    expiresAt: time,
    boot: token.optional(),
    notAfterUptimeMs: time.optional(),
    method: z.enum(['remote', 'scan']).optional(),
    override: z.boolean().optional(),
  }),
  z.object({ type: z.literal('time'), deviceNo: token, nonce: token, now: time }),
  z.object({ type: z.literal('resend'), deviceNo: token, epoch: counter, ranges }),
  z.object({ type: z.literal('receipt'), deviceNo: token, epoch: counter, ranges }),
  z.object({ type: z.literal('lockdown'), deviceNo: token, order: version, active: z.boolean() }),
  z.object({
    type: z.literal('io'),
    deviceNo: token,
    version,
    inputs: z.array(z.enum(['normally-open', 'normally-closed'])),
    outputs: z.array(z.enum(['auto', 'on', 'off'])),
  }),
  z.object({
    type: z.literal('parameters'),
    deviceNo: token,
    version,
    /** Null puts the factory's back. */
    values: parameterValues.nullable(),
    /** Without one, it goes on calling the address that works. */
    centre: address.optional(),
  }),
  z.object({ type: z.literal('update'), deviceNo: token, ...updateOffer.shape }),
  z.object({
    type: z.literal('update-step'),
    deviceNo: token,
    order: version,
    step: z.enum(UPDATE_STEPS),
  }),

  // These are the same for every lock.
  z.object({
    type: z.literal('key'),
    key: z.object({ kid: token, publicKey }),
    /** The keys before it still count for passes that end by then. */
    passesUntil: time,
  }),
  z.object({ type: z.literal('clock'), now: time }),
  z.object({
    type: z.literal('blocklist'),
    after: version,
    version,
    entries: z.array(blocklistEntry),
    /** The latest `until` of the entries that were left out as having run out. */
    omitted: time.optional(),
  }),
  pass,
]);

export type Instruction = z.infer<typeof instruction>;
export type InstructionOf<Type extends Instruction['type']> = Extract<Instruction, { type: Type }>;
export type ParameterValues = z.infer<typeof parameterValues>;
export type Address = z.infer<typeof address>;
export type Pass = z.infer<typeof pass>;
export type BlocklistEntry = z.infer<typeof blocklistEntry>;
