import type { IncomingMessage } from 'node:http';
import { type Attempt, bounded, FINAL, SendFault } from './fault.ts';

const MAX_REPLY_BYTES = 65_536;
const RATE_WAIT_S = { usual: 60, longest: 3600 };

export interface HttpCall {
  method?: string;
  url: string;
  headers?: Record<string, string>;
  body?: string;
}

export interface Reply {
  status: number;
  /** No more than its first 64 KB. */
  body: string;
}

export const JSON_TYPE = { 'content-type': 'application/json; charset=utf-8' };

/** One request on a connection of its own. A redirect is a failure, since it could lead a token anywhere. */
export function call(attempt: Attempt, { method = 'POST', url, headers, body }: HttpCall) {
  return bounded(attempt, async (signal): Promise<Reply> => {
    const { protocol, hostname, port } = new URL(url);
    const isSecure = protocol === 'https:';
    const { host, lookup } = attempt.destinations.to(
      hostname.replace(/^\[|\]$/g, ''),
      Number(port) || (isSecure ? 443 : 80),
    );
    const { request } = await (isSecure ? import('node:https') : import('node:http'));
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const all = { 'user-agent': 'Sitewarden', ...headers };
      request(url, { hostname: host, lookup, method, headers: all, signal, agent: false }, resolve)
        .on('error', reject)
        .end(body);
    });
    const status = response.statusCode ?? 0;
    if (status >= 300 && status < 400) throw new SendFault('redirected', `HTTP ${status}`, FINAL);
    const reply = { status, body: await startOf(response) };
    if (status !== 429) return reply;
    const waitS = Number(response.headers['retry-after']) || RATE_WAIT_S.usual;
    const waitMs = Math.min(waitS, RATE_WAIT_S.longest) * 1000;
    throw new SendFault('rate-limited', quote(reply), { waitMs });
  });
}

async function startOf(response: IncomingMessage) {
  let bytes = Buffer.alloc(0);
  for await (const chunk of response) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length >= MAX_REPLY_BYTES) break;
  }
  return bytes.toString('utf8', 0, MAX_REPLY_BYTES);
}

export const quote = ({ status, body }: Reply) => `HTTP ${status} ${body}`;

export const isSuccess = ({ status }: Reply) => status >= 200 && status < 300;

/** A request that was itself at fault is not worth repeating. */
export function requireSuccess(reply: Reply) {
  if (isSuccess(reply)) return;
  const { status } = reply;
  const why = status === 401 || status === 403 ? 'token' : 'refused';
  throw new SendFault(why, quote(reply), status < 500 && status !== 408 ? FINAL : {});
}

/** The value at a path such as `result.0.code`. Undefined if there is none, or the reply is not JSON. */
export function fieldOf({ body }: Reply, path: string): unknown {
  try {
    return path.split('.').reduce((value, key) => value?.[key], JSON.parse(body));
  } catch {
    return undefined;
  }
}
