import { createHmac, timingSafeEqual } from 'node:crypto';
import * as z from 'zod';
import { MAX_MESSAGE_BYTES } from './messages.ts';
import { token } from './values.ts';

/** As many as one exchange takes. */
export const MAX_CARRIED = 200;

/** A lock's message in the hands of a key, phone or gateway, which can neither make nor alter one. */
export const carried = z.object({
  deviceNo: token,
  bytes: z.string().max(Math.ceil((MAX_MESSAGE_BYTES * 4) / 3)),
  mac: z.string().max(64),
});

export const parcels = z.array(carried).max(MAX_CARRIED);

export type Carried = z.infer<typeof carried>;

/** What a key's dock or a phone is answered. Passes and mail are the text of signed messages. */
export interface Exchanged {
  /** Null when more records were announced, or with `held`. Otherwise they replace those that the carrier holds. */
  passes: string[] | null;
  /** Why the appliance issues none for now: `clock` or `restore`. */
  held?: string;
  mail: string[];
  /** The places of the carried messages that failed their check. All are dealt with, and can go. */
  rejected: number[];
  /** The holder has a right to more passes than it can be given. */
  cut: boolean;
}

export const eventKeyOf = (secret: string): Buffer =>
  createHmac('sha256', secret).update('sitewarden event key').digest();

const macOf = (eventKey: Uint8Array, deviceNo: string, bytes: Uint8Array) =>
  createHmac('sha256', eventKey).update(`${deviceNo}\n`).update(bytes).digest();

export function wrap(eventKey: Uint8Array, deviceNo: string, message: object): Carried {
  const bytes = Buffer.from(JSON.stringify(message));
  return {
    deviceNo,
    bytes: bytes.toString('base64url'),
    mac: macOf(eventKey, deviceNo, bytes).toString('base64url'),
  };
}

/** The lock's own bytes, or undefined if they are not. */
export function unwrap(eventKey: Uint8Array, parcel: Carried): Buffer | undefined {
  const bytes = Buffer.from(parcel.bytes, 'base64url');
  const given = Buffer.from(parcel.mac, 'base64url');
  const right = macOf(eventKey, parcel.deviceNo, bytes);
  return given.length === right.length && timingSafeEqual(given, right) ? bytes : undefined;
}
