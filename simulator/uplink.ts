import { Socket } from 'node:net';
import { connect, type IClientOptions, type MqttClient } from 'mqtt';
import type { Cancel, Clock } from '../drivers/clock.ts';
import type { Address } from '../drivers/lock/instructions.ts';
import { isSameAddress } from '../firmware/parameters.ts';

const RETRY_MS = { first: 1000, longest: 30_000 };

export interface UplinkOptions {
  host: string;
  port: number;
  deviceNo: string;
  secret: string;
  /** The device number, unless the device chooses its own. */
  clientId?: string;
  will?: IClientOptions['will'];
}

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

  connect(): Promise<void> {
    this.disconnect();
    const { host, port } = this.moved ?? this.options;
    const { deviceNo, secret, clientId = deviceNo, will } = this.options;
    // A new client each time: the firmware decides what is sent again, not the MQTT library.
    const client = connect({
      host,
      port,
      clientId,
      will,
      username: deviceNo,
      password: secret,
      protocolVersion: 4,
      reconnectPeriod: 0,
    });
    this.client = client;
    if (client.stream instanceof Socket) client.stream.setNoDelay();
    client.on('message', (topic, payload, { retain }) =>
      this.device.hear(topic, payload.toString(), retain, { host, port }),
    );
    return new Promise((resolve, reject) => {
      this.stopWaiting = resolve;
      client.on('error', reject);
      client.on('close', () => {
        reject(new Error(`${deviceNo} lost its connection`));
        if (this.client !== client) return;
        this.retryLater();
        this.device.fail?.();
      });
      client.on('connect', () => {
        this.retryMs = RETRY_MS.first;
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
    client?.end(true);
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
