import type { Upload } from '../contract/fields.ts';
import type { Values } from '../http/validate.ts';

interface Packed {
  $base64: string;
  fileName?: string;
}

const mapValues = (values: Values, change: (value: unknown) => unknown) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, change(value)]));

/** A call's body as JSON, uploads included. */
export const packBody = (body: Values) =>
  mapValues(body, (value) =>
    value instanceof Uint8Array
      ? { $base64: Buffer.from(value).toString('base64'), fileName: (value as Upload).fileName }
      : value,
  );

export const unpackBody = (body: Values) =>
  mapValues(body, (value) => {
    const { $base64, fileName } = (value ?? {}) as Partial<Packed>;
    return typeof $base64 === 'string'
      ? Object.assign(Buffer.from($base64, 'base64'), { fileName })
      : value;
  });
