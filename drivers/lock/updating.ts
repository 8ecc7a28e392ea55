// The messages of a firmware update, as docs/firmware-protocol.md publishes them.
import { hash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import * as z from 'zod';
import { token, version } from './values.ts';

export const MAX_IMAGE_BYTES = 2 * 1024 * 1024;
/** In base64 it still fits a message. */
const MAX_CHUNK_BYTES = 8192;

/** By their codes from 0, for the FSU. */
export const UPDATE_STATES = ['idle', 'receiving', 'ready', 'trial', 'done', 'failed'] as const;
export const UPDATE_STEPS = ['install', 'keep', 'cancel'] as const;

const position = z.int().min(0).max(MAX_IMAGE_BYTES);

/** What a device that can be upgraded says of itself, and of the latest order that it took. */
export const updateReport = z.object({
  model: token,
  hardware: token,
  order: version,
  state: z.enum(UPDATE_STATES),
  received: position,
  /** Why it failed. */
  cause: token.nullish(),
  /** Why it would not restart now. */
  hindrance: token.nullish(),
});

export const updateOffer = z.object({
  order: version,
  model: token,
  version: token,
  size: position.min(1),
  sha256: z.string().regex(/^[\da-f]{64}$/),
});

export const chunkRequest = z.object({
  type: z.literal('fetch'),
  order: version,
  offset: position,
  length: z.int().min(1).max(MAX_CHUNK_BYTES),
});

export type UpdateReport = z.infer<typeof updateReport>;
export type UpdateOffer = z.infer<typeof updateOffer>;
export type UpdateStep = (typeof UPDATE_STEPS)[number];
export type ChunkRequest = z.infer<typeof chunkRequest>;

/** A report, with the version that the device is running. */
export type FirmwareReport = UpdateReport & { version: string };

export interface Chunk {
  order: number;
  offset: number;
  bytes: Uint8Array;
}

const chunk = z.object({
  type: z.literal('chunk'),
  order: version,
  offset: position,
  data: z.string(),
  crc32: z.int(),
});

export const sha256Of = (bytes: Uint8Array) => hash('sha256', bytes);

/** It is not signed, since nothing is done with it until the whole matches the signed offer. */
export function chunkMessage({ order, offset, bytes }: Chunk & { bytes: Buffer }): string {
  const data = bytes.toString('base64');
  return `{"type":"chunk","order":${order},"offset":${offset},"crc32":${crc32(bytes)},"data":"${data}"}`;
}

/** Undefined for a message of another type. */
export function readChunk(text: string): Chunk | 'damaged' | undefined {
  if (!/"type"\s*:\s*"chunk"/.test(text)) return undefined;
  try {
    const { order, offset, data, crc32: stated } = chunk.parse(JSON.parse(text));
    const bytes = Buffer.from(data, 'base64');
    return crc32(bytes) === stated ? { order, offset, bytes } : 'damaged';
  } catch {
    return 'damaged';
  }
}
