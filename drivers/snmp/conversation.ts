import { createSocket, type Socket } from 'node:dgram';
import { isIP, isIPv6 } from 'node:net';
import snmp, { type Session, type Varbind } from 'net-snmp';
import type { Destination } from '../destinations.ts';
import type { Surroundings } from '../equipment/device.ts';
import { DeviceFault, type FaultCause } from '../equipment/fault.ts';
import { networkFault } from '../equipment/streams.ts';
import type { SnmpCredentials } from './credentials.ts';
import { lacksCipher, openSession } from './library.ts';
import { cellOf } from './objects.ts';

export interface AgentSettings extends Destination {
  timeoutMs: number;
  credentials: SnmpCredentials;
}

type Done = (error: Error | null, varbinds?: (Varbind | Varbind[])[]) => void;

/** The agent answered with an error status, which may name the object that caused it. */
export class StatusFault extends DeviceFault {
  constructor(
    status: number,
    readonly oid?: string,
  ) {
    super('snmp-error', status);
  }
}

const TRACED_OBJECTS = 3;

/** The library tells SNMPv3's reports apart only in words. */
const REPORTS: [RegExp, FaultCause][] = [
  [/^Unknown User Name/, 'unknown-user'],
  [/^Wrong Digest|^Authentication digest/, 'wrong-password'],
  [/^Decryption Error|^Failed to decrypt/, 'wrong-privacy'],
];

function faultOf(error: Error, credentials: SnmpCredentials): DeviceFault {
  if (error instanceof DeviceFault) return error;
  if (error instanceof snmp.RequestFailedError)
    return new StatusFault(error.status, error.message.split(': ')[1]);
  if (credentials.version === '3' && error.message === 'Unsupported Security Level')
    return new DeviceFault(
      credentials.privProtocol === 'none' ? 'wrong-password' : 'wrong-privacy',
    );
  return new DeviceFault(REPORTS.find(([text]) => text.test(error.message))?.[1] ?? 'bad-reply');
}

function summary<Item>(items: Item[], describe: (item: Item) => string) {
  const more = items.length > TRACED_OBJECTS ? ` (+${items.length - TRACED_OBJECTS})` : '';
  return items.slice(0, TRACED_OBJECTS).map(describe).join(', ') + more;
}

function describe(varbind: Varbind) {
  const shown = varbind.value === null ? snmp.ObjectType[varbind.type ?? 0] : cellOf(varbind);
  return `${varbind.oid} = ${String(shown).slice(0, 40)}`;
}

/**
 * Requests to one agent under one set of credentials, none of them ever repeated. The socket is
 * connected, so that it hears "port unreachable", and nobody but the agent.
 */
export class Conversation {
  /** Something, whatever it was, has come from the agent. */
  hasHeard = false;
  private readonly socket: Socket;
  private readonly session: Session;
  private readonly waiting = new Set<Done>();
  /** Datagrams that wait for the host's address. */
  private unsent: Buffer[] | undefined = [];
  private garbled = 0;
  private state: 'open' | 'retired' | 'closed' = 'open';

  constructor(
    readonly settings: AgentSettings,
    private readonly surroundings: Surroundings,
  ) {
    const { host, port, lookup, credentials } = settings;
    const family = isIPv6(host) ? 6 : 4;
    if (lacksCipher(credentials)) throw new DeviceFault('des-unavailable');
    this.session = openSession(credentials, (datagram) => this.send(datagram));
    this.session.on('error', () => this.garbled++);
    this.socket = createSocket(`udp${family}`);
    this.socket.on('error', (error) => this.close(networkFault(error)));
    this.socket.on('message', (datagram) => this.hear(datagram));
    this.socket.once('connect', () => {
      const unsent = this.unsent ?? [];
      this.unsent = undefined;
      for (const datagram of unsent) this.send(datagram);
    });
    if (!lookup) this.socket.connect(port, host);
    else
      lookup(host, { family }, (error, address) => {
        if (error) this.close(networkFault(error));
        else if (!this.isClosed) this.socket.connect(port, String(address));
      });
  }

  get isOpen() {
    return this.state === 'open';
  }

  get isClosed() {
    return this.state === 'closed';
  }

  async get(oids: string[]): Promise<Varbind[]> {
    const line = `GET ${summary(oids, String)}`;
    const varbinds = await this.ask(line, (done) => this.session.get(oids, done), describe);
    if (varbinds.some(({ oid }, at) => oid !== oids[at])) throw new DeviceFault('bad-reply');
    return varbinds;
  }

  /** Up to `count` objects that follow this one. SNMPv1 gives one at a time. */
  after(oid: string, count: number): Promise<Varbind[]> {
    return this.settings.credentials.version === '1' || count === 1
      ? this.ask(`GETNEXT ${oid}`, (done) => this.session.getNext([oid], done))
      : this.ask(`GETBULK ${oid}`, (done) => this.session.getBulk([oid], 0, count, done));
  }

  async set(varbind: Varbind) {
    const line = `SET ${describe(varbind)}`;
    const [echo] = await this.ask(line, (done) => this.session.set([varbind], done), describe);
    if (echo?.oid !== varbind.oid || snmp.isVarbindError(echo)) throw new DeviceFault('bad-reply');
  }

  /** Closes it once the requests under way have ended. */
  retire() {
    if (this.state === 'open') this.state = 'retired';
    if (this.waiting.size === 0) this.close();
  }

  close(fault = new DeviceFault('dropped')) {
    if (this.state === 'closed') return;
    this.state = 'closed';
    this.socket.close();
    for (const done of this.waiting) done(fault);
    this.session.cancelRequests(fault);
  }

  /** A walk's values are not shown: it runs on into other objects, which may hold a community. */
  private ask(
    line: string,
    request: (done: Done) => void,
    show = ({ oid }: Varbind) => oid,
  ): Promise<Varbind[]> {
    const { clock, trace } = this.surroundings;
    const { host, timeoutMs, credentials } = this.settings;
    if (this.state === 'closed') return Promise.reject(new DeviceFault('dropped'));
    return new Promise((resolve, reject) => {
      const garbledBefore = this.garbled;
      const cancel = clock.after(timeoutMs, () => {
        const silence = this.unsent && !isIP(host) ? 'unknown-host' : 'no-answer';
        done(new DeviceFault(this.garbled > garbledBefore ? 'bad-reply' : silence));
      });
      const done: Done = (error, answer = []) => {
        if (!this.waiting.delete(done)) return;
        cancel();
        if (error) {
          const fault = faultOf(error, credentials);
          if (fault instanceof StatusFault) trace('received', error.message);
          else {
            // The library's own words can hold the community or a digest.
            if (!(error instanceof DeviceFault)) trace('received', fault.cause);
            // The next request looks the host up afresh, and learns the agent's engine and time.
            this.retire();
          }
          reject(fault);
        } else {
          const varbinds = answer.flat();
          trace('received', summary(varbinds, show));
          resolve(varbinds);
        }
        if (this.state === 'retired') this.retire();
      };
      this.waiting.add(done);
      trace('sent', `v${credentials.version} ${line}`);
      request(done);
    });
  }

  private send(datagram: Buffer) {
    if (this.state === 'closed') return;
    if (this.unsent) this.unsent.push(datagram);
    else this.socket.send(datagram, (error) => error && this.close(networkFault(error)));
  }

  private hear(datagram: Buffer) {
    this.hasHeard = true;
    try {
      this.session.onMsg(datagram);
    } catch {
      this.garbled++;
    }
  }
}
