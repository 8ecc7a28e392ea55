import { connect, isIPv6, type Socket } from 'node:net';
import type { Clock } from '../clock.ts';
import { BARRED, type Destination } from '../destinations.ts';
import { type CameraCause, CameraFault } from './fault.ts';
import { type Authorize, answerChallenge, type Login } from './login.ts';
import { compose, type Headers, headerOf, type Message, NotRtsp, RtspReader } from './messages.ts';

const CONNECT_TIMEOUT_MS = 5000;
const REPLY_TIMEOUT_MS = 8000;

export interface CameraAddress extends Destination {
  path: string;
  login?: Login;
}

/** It never holds the login. */
export function streamUrl({ host, port, path }: CameraAddress): string {
  const encoded = path.replace(/[^\x21-\x7e]+/g, (run) =>
    Buffer.from(run).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
  return `rtsp://${isIPv6(host) ? `[${host}]` : host}:${port}${encoded}`;
}

const NETWORK_CAUSES: Record<string, CameraCause> = {
  ENOTFOUND: 'unknown-host',
  EAI_AGAIN: 'unknown-host',
  ECONNREFUSED: 'refused',
  [BARRED]: 'barred',
};

/** A redirection is among the rejections: following it would take the login to another host. */
const STATUS_CAUSES: Record<number, CameraCause> = {
  400: 'no-stream',
  401: 'login',
  403: 'login',
  404: 'no-stream',
  451: 'no-stream',
  453: 'overloaded',
  503: 'overloaded',
};

/** One TCP connection to a camera, which asks one thing at a time. Every failure is a `CameraFault`. */
export class CameraConnection {
  readonly socket: Socket;
  /** Resolves with the cause when the connection is over. */
  readonly ended: Promise<CameraFault>;
  onPacket: ((channel: number, packet: Buffer) => void) | undefined;

  private fault: CameraFault | undefined;
  private announceEnd: (fault: CameraFault) => void = () => {};
  private onReply: ((reply: Message | CameraFault) => void) | undefined;
  private authorize: Authorize | undefined;
  private sequence = 0;

  constructor(
    private readonly address: CameraAddress,
    private readonly clock: Clock,
    signal: AbortSignal,
  ) {
    this.ended = new Promise((resolve) => {
      this.announceEnd = resolve;
    });
    const reader = new RtspReader({
      message: (message) => this.take(message),
      packet: (channel, packet) => this.onPacket?.(channel, packet),
    });
    let isConnected = false;
    const cancel = clock.after(CONNECT_TIMEOUT_MS, () => this.close('unreachable'));
    const interrupt = () => this.close();
    this.socket = connect({
      host: address.host,
      port: address.port,
      lookup: address.lookup,
      noDelay: true,
    })
      .on('connect', () => {
        isConnected = true;
        cancel();
      })
      .on('data', (chunk) => {
        try {
          reader.push(chunk);
        } catch (error) {
          this.close(error instanceof NotRtsp ? 'not-rtsp' : 'undecodable');
        }
      })
      .on('error', ({ code = '' }: NodeJS.ErrnoException) =>
        this.close(isConnected ? 'dropped' : (NETWORK_CAUSES[code] ?? 'unreachable')),
      )
      .on('close', () => {
        cancel();
        signal.removeEventListener('abort', interrupt);
        this.close('dropped');
      });
    if (signal.aborted) interrupt();
    else signal.addEventListener('abort', interrupt);
  }

  /** Logs in if it is asked to, once, and resolves with a reply that says yes. */
  async request(method: string, url: string, headers: Headers = {}): Promise<Message> {
    let reply = await this.ask(method, url, headers);
    if (reply.status === 401 && this.adoptChallenge(reply))
      reply = await this.ask(method, url, headers);
    const { status = 0 } = reply;
    if (status === 200) return reply;
    throw new CameraFault(STATUS_CAUSES[status] ?? 'rejected', `${method} answered ${status}`);
  }

  /** Resolves with any reply. */
  ask(method: string, url: string, headers: Headers = {}): Promise<Message> {
    return new Promise((resolve, reject) => {
      if (this.fault) return reject(this.fault);
      const cancel = this.clock.after(REPLY_TIMEOUT_MS, () => this.close('no-answer'));
      this.onReply = (reply) => {
        this.onReply = undefined;
        cancel();
        if (reply instanceof CameraFault) reject(reply);
        else resolve(reply);
      };
      this.tell(method, url, headers);
    });
  }

  /** Waits for no reply. */
  tell(method: string, url: string, headers: Headers = {}) {
    if (this.fault) return;
    const Authorization = this.authorize?.(method, url);
    const all = { CSeq: ++this.sequence, 'User-Agent': 'Sitewarden', Authorization, ...headers };
    this.socket.write(compose(`${method} ${url} RTSP/1.0`, all));
  }

  close(cause: CameraCause = 'interrupted') {
    if (this.fault) return;
    this.fault = new CameraFault(cause);
    this.socket.destroy();
    this.onReply?.(this.fault);
    this.announceEnd(this.fault);
  }

  private take(message: Message) {
    if (message.status === undefined) return;
    // Some cameras leave the number out of a refusal.
    const sequence = Number(headerOf(message, 'cseq') ?? this.sequence);
    if (this.onReply && sequence === this.sequence) this.onReply(message);
    // A nonce has gone stale in mid-stream, and the next keep-alive needs the new one.
    else if (message.status === 401) this.adoptChallenge(message);
  }

  private adoptChallenge({ headers }: Message): boolean {
    const { login } = this.address;
    this.authorize = login && answerChallenge(login, headers.get('www-authenticate') ?? []);
    return this.authorize !== undefined;
  }
}
