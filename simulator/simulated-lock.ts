import { randomBytes } from 'node:crypto';
import { connect, type MqttClient } from 'mqtt';
import type { Cancel, Clock } from '../drivers/clock.ts';
import { downTopic, upTopic } from '../drivers/lock/topics.ts';
import { EVENTS_IN_FLIGHT } from '../firmware/event-log.ts';
import { type LockConfig, LockFirmware } from '../firmware/lock.ts';

const RETRY_MS = { first: 1000, longest: 30_000 };

export interface SimulatedLockOptions extends Omit<LockConfig, 'clock' | 'random'> {
  host: string;
  port: number;
  secret: string;
  /** How long ago it was powered on. `livePast` spends that time. */
  ageMs?: number;
}

/** One lock's firmware on a real MQTT connection, with a clock to drive it. */
export class SimulatedLock {
  readonly firmware: LockFirmware;
  private client: MqttClient | undefined;
  private subscribed = false;
  private inFlight = new Set<number>();
  /** The moment, on the host's elapsed clock, up to which the firmware has run. */
  private ranUntil: number;
  private cancelWake: Cancel | undefined;
  private cancelRetry: Cancel | undefined;
  private retryMs = RETRY_MS.first;
  private readonly listeners = new Set<() => void>();

  constructor(
    private readonly options: SimulatedLockOptions,
    private readonly clock: Clock,
  ) {
    const { ageMs = 0 } = options;
    const random = () => randomBytes(8).toString('hex');
    this.firmware = new LockFirmware({ ...options, clock: clock.now() - ageMs, random });
    this.ranUntil = clock.elapsed() - ageMs;
  }

  /** Lets some of `ageMs` pass at once, so that a lock can be given a history before it connects. */
  livePast(spanMs: number) {
    this.firmware.advance(spanMs);
    this.ranUntil += spanMs;
  }

  /** Does something to the lock at the present moment, and sends whatever comes of it. */
  act(action: (firmware: LockFirmware) => void = () => {}) {
    this.livePast(Math.max(0, Math.floor(this.clock.elapsed() - this.ranUntil)));
    action(this.firmware);
    this.send();
    this.cancelWake?.();
    this.cancelWake = this.clock.after(this.firmware.idleForMs, () => this.act());
    for (const listener of this.listeners) listener();
  }

  /** Calls `listener` whenever the lock may have changed. */
  watch(listener: () => void): Cancel {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Resolves once the appliance has acknowledged the first status. It reconnects by itself after a cut. */
  connect(): Promise<void> {
    this.disconnect();
    const { host, port, deviceNo, secret } = this.options;
    // A new client each time: the event log decides what is sent again, not the MQTT library.
    const client = connect({
      host,
      port,
      clientId: deviceNo,
      username: deviceNo,
      password: secret,
      protocolVersion: 4,
      reconnectPeriod: 0,
    });
    this.client = client;
    client.on('message', (_topic, payload, { retain }) => {
      this.act((firmware) => firmware.receive(payload.toString(), { retained: retain }));
    });
    return new Promise((resolve, reject) => {
      client.on('error', reject);
      client.on('close', () => {
        reject(new Error(`${deviceNo} lost its connection`));
        if (this.client === client) this.retryLater();
      });
      client.on('connect', () => this.greet(client).then(resolve, reject));
    });
  }

  /** Cuts the link. The lock goes on working, and keeps its events until it connects again. */
  disconnect() {
    const { client } = this;
    this.client = undefined;
    this.subscribed = false;
    this.inFlight = new Set();
    this.cancelRetry?.();
    client?.end(true);
  }

  /** Resets the processor, which also drops the link. */
  restart(): Promise<void> {
    this.disconnect();
    this.act((firmware) => firmware.restart());
    return this.connect();
  }

  stop() {
    this.disconnect();
    this.cancelWake?.();
  }

  private async greet(client: MqttClient) {
    await client.subscribeAsync(downTopic(this.options.deviceNo), { qos: 1 });
    if (this.client !== client) return;
    this.retryMs = RETRY_MS.first;
    let acknowledged: Promise<unknown> | undefined;
    this.act((firmware) => {
      firmware.announce();
      acknowledged = client.publishAsync(
        upTopic(this.options.deviceNo),
        JSON.stringify(firmware.takeStatus()),
        { qos: 1 },
      );
      this.subscribed = true;
    });
    await acknowledged;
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

  private send() {
    const { client, inFlight, firmware } = this;
    const status = firmware.takeStatus();
    if (!client || !this.subscribed) return;
    const topic = upTopic(this.options.deviceNo);
    for (const event of firmware.log.pending()) {
      if (inFlight.size >= EVENTS_IN_FLIGHT) break;
      if (inFlight.has(event.seq)) continue;
      inFlight.add(event.seq);
      client.publish(topic, JSON.stringify(event), { qos: 1 }, (error) => {
        inFlight.delete(event.seq);
        if (!error && this.client === client) this.act(({ log }) => log.acknowledge(event.seq));
      });
    }
    if (status) client.publish(topic, JSON.stringify(status), { qos: 1 }, () => {});
  }
}
