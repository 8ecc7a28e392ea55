import { MAX_MESSAGE_BYTES, type UpMessage, upMessage } from './messages.ts';

export type FaultCause =
  | 'oversized'
  | 'not-json'
  | 'unknown-type'
  | 'invalid-field'
  | 'foreign-topic'
  | 'foreign-subscription'
  | 'bad-packet';

/** Why a device's message cannot be used. `fields` names the fields at fault, if any. */
export interface Fault {
  cause: FaultCause;
  fields?: string;
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function decode(payload: Uint8Array): { message: UpMessage } | { fault: Fault } {
  if (payload.length > MAX_MESSAGE_BYTES) return { fault: { cause: 'oversized' } };
  let json: unknown;
  try {
    json = JSON.parse(utf8.decode(payload));
  } catch {
    return { fault: { cause: 'not-json' } };
  }
  const parsed = upMessage.safeParse(json);
  if (parsed.success) return { message: parsed.data };

  const fields = new Set(parsed.error.issues.map((issue) => issue.path[0]));
  if (fields.has(undefined)) return { fault: { cause: 'not-json' } };
  if (fields.has('type')) return { fault: { cause: 'unknown-type' } };
  return { fault: { cause: 'invalid-field', fields: [...fields].join(', ') } };
}
