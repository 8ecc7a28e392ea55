import { createServer, type Server, type Socket } from 'node:net';
import { type SecureContext, TLSSocket } from 'node:tls';
import { Aedes, type AedesOptions, type Client } from 'aedes';
import { writeToStream } from 'mqtt-packet';
import type { Fault } from './decode.ts';
import { type Guest, Guests } from './guests.ts';
import { PacketGate, resetConnection } from './packet-gate.ts';
import { downTopic, upTopic } from './topics.ts';

const CONNECT_TIMEOUT_MS = 10_000;
/** For each port. A whole fleet may call from one address, so no address has a limit of its own. */
const MAX_CONNECTIONS = 25_000;
const GUEST_PROBE_AFTER_MS = 60_000;
const MAX_QOS2_IN_FLIGHT = 32;
/** How aedes and the packet gate word a breach that ends the connection before any hook runs. */
const BREACH = /not allowed|only allowed|too many levels|too long|maxInflightInbound/;
const CONNACK_SERVER_UNAVAILABLE = 3;
const CONNACK_NOT_AUTHORIZED = 5;

// It would keep a buffer for each of the 65,536 packet ids, which is 7 MB.
Object.assign(writeToStream, { cacheNumbers: false });

export interface Delivery {
  topic: string;
  payload: Buffer;
  /** Set when the broker itself finds it unusable. */
  fault?: Fault;
}

export type Refusal = 'client-id-differs' | 'mqtt-version';

/** The owner's side of one lock or gateway, for as long as one connection lasts. */
export interface Peer {
  readonly deviceNo: string;
  connected(): void;
  /** Not called when a newer connection of the same device takes over. */
  disconnected(): void;
  /** The device is acknowledged when `done` is called; an error drops the connection instead. */
  receive(delivery: Delivery, done: (error?: Error) => void): void;
}

export interface Doorkeeper {
  /** The device itself, and after it the locks that it fronts if it is a gateway. */
  authenticate(
    deviceNo: string,
    secret: Buffer,
    address: string,
  ): Promise<Peer[] | Guest | undefined>;
  /** Whether it is a lock of another make, which need not have its number as its client id. */
  isGuest(deviceNo: string): Promise<boolean>;
  /** For a connection that was turned away before it came to `authenticate`. */
  refused(clientId: string, refusal: Refusal, address: string): void;
}

/**
 * Locks talk to the appliance and never to each other. With routing switched off, nothing that a
 * client publishes can be forwarded, queued or retained, whatever its topic and flags.
 */
class NonRoutingBroker extends Aedes {
  override publish(_packet: unknown, ...rest: unknown[]) {
    const done = rest.at(-1);
    if (typeof done === 'function') done();
  }
}

/** One device's pair of topics on one connection. */
interface Channel {
  client: Client;
  peer: Peer;
  listening: boolean;
}

interface Session {
  own: Channel;
  byUp: Map<string, Channel>;
  byDown: Map<string, Channel>;
  reporting?: boolean;
}

/**
 * The embedded MQTT 3.1.1 broker, holding each device to its own two topics. A gateway also has
 * those of its locks, and a lock is connected while its gateway subscribes for it.
 */
export class LockBroker {
  private readonly servers: Server[] = [];
  private readonly aedes: Aedes;
  private readonly sockets = new Set<Socket>();
  private readonly connected = new Map<string, Channel>();
  /** By device number, the gateways' connections that may speak for it. */
  private readonly fronting = new Map<string, Client>();
  /** By gate, the TCP connection under it. */
  private readonly carriers = new WeakMap<object, { socket: Socket; address: string }>();
  private readonly guests = new Guests();
  private readonly sessions = new WeakMap<Client, Session>();

  constructor(private readonly doorkeeper: Doorkeeper) {
    this.aedes = new NonRoutingBroker(this.hooks());
    this.aedes.on('unsubscribe', (topics, client) => {
      // Closing unsubscribes too, and a gateway must be seen to go before its locks.
      if (client.closed) return this.end(client);
      const session = this.sessions.get(client);
      for (const topic of topics) {
        this.guests.of(client)?.unsubscribe(topic);
        const channel = session?.byDown.get(topic);
        if (!channel) continue;
        channel.listening = false;
        if (channel !== session?.own) this.detach(channel);
      }
    });
    this.aedes.on('ack', (_packet, client) => this.guests.of(client)?.acknowledge());
    this.aedes.on('clientError', (client, { message }) => {
      const session = this.sessions.get(client);
      if (session && BREACH.test(message))
        this.report(session, 'bad-packet', '', message, () => {});
    });
  }

  /** A server for devices to call. With `certificate`, which is asked at each connection, it speaks TLS. */
  createServer(certificate?: () => SecureContext): Server {
    const server = createServer({ noDelay: true }, (socket) => {
      this.sockets.add(socket);
      socket.on('close', () => this.sockets.delete(socket));
      const gate = new PacketGate(
        certificate
          ? new TLSSocket(socket, { isServer: true, secureContext: certificate() })
          : socket,
      );
      this.carriers.set(gate, {
        socket,
        address: (socket.remoteAddress ?? '').replace(/^::ffff:(?=\d+\.)/, ''),
      });
      this.aedes.handle(gate);
    });
    server.maxConnections = MAX_CONNECTIONS;
    this.servers.push(server);
    return server;
  }

  /** Call before a server listens. */
  start(): Promise<void> {
    return this.aedes.listen();
  }

  isListening(deviceNo: string): boolean {
    return this.connected.get(deviceNo)?.listening ?? false;
  }

  /** Whether its connection has yet to take what it has been sent. */
  isBehind(deviceNo: string): boolean {
    return this.connected.get(deviceNo)?.client.conn.writableNeedDrain ?? false;
  }

  /** Writes to the device's present connection or not at all: nothing waits for a later one. */
  send(deviceNo: string, payload: string) {
    const channel = this.connected.get(deviceNo);
    if (!channel?.listening) return;
    const topic = downTopic(deviceNo);
    channel.client.publish(
      { cmd: 'publish', topic, payload, qos: 1, retain: false, dup: false },
      () => {},
    );
  }

  /** Ends every connection that may speak for the device, its gateway's too. */
  disconnect(deviceNo: string) {
    this.guests.disconnect(deviceNo);
    for (const client of [this.connected.get(deviceNo)?.client, this.fronting.get(deviceNo)]) {
      if (!client) continue;
      this.end(client);
      client.close();
    }
  }

  /** For a device that has gone silent. A lock's gateway stays connected. */
  giveUp(deviceNo: string) {
    const channel = this.connected.get(deviceNo);
    if (!channel) return;
    if (channel.client.id !== deviceNo) return this.detach(channel);
    this.end(channel.client);
    channel.client.close();
  }

  async close() {
    this.connected.clear();
    const closed = this.servers.map((server) => new Promise((resolve) => server.close(resolve)));
    await new Promise<void>((resolve) => this.aedes.close(resolve));
    for (const socket of this.sockets) socket.destroy();
    await Promise.all(closed);
  }

  private hooks(): AedesOptions {
    return {
      connectTimeout: CONNECT_TIMEOUT_MS,
      maxClientsIdLength: 64,
      maxInflightInbound: MAX_QOS2_IN_FLIGHT,
      preConnect: (client, packet, proceed) => {
        if (packet.protocolVersion === 5)
          this.doorkeeper.refused(packet.clientId, 'mqtt-version', this.addressOf(client));
        // A stored session could replay a command, and a will would be a message nobody sent.
        packet.clean = true;
        packet.will = undefined;
        proceed(null, true);
      },
      authenticate: (client, username, password, done) => {
        const refuse = (returnCode: number) =>
          done(Object.assign(new Error('connection refused'), { returnCode }), false);
        this.admit(client, username, password).then(
          (admitted) => (admitted ? done(null, true) : refuse(CONNACK_NOT_AUTHORIZED)),
          () => refuse(CONNACK_SERVER_UNAVAILABLE),
        );
      },
      authorizeSubscribe: (client, subscription, done) => {
        const { topic, qos } = subscription;
        const guest = this.guests.of(client);
        if (guest) return done(null, guest.subscribe(topic, qos) ? subscription : null);
        const session = this.sessions.get(client);
        if (!session) return done(new Error('not signed in'));
        const channel = session.byDown.get(topic);
        if (!channel)
          return this.report(session, 'foreign-subscription', topic, '', () => done(null, null));
        channel.listening = true;
        if (channel !== session.own) this.attachIfFree(channel);
        done(null, subscription);
      },
      // The only hook that runs before PUBACK. It must not await, or a lock's messages reorder.
      authorizePublish: (client, packet, done) => {
        const { topic } = packet;
        const payload =
          typeof packet.payload === 'string' ? Buffer.from(packet.payload) : packet.payload;
        const guest = this.guests.of(client);
        if (guest) return guest.receive(topic, payload, done);
        const session = client && this.sessions.get(client);
        if (!session) return done(new Error('not signed in'));
        const channel = session.byUp.get(topic);
        if (!channel)
          return session.own.peer.receive(
            { topic, payload, fault: { cause: 'foreign-topic' } },
            done,
          );
        if (channel !== session.own && channel.listening) this.attachIfFree(channel);
        channel.peer.receive({ topic, payload }, done);
      },
    };
  }

  /** One packet can hold many faults, so those that come while one is being stored go unreported. */
  private report(
    session: Session,
    cause: Fault['cause'],
    topic: string,
    text: string,
    done: () => void,
  ) {
    if (session.reporting) return done();
    session.reporting = true;
    session.own.peer.receive({ topic, payload: Buffer.from(text), fault: { cause } }, () => {
      session.reporting = false;
      done();
    });
  }

  private async admit(client: Client, username?: string, secret?: Buffer): Promise<boolean> {
    // Otherwise one lock could evict another by borrowing its client id.
    if (!username || (username !== client.id && !(await this.doorkeeper.isGuest(username)))) {
      this.doorkeeper.refused(client.id, 'client-id-differs', this.addressOf(client));
      return false;
    }
    const given = secret ?? Buffer.alloc(0);
    const peers = await this.doorkeeper.authenticate(username, given, this.addressOf(client));
    if (!peers || client.closed || this.aedes.closed) return false;
    if (!Array.isArray(peers)) return this.admitGuest(client, username, peers);
    const channels = peers.map((peer) => ({ client, peer, listening: false }));
    const [own, ...fronted] = channels;
    if (!own || username !== client.id) return false;

    const byTopic = (topicOf: typeof upTopic) =>
      new Map(channels.map((channel) => [topicOf(channel.peer.deviceNo), channel]));
    this.sessions.set(client, { own, byUp: byTopic(upTopic), byDown: byTopic(downTopic) });
    for (const { peer } of fronted) this.fronting.set(peer.deviceNo, client);
    client.conn.once('close', () => this.end(client));
    this.attach(own);
    return true;
  }

  private admitGuest(client: Client, deviceNo: string, guest: Guest) {
    const socket = this.carriers.get(client.conn)?.socket;
    if (socket && client.conn instanceof PacketGate) {
      // Its commands do not expire, so none may outlast the connection. Nor has it a heartbeat.
      client.conn.hangUp = () => resetConnection(socket);
      socket.setKeepAlive(true, GUEST_PROBE_AFTER_MS);
    }
    this.guests.admit(client, deviceNo, guest);
    return true;
  }

  private addressOf(client: Client): string {
    return this.carriers.get(client.conn)?.address ?? '';
  }

  private attach(channel: Channel) {
    this.connected.set(channel.peer.deviceNo, channel);
    channel.peer.connected();
  }

  /** A lock's own connection goes before its gateway's, and a gateway's new one before its old. */
  private attachIfFree(channel: Channel) {
    const { deviceNo } = channel.peer;
    const present = this.connected.get(deviceNo);
    if (present === channel || present?.client.id === deviceNo) return;
    if (this.fronting.get(deviceNo) === channel.client) this.attach(channel);
  }

  private detach(channel: Channel) {
    if (this.connected.get(channel.peer.deviceNo) !== channel) return;
    this.connected.delete(channel.peer.deviceNo);
    channel.peer.disconnected();
  }

  private end(client: Client) {
    for (const channel of this.sessions.get(client)?.byUp.values() ?? []) {
      const { deviceNo } = channel.peer;
      if (this.fronting.get(deviceNo) === client) this.fronting.delete(deviceNo);
      this.detach(channel);
    }
  }
}
