import * as z from 'zod';
import { line } from '../sources/typed-file.ts';

export const name = line(64);

/** A device number, or a place among the site's doors from 1. The first, unless given. */
export const door = z
  .union([name, z.int().min(1)], 'give a device number, or a place from 1')
  .optional();

const MINUTES_IN_A_YEAR = 525_600;

/** What can be done at a simulated site, by the panel, a scenario or a program. */
export const action = z.discriminatedUnion('do', [
  z.strictObject({
    do: z.enum([
      ...(['flood', 'dry', 'smoke', 'clear-smoke'] as const),
      ...(['cut-mains', 'restore-mains', 'cut-network', 'restore-network'] as const),
    ]),
  }),
  z.strictObject({
    do: z.enum([
      ...(['open-door', 'close-door', 'force-door', 'use-handle'] as const),
      ...(['jam-bolt', 'free-bolt', 'set-time'] as const),
    ]),
    door,
  }),
  z.strictObject({ do: z.literal('present-key'), door, key: name }),
  z.strictObject({ do: z.literal('dock-key'), key: name }),
  z.strictObject({ do: z.literal('set-battery'), door, percent: z.number().min(0).max(100) }),
  z.strictObject({
    do: z.literal('skew-clock'),
    door,
    minutes: z.number().min(-MINUTES_IN_A_YEAR).max(MINUTES_IN_A_YEAR),
  }),
  z.strictObject({ do: z.literal('set-point'), device: name, point: name, value: z.number() }),
]);

export type Action = z.infer<typeof action>;
