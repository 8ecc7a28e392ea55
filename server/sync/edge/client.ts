import {
  Agent,
  type ClientRequest,
  type ClientRequestArgs,
  type IncomingMessage,
  request,
} from 'node:http';
import { isIP } from 'node:net';
import type { Duplex, Readable } from 'node:stream';
import { connect } from 'node:tls';
import type { Cancel } from '../../../drivers/clock.ts';
import { BARRED } from '../../../drivers/destinations.ts';
import { LINK_FAULTS, type LinkFault } from '../../contract/sync.ts';
import type { Core } from '../../core.ts';
import { errorCode, errorMessage } from '../../system/fatal.ts';
import { encodeMessage, readBytes } from '../messages.ts';

/** With nothing sent or received for this long, a link that still looks alive is taken for dead. */
const PATIENCE_MS = 20_000;

export interface Centre {
  url: string;
  token: string;
  /** SHA-256 of its certificate, in lower-case hex. */
  pin: string | null;
}

export class LinkError extends Error {
  constructor(
    readonly fault: LinkFault,
    readonly detail: string | null = null,
    /** Set when the centre itself answered. */
    readonly reason?: string,
  ) {
    super(detail ?? fault);
  }
}

/** Undefined if it is no SHA-256 fingerprint. It may be as OpenSSL or a browser shows one. */
export function tidyPin(typed: string): string | undefined {
  const hex = typed.replace(/^.*=|[\s:-]/g, '').toLowerCase();
  return /^[0-9a-f]{64}$/.test(hex) ? hex : undefined;
}

/** Hands a connection over only once its certificate is checked, so that no token is sent before. */
class TlsAgent extends Agent {
  constructor(private readonly pin: string | null) {
    super({ keepAlive: true });
  }

  override createConnection(
    { host, port, lookup }: ClientRequestArgs,
    done?: (error: Error | null, socket: Duplex) => void,
  ) {
    const name = host ?? '';
    const servername = isIP(name) ? undefined : name;
    const socket = connect({
      host: name,
      port: Number(port),
      lookup,
      servername,
      rejectUnauthorized: false,
    });
    const fail = (error: Error) => done?.(error, socket.destroy());
    socket.once('error', fail).setTimeout(PATIENCE_MS, () => fail(new LinkError('timeout')));
    socket.once('secureConnect', () => {
      socket.off('error', fail).setTimeout(0).removeAllListeners('timeout');
      const shown = socket.getPeerCertificate().fingerprint256 ?? '';
      if (this.pin ? tidyPin(shown) === this.pin : socket.authorized) return done?.(null, socket);
      const detail = this.pin ? shown : `${socket.authorizationError}; its fingerprint is ${shown}`;
      fail(new LinkError(this.pin ? 'pin' : 'certificate', detail));
    });
    return undefined;
  }
}

interface Sending {
  signal: AbortSignal;
  /** How long the centre may keep the call before it answers. */
  holdMs?: number;
}

/** An edge's calls to its centre. Each fails with a LinkError. */
export class CentreClient {
  private readonly url: URL;
  private readonly agent: Agent;

  constructor(
    private readonly centre: Centre,
    private readonly core: Pick<Core, 'clock' | 'destinations'>,
  ) {
    this.url = new URL(centre.url);
    this.agent = this.isSecure ? new TlsAgent(centre.pin) : new Agent({ keepAlive: true });
  }

  private get isSecure() {
    return this.url.protocol === 'https:';
  }

  /** The `data` of the reply. */
  async post(path: string, message: unknown, sending: Sending): Promise<unknown> {
    const { bytes, headers } = await encodeMessage(message);
    const whole = { ...headers, 'Content-Length': String(bytes.length) };
    return dataOf(await this.exchange('POST', path, whole, sending, (call) => call.end(bytes)));
  }

  async upload(path: string, file: Readable, size: number, sending: Sending) {
    const headers = { 'Content-Type': 'application/octet-stream', 'Content-Length': String(size) };
    const send = (call: ClientRequest) =>
      file.once('error', (error) => call.destroy(error)).pipe(call);
    dataOf(await this.exchange('POST', path, headers, sending, send).finally(() => file.destroy()));
  }

  async download(path: string, sending: Sending): Promise<Buffer> {
    const reply = await this.exchange('GET', path, {}, sending, (call) => call.end());
    if (reply.status !== 200) dataOf(reply);
    return reply.bytes;
  }

  close() {
    this.agent.destroy();
  }

  private async exchange(
    method: string,
    path: string,
    headers: Record<string, string>,
    { signal, holdMs = 0 }: Sending,
    send: (call: ClientRequest) => unknown,
  ) {
    const { url, agent } = this;
    const { clock, destinations } = this.core;
    const call = request({
      ...{ method, agent, signal, path: `/api/sync${path}` },
      ...destinations.to(
        url.hostname.replace(/^\[|\]$/g, ''),
        Number(url.port) || (this.isSecure ? 443 : 80),
      ),
      headers: {
        ...headers,
        Host: url.host,
        Authorization: `Bearer ${this.centre.token}`,
        'Accept-Encoding': 'br',
      },
    });
    let cancel: Cancel | undefined;
    let hasTimedOut = false;
    const progress = () => {
      const { bytesRead = 0, bytesWritten = 0, writableLength = 0 } = call.socket ?? {};
      return bytesRead + bytesWritten - writableLength;
    };
    const watch = (waitMs: number, seen?: number) => {
      cancel = clock.after(waitMs, () => {
        // A poll sends too little for its sending to count as progress.
        const isMoving = progress() !== seen && (seen !== undefined || holdMs === 0 || isAnswered);
        if (isMoving) return watch(PATIENCE_MS / 2, progress());
        hasTimedOut = true;
        call.destroy(new Error('timed out'));
      });
    };
    let isAnswered = false;
    watch(holdMs + PATIENCE_MS);
    try {
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        call.once('response', resolve).on('error', reject);
        send(call);
      });
      isAnswered = true;
      return { status: response.statusCode ?? 0, bytes: await readBytes(response) };
    } catch (error) {
      call.destroy();
      if (error instanceof LinkError) throw error;
      if (hasTimedOut) throw new LinkError('timeout');
      if (errorCode(error) === BARRED) throw new LinkError('barred');
      throw new LinkError('unreachable', errorCode(error) || errorMessage(error));
    } finally {
      cancel?.();
    }
  }
}

function dataOf({ status, bytes }: { status: number; bytes: Buffer }): unknown {
  let reply: { code?: number; message?: string; data?: { reason?: string } } | undefined;
  try {
    reply = JSON.parse(bytes.toString());
  } catch {}
  if (typeof reply?.code !== 'number')
    throw new LinkError(status >= 500 ? 'unreachable' : 'not-a-centre', `HTTP ${status}`);
  if (status === 200) return reply.data;
  const reason = String(reply.data?.reason);
  if (reason === 'no-such-call') throw new LinkError('not-a-centre', null, reason);
  if (Object.hasOwn(LINK_FAULTS, reason)) throw new LinkError(reason as LinkFault, null, reason);
  throw new LinkError('failed', `HTTP ${status}: ${reply.message}`, reason);
}
