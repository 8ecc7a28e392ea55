import { connect, isIP, type Socket } from 'node:net';
import type { MqttClient } from 'mqtt';
import type { Cancel, Clock } from '../clock.ts';
import { BARRED, type Destination } from '../destinations.ts';
import { PacketGate, resetConnection } from '../lock/packet-gate.ts';
import type { Publication } from './dialect.ts';
import type { Wire } from './mqtt-lock.ts';
import type { Switchboard } from './switchboard.ts';

const RETRY_MS = { first: 1000, longest: 30_000 };
const CONNECT_TIMEOUT_MS = 10_000;
const KEEPALIVE_S = 30;
/** With this many messages on their way to disk, the next is not read. */
const MAX_UNSTORED = 64;
/** Unsubscribing from what was never subscribed to changes nothing, and every broker must answer it. */
const PROBE_TOPIC = 'sitewarden/probe';

export interface BrokerAddress extends Destination {
  tls: boolean;
  anyCertificate: boolean;
  clientId: string;
  username?: string;
  password?: string;
}

export type BrokerCause =
  | 'unknown-host'
  | 'barred'
  | 'unreachable'
  | 'port-closed'
  | 'no-answer'
  | 'certificate'
  | 'tls'
  | 'credentials'
  | 'turned-away'
  | 'closed'
  | 'stalled'
  | 'subscription';

export interface BrokerState {
  connected: boolean;
  cause?: BrokerCause;
  /** In the system's or the broker's own words. */
  detail?: string;
}

/** By Node's error code, or by the return code of a CONNACK. */
const CAUSES: [RegExp, BrokerCause][] = [
  [/^(ENOTFOUND|EAI_)/, 'unknown-host'],
  [new RegExp(BARRED), 'barred'],
  [/^E(HOST|NET)(UNREACH|DOWN)$/, 'unreachable'],
  [/^ECONNREFUSED$/, 'port-closed'],
  [/^ETIMEDOUT$/, 'no-answer'],
  [/CERT|SELF_SIGNED|UNABLE_TO_/, 'certificate'],
  [/^(ERR_SSL|ERR_TLS|EPROTO)/, 'tls'],
  [/^[45]$/, 'credentials'],
  [/^[123]$/, 'turned-away'],
];

export function causeOf(error: Error): BrokerCause {
  const code = 'code' in error ? String(error.code) : '';
  if (/timeout|timed out/i.test(error.message)) return 'no-answer';
  return CAUSES.find(([pattern]) => pattern.test(code))?.[1] ?? 'closed';
}

/** The appliance as a client of a site's own broker. It keeps trying until it is stopped. */
export class SiteBroker {
  private hangUp: (() => void) | undefined;
  private cancelTimer: Cancel | undefined;
  private retryMs = RETRY_MS.first;
  private isStopped = false;

  constructor(
    private readonly address: BrokerAddress,
    private readonly clock: Clock,
    private readonly board: Switchboard,
    private readonly onState: (state: BrokerState) => void,
  ) {}

  async start() {
    // Loaded here, so that an appliance without such a broker spends no time or memory on them.
    const { MqttClient, secure } = await import('./client-libraries.ts');
    if (this.isStopped) return;
    const { host, port, lookup, clientId, username, password, anyCertificate } = this.address;
    const socket = connect({ host, port, lookup, noDelay: true });
    const servername = isIP(host) ? undefined : host;
    const stream = this.address.tls
      ? secure({ socket, host, servername, rejectUnauthorized: !anyCertificate })
      : socket;
    const gate = new PacketGate(stream);
    gate.hangUp = () => resetConnection(socket);
    // A client for each connection, and a clean session: nothing is kept to be sent later.
    const client = new MqttClient(() => gate, {
      ...{ clientId, username, password, protocolVersion: 4, clean: true },
      ...{ keepalive: KEEPALIVE_S, reconnectPeriod: 0, resubscribe: false, queueQoSZero: false },
    });
    this.run(client, socket, stream);
  }

  stop() {
    this.isStopped = true;
    this.cancelTimer?.();
    this.hangUp?.();
  }

  private run(client: MqttClient, socket: Socket, stream: Socket) {
    const hangUp = () => {
      this.hangUp = undefined;
      this.cancelTimer?.();
      resetConnection(socket);
      client.end(true);
      this.board.disconnect(wire);
    };
    const fail = (cause: BrokerCause, detail?: string) => {
      if (this.hangUp !== hangUp) return;
      hangUp();
      this.onState({ connected: false, cause, detail });
      this.cancelTimer = this.clock.after(this.retryMs, () => void this.start());
      this.retryMs = Math.min(RETRY_MS.longest, this.retryMs * 2);
    };
    const wire = this.wireOver(client, () => fail('stalled'));
    this.hangUp = hangUp;
    this.cancelTimer = this.clock.after(CONNECT_TIMEOUT_MS, () => fail('no-answer'));

    const onError = (error: Error) => fail(causeOf(error), error.message.trim());
    for (const source of new Set([socket, stream])) source.prependListener('error', onError);
    client.on('error', onError);
    client.on('close', () => fail('closed'));
    // Not at once, so that what came before the end is still heard.
    client.stream.on('end', () => setImmediate(fail, 'closed'));
    let unstored = 0;
    client.handleMessage = ({ topic, payload, retain }, done) => {
      const mustWait = ++unstored > MAX_UNSTORED;
      this.board.hear(wire, topic, Buffer.from(payload), retain, () => {
        unstored--;
        if (mustWait) done();
      });
      if (!mustWait) done();
    };
    client.on('connect', () => {
      if (this.hangUp !== hangUp) return;
      this.cancelTimer?.();
      this.retryMs = RETRY_MS.first;
      this.onState({ connected: true });
      this.board.connect(wire);
    });
  }

  private wireOver(client: MqttClient, cut: () => void): Wire {
    // At QoS 0, which a broker neither sends twice nor keeps for a lock that is away.
    const send = ({ topic, payload }: Publication) =>
      void client.publish(topic, payload, { qos: 0, retain: false }, () => {});
    const afterRoundTrip = (then: () => void) =>
      client.unsubscribe(PROBE_TOPIC, (error) => error || then());
    return {
      isDirect: false,
      reaches: () => true,
      send,
      listen: (topics) =>
        client.subscribe(topics, { qos: 1 }, (error) => {
          if (error && client.connected && !client.disconnecting)
            this.onState({ connected: true, cause: 'subscription', detail: topics.join(', ') });
        }),
      // It leaves only over a link that has just answered, and the next answer shows that it has arrived.
      sendOnce(publication) {
        let hasArrived = false;
        afterRoundTrip(() => {
          send(publication);
          afterRoundTrip(() => {
            hasArrived = true;
          });
        });
        return () => hasArrived || cut();
      },
    };
  }
}
