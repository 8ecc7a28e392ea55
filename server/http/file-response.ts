import { open } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { ReadableStream } from 'node:stream/web';
import { ApiError } from './api-error.ts';

/** A reader that takes nothing for this long is cut off, and can resume. */
const STALLED_MS = 5 * 60_000;

/** The bytes that a Range header asks for, if it asks for one range: RFC 9110, section 14. */
function rangeIn(header: string | undefined, size: number) {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/.exec(header ?? '') ?? [];
  if (!first) return last ? { start: Math.max(0, size - Number(last)), end: size - 1 } : undefined;
  return { start: Number(first), end: Math.min(last ? Number(last) : size, size - 1) };
}

/**
 * Streams a file or a range of it, so that a player can seek and a download can resume. Browsers resume
 * only what has an ETag. `onEnd` is called once the file is closed, however that comes about,
 * and is told whether the file's last byte was read.
 */
export async function fileResponse(
  path: string,
  { method, headers: asked, socket }: IncomingMessage,
  given: Record<string, string>,
  onEnd: (isWhole: boolean) => void = () => {},
): Promise<Response> {
  const file = await open(path).catch(() => {
    onEnd(false);
    throw new ApiError('not-found');
  });
  const { size } = await file.stat();
  const isSameFile = (asked['if-range'] ?? given.ETag) === given.ETag;
  const range = isSameFile ? rangeIn(asked.range, size) : undefined;
  const { start, end } = range ?? { start: 0, end: size - 1 };
  // Nobody would read the body, and the file would stay open.
  const hasBody = start <= end && method !== 'HEAD' && !socket.destroyed;
  if (!hasBody) await file.close().finally(() => onEnd(false));
  if (start > end)
    return new Response(null, { status: 416, headers: { 'Content-Range': `bytes */${size}` } });
  const headers = {
    ...given,
    'Accept-Ranges': 'bytes',
    'Content-Length': `${end - start + 1}`,
    ...(range && { 'Content-Range': `bytes ${start}-${end}/${size}` }),
  };
  const ended = (isRead: boolean) => onEnd(isRead && end === size - 1);
  const body = hasBody ? streamOf(file.createReadStream({ start, end }), socket, ended) : null;
  return new Response(body, { status: range ? 206 : 200, headers });
}

function streamOf(content: Readable, socket: Socket, onEnd: (isRead: boolean) => void) {
  const abandon = () => content.destroy();
  socket.once('close', abandon).setTimeout(STALLED_MS);
  content.once('close', () => {
    socket.off('close', abandon);
    onEnd(content.readableEnded);
  });
  return ReadableStream.from(content) as globalThis.ReadableStream;
}
