import type { IncomingMessage } from 'node:http';
import { promisify } from 'node:util';
import { brotliCompress, brotliDecompress, constants, gunzip } from 'node:zlib';
import { errorCode } from '../system/fatal.ts';
import { MAX_MESSAGE_BYTES } from './protocol.ts';

/** Below this, compressing saves less than its header costs. */
const LEAST_COMPRESSED_BYTES = 300;
/** Higher levels take several times as long, for a few percent. */
const QUALITY = 4;

export class TooLarge extends Error {}

export async function encodeMessage(message: unknown) {
  const json = Buffer.from(JSON.stringify(message));
  const headers: Record<string, string> = { 'Content-Type': 'application/json' };
  if (json.length < LEAST_COMPRESSED_BYTES) return { bytes: json, headers };
  const params = { [constants.BROTLI_PARAM_QUALITY]: QUALITY };
  const bytes = await promisify(brotliCompress)(json, { params });
  return { bytes, headers: { ...headers, 'Content-Encoding': 'br' } };
}

export async function readBytes(incoming: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of incoming.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > MAX_MESSAGE_BYTES) throw new TooLarge();
    chunks.push(chunk);
  }
  const [bytes, encoding] = [Buffer.concat(chunks), incoming.headers['content-encoding']];
  if (encoding !== 'br' && encoding !== 'gzip') return bytes;
  const unpack = encoding === 'br' ? promisify(brotliDecompress) : promisify(gunzip);
  return unpack(bytes, { maxOutputLength: MAX_MESSAGE_BYTES }).catch((error) => {
    throw errorCode(error) === 'ERR_BUFFER_TOO_LARGE' ? new TooLarge() : error;
  });
}

export const readMessage = async (incoming: IncomingMessage): Promise<unknown> =>
  JSON.parse((await readBytes(incoming)).toString());
