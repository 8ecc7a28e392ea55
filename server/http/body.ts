import type { IncomingMessage } from 'node:http';
import { ApiError } from './api-error.ts';
import type { Values } from './validate.ts';

const MAX_BODY_BYTES = 256 * 1024;

/** Reads JSON or a form. The text decides, because `curl -d` labels JSON as a form. */
export async function readBody(request: IncomingMessage): Promise<Values> {
  const contentType = request.headers['content-type'] ?? '';
  try {
    const bytes = await readBytes(request);
    if (/^multipart\//i.test(contentType)) {
      return fromEntries(
        await new Response(bytes, { headers: { 'Content-Type': contentType } }).formData(),
      );
    }
    const body = new TextDecoder('utf-8', { fatal: true }).decode(bytes).trim();
    if (body === '') return {};
    if (!/json/i.test(contentType) && !body.startsWith('{'))
      return fromEntries(new URLSearchParams(body));
    const json = JSON.parse(body);
    if (typeof json === 'object' && json !== null && !Array.isArray(json)) return json;
  } catch (error) {
    if (error instanceof ApiError) throw error;
  }
  throw new ApiError('unreadable-body');
}

/** Refuses as soon as the limit is passed, and leaves the connection open for the refusal. */
async function readBytes(request: IncomingMessage) {
  if (Number(request.headers['content-length']) > MAX_BODY_BYTES) throw new ApiError('too-large');
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw new ApiError('too-large');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** A name that is repeated gives a list. */
function fromEntries(form: FormData | URLSearchParams): Values {
  const lists = new Map<string, unknown[]>();
  for (const [name, value] of form) {
    const key = name.replace(/\[\d*\]$/, '');
    const list = lists.get(key) ?? [];
    list.push(value);
    lists.set(key, list);
  }
  return Object.fromEntries(
    [...lists].map(([key, list]) => [key, list.length > 1 ? list : list[0]]),
  );
}
