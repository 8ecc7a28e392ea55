import type { MqttClient } from 'mqtt';
import type { Cancel, Clock } from '../drivers/clock.ts';
import { downTopic, upTopic } from '../drivers/lock/topics.ts';
import { EVENTS_IN_FLIGHT } from '../firmware/event-log.ts';
import { type GatewayConfig, GatewayFirmware } from '../firmware/gateway.ts';
import type { LockHost } from './lock-host.ts';
import { startProgram } from './program.ts';
import { Uplink, type UplinkOptions } from './uplink.ts';

export type SimulatedGatewayOptions = Omit<GatewayConfig, 'clock'> & UplinkOptions;

/** A gateway's firmware on one MQTT connection, with the locks that are wired to it. */
export class SimulatedGateway {
  readonly deviceNo: string;
  readonly firmware: GatewayFirmware;
  readonly uplink: Uplink;
  private readonly wired = new Map<string, { lock: LockHost; unwatch: Cancel }>();
  private subscribed = false;
  private inFlight = new Set<string>();
  private ranUntil: number;
  private cancelWake: Cancel | undefined;

  constructor(
    private readonly options: SimulatedGatewayOptions,
    private readonly clock: Clock,
  ) {
    this.deviceNo = options.deviceNo;
    const centre = { host: options.host, port: options.port };
    const board = { start: startProgram, ...options.board };
    this.firmware = new GatewayFirmware({ ...options, centre, board, clock: clock.now() });
    this.ranUntil = clock.elapsed();
    this.uplink = new Uplink(options, clock, {
      greet: (client) => this.greet(client),
      hear: (topic, text, retained, via) => {
        const wired = this.wired.get(topic);
        if (wired) wired.lock.act((firmware) => firmware.receive(text, { retained }));
        else if (!retained) this.act((firmware) => firmware.receive(text, via));
      },
      fail: () => this.act(({ parameters }) => parameters.connectionFailed()),
      lose: () => {
        this.subscribed = false;
        this.inFlight = new Set();
      },
    });
  }

  get isConnected(): boolean {
    return this.subscribed;
  }

  /** Nothing of its or its locks' is on the way to the appliance, nor a receipt on the way back. */
  get isSettled(): boolean {
    if (!this.uplink.client) return true;
    const owed = [...this.wired.values()].some(({ lock }) => lock.firmware.log.backlog > 0);
    return this.subscribed && this.uplink.isDrained && !owed;
  }

  async plug(lock: LockHost) {
    const topic = downTopic(lock.firmware.deviceNo);
    this.wired.set(topic, { lock, unwatch: lock.watch(() => this.relay(lock)) });
    if (this.subscribed) await this.uplink.client?.subscribeAsync(topic, { qos: 1 });
    lock.act((firmware) => firmware.announce());
  }

  async unplug(lock: LockHost) {
    const topic = downTopic(lock.firmware.deviceNo);
    this.wired.get(topic)?.unwatch();
    this.wired.delete(topic);
    if (this.subscribed) await this.uplink.client?.unsubscribeAsync(topic);
  }

  act(action?: (firmware: GatewayFirmware) => void) {
    const spanMs = Math.max(0, Math.floor(this.clock.elapsed() - this.ranUntil));
    this.ranUntil += spanMs;
    this.firmware.advance(spanMs);
    action?.(this.firmware);
    this.uplink.keepOnAir(this.firmware.updater.isOnAir);
    this.uplink.follow(this.firmware.parameters.centre);
    this.sendBuffered();
    this.publishNow(this.options.deviceNo, this.firmware.takeStatus());
    this.publishNow(this.options.deviceNo, this.firmware.updater.takeRequest());
    this.cancelWake?.();
    this.cancelWake = this.clock.after(this.firmware.idleForMs, () => this.act());
  }

  connect(): Promise<void> {
    return this.uplink.connect();
  }

  disconnect() {
    this.uplink.disconnect();
  }

  stop() {
    this.disconnect();
    this.cancelWake?.();
    for (const { unwatch } of this.wired.values()) unwatch();
  }

  private async greet(client: MqttClient) {
    await client.subscribeAsync(downTopic(this.options.deviceNo), { qos: 1 });
    // One at a time: a lock that is not assigned to it is refused, and the others must go on.
    for (const topic of this.wired.keys())
      await client.subscribeAsync(topic, { qos: 1 }).catch(() => {});
    if (this.uplink.client !== client) return;
    this.firmware.connected();
    this.subscribed = true;
    // Statuses before the backlog, since they tell how the locks' clocks stand.
    for (const { lock } of this.wired.values()) {
      lock.act((firmware) => {
        firmware.announce();
        this.relayStatus(lock);
      });
    }
    const status = JSON.stringify(this.firmware.takeStatus());
    await client.publishAsync(upTopic(this.options.deviceNo), status, { qos: 1 });
    this.act();
  }

  private relay(lock: LockHost) {
    this.firmware.collect(lock.firmware);
    this.sendBuffered();
    this.relayStatus(lock);
  }

  private relayStatus({ firmware }: LockHost) {
    if (!firmware.updater.isOnAir) return;
    for (const message of [firmware.takeStatus(), firmware.updater.takeRequest()])
      this.publishNow(firmware.deviceNo, message && firmware.wrap(message));
  }

  /** A status or a request is only true now, so it is never buffered. */
  private publishNow(deviceNo: string, message: object | undefined) {
    if (!message || !this.subscribed) return;
    this.uplink.client?.publish(upTopic(deviceNo), JSON.stringify(message), { qos: 1 }, () => {});
  }

  private sendBuffered() {
    const { inFlight, firmware } = this;
    const { client } = this.uplink;
    if (!client || !this.subscribed || firmware.parameters.isTrying) return;
    for (const [key, parcel] of firmware.buffer) {
      if (inFlight.size >= EVENTS_IN_FLIGHT) break;
      if (inFlight.has(key)) continue;
      inFlight.add(key);
      client.publish(upTopic(parcel.deviceNo), JSON.stringify(parcel), { qos: 1 }, (error) => {
        inFlight.delete(key);
        if (error || this.uplink.client !== client) return;
        firmware.buffer.delete(key);
        this.sendBuffered();
      });
    }
  }
}
