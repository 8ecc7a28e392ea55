import { Socket } from 'node:net';
import { connect, type IClientOptions, MqttClient } from 'mqtt';
import type { Cancel, Clock } from '../drivers/clock.ts';
import type { Address } from '../drivers/lock/instructions.ts';
import { isSameAddress } from '../firmware/parameters.ts';
import { type Trust, trustedStream } from './appliance/trust.ts';
import { messageOf } from './fault.ts';

const RETRY_MS = { first: 1000, longest: 30_000 };

export interface UplinkOptions {
  host: string;
  port: number;
  deviceNo: string;
  secret: string;
  /** With it the device speaks only TLS, at any address that it is later sent to as well. */
  tls?: Trust;
  /** The device number, unless the device chooses its own. */
  clientId?: string;
  will?: IClientOptions['will'];
}

/** A message on its way, or the connection coming and going. */
export type Traffic =
  { way: 'up' | 'down'; topic: string; text: string } | { way: 'link'; isUp: boolean };

interface Device {
  /** Subscribes and says hello. Resolves once the appliance has acknowledged that. */
  greet(client: MqttClient): Promise<void>;
  hear(topic: string, text: string, retained: boolean, via: Address): void;
  lose(): void;
  /** A connection could not be made, or was ended from the other side. */
  fail?(): void;
}

/** A simulated device's MQTT connection, which comes back by itself after a cut. */
export class Uplink {
  client: MqttClient | undefined;
  /** Why the last call failed, until one succeeds. */
  fault: string | undefined;
  private readonly taps = new Set<(traffic: Traffic) => void>();
  private isUp = false;
  private cancelRetry: Cancel | undefined;
  private retryMs = RETRY_MS.first;
  private moved: Address | undefined;
  private isSuspended = false;
  private stopWaiting: (() => void) | undefined;

  constructor(
    private readonly options: UplinkOptions,
    private readonly clock: Clock,
    private readonly device: Device,
  ) {}

  /** All that it has published has been acknowledged. */
  get isDrained(): boolean {
    return Object.keys(this.client?.outgoing ?? {}).length === 0;
  }

  tap(listener: (traffic: Traffic) => void): Cancel {
    this.taps.add(listener);
    return () => this.taps.delete(listener);
  }

  connect(): Promise<void> {
    this.disconnect();
    const { host, port } = this.moved ?? this.options;
    const { deviceNo, secret, clientId = deviceNo, will, tls } = this.options;
    // A new client each time: the firmware decides what is sent again, not the MQTT library.
    const options: IClientOptions = {
      host,
      port,
      clientId,
      will,
      username: deviceNo,
      password: secret,
      protocolVersion: 4,
      reconnectPeriod: 0,
    };
    const client = tls
      ? new MqttClient(() => trustedStream({ host, port }, tls), options)
      : connect(options);
    this.client = client;
    if (client.stream instanceof Socket) client.stream.setNoDelay();
    client.on('message', (topic, payload, { retain }) => {
      const text = payload.toString();
      this.tell({ way: 'down', topic, text });
      this.device.hear(topic, text, retain, { host, port });
    });
    client.on('packetsend', (packet) => {
      if (packet.cmd === 'publish')
        this.tell({ way: 'up', topic: packet.topic, text: packet.payload.toString() });
    });
    return new Promise((resolve, reject) => {
      this.stopWaiting = resolve;
      client.on('error', (error) => {
        if (this.client === client) this.fault = messageOf(error);
        reject(error);
      });
      client.on('close', () => {
        reject(new Error(`${deviceNo} lost its connection`));
        if (this.client !== client) return;
        this.retryLater();
        this.device.fail?.();
      });
      client.on('connect', () => {
        this.retryMs = RETRY_MS.first;
        this.fault = undefined;
        this.noteLink(true);
        this.device.greet(client).then(resolve, reject);
      });
    });
  }

  /** Calls `centre` from now on: at once, unless the link has been cut on purpose. */
  follow(centre: Address | undefined) {
    if (!centre || isSameAddress(centre, this.moved ?? this.options)) return;
    this.moved = centre;
    this.retryMs = RETRY_MS.first;
    if (!this.client && !this.cancelRetry) return;
    // The order to move can overtake the acknowledgement of the status that it answers.
    this.stopWaiting?.();
    this.connect().catch(() => {});
  }

  /** Hangs up while the device is restarting, and calls again after it, unless the link has been cut on purpose. */
  keepOnAir(isOnAir: boolean) {
    if (isOnAir && this.isSuspended) this.connect().catch(() => {});
    if (isOnAir || (!this.client && !this.cancelRetry)) return;
    this.disconnect();
    this.isSuspended = true;
  }

  disconnect() {
    const { client } = this;
    this.isSuspended = false;
    this.client = undefined;
    this.device.lose();
    this.cancelRetry?.();
    this.cancelRetry = undefined;
    this.noteLink(false);
    client?.end(true);
  }

  private noteLink(isUp: boolean) {
    if (isUp !== this.isUp) this.tell({ way: 'link', isUp });
    this.isUp = isUp;
  }

  private tell(traffic: Traffic) {
    for (const listener of this.taps) listener(traffic);
  }

  private retryLater() {
    this.disconnect();
    // Spread out, so that a fleet does not come back in the same instant.
    const delayMs = this.retryMs * (0.5 + Math.random() / 2);
    this.retryMs = Math.min(RETRY_MS.longest, this.retryMs * 2);
    this.cancelRetry = this.clock.after(delayMs, () => {
      // A failure closes the connection, which schedules the next try.
      this.connect().catch(() => {});
    });
  }
}
