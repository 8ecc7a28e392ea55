import type { MqttClient } from 'mqtt';
import type { Clock } from '../drivers/clock.ts';
import { downTopic, upTopic } from '../drivers/lock/topics.ts';
import { EVENTS_IN_FLIGHT } from '../firmware/event-log.ts';
import { LockHost, type LockHostOptions } from './lock-host.ts';
import { Uplink, type UplinkOptions } from './uplink.ts';

export type SimulatedLockOptions = LockHostOptions & UplinkOptions;

/** A lock with an MQTT connection of its own. */
export class SimulatedLock extends LockHost {
  readonly uplink: Uplink;
  private subscribed = false;
  /** It has hung up in order to sleep, and calls again when it wakes. */
  private dozing = false;
  private inFlight = new Set<number>();

  constructor(options: SimulatedLockOptions, clock: Clock) {
    super({ ...options, centre: { host: options.host, port: options.port } }, clock);
    this.uplink = new Uplink(options, clock, {
      greet: (client) => this.greet(client),
      hear: (_topic, text, retained, via) =>
        this.act((firmware) => firmware.receive(text, { retained, via })),
      fail: () => this.act(({ parameters }) => parameters.connectionFailed()),
      lose: () => {
        this.subscribed = false;
        this.dozing = false;
        this.inFlight = new Set();
      },
    });
    this.watch(() => this.send());
  }

  get isConnected(): boolean {
    return this.subscribed;
  }

  /** Nothing of its is on the way to the appliance. */
  get isSettled(): boolean {
    return !this.uplink.client || (this.subscribed && this.uplink.isDrained);
  }

  /** Resolves once the appliance has acknowledged the first status. It reconnects by itself after a cut. */
  connect(): Promise<void> {
    return this.uplink.connect();
  }

  /** Cuts the link. The lock goes on working, and keeps its events until it connects again. */
  disconnect() {
    this.uplink.disconnect();
  }

  /** Resets the processor, which also drops the link. */
  restart(): Promise<void> {
    this.disconnect();
    this.act((firmware) => firmware.restart());
    return this.connect();
  }

  override stop() {
    this.disconnect();
    super.stop();
  }

  private async greet(client: MqttClient) {
    const { deviceNo } = this.firmware;
    await client.subscribeAsync(downTopic(deviceNo), { qos: 1 });
    if (this.uplink.client !== client) return;
    await this.act((firmware) => {
      firmware.wake();
      firmware.announce();
      this.subscribed = true;
      return client.publishAsync(upTopic(deviceNo), JSON.stringify(firmware.takeStatus()), {
        qos: 1,
      });
    });
  }

  private send() {
    this.uplink.keepOnAir(this.firmware.updater.isOnAir);
    this.uplink.follow(this.firmware.parameters.centre);
    const { inFlight, firmware, uplink } = this;
    const { client } = uplink;
    if (this.dozing && !firmware.asleep) this.connect().catch(() => {});
    if (!client || !this.subscribed) return;
    const topic = upTopic(firmware.deviceNo);
    for (const event of firmware.log.pending()) {
      if (inFlight.size >= EVENTS_IN_FLIGHT || firmware.parameters.isTrying) break;
      if (inFlight.has(event.seq)) continue;
      inFlight.add(event.seq);
      client.publish(topic, JSON.stringify(event), { qos: 1 }, (error) => {
        inFlight.delete(event.seq);
        if (!error && uplink.client === client) this.act(({ log }) => log.acknowledge(event.seq));
      });
    }
    const request = firmware.updater.takeRequest();
    if (request) client.publish(topic, JSON.stringify(request));
    const status = firmware.takeStatus();
    if (!status) return;
    client.publish(topic, JSON.stringify(status), { qos: 1 }, () => {
      if (!status.sleepS || !firmware.asleep || uplink.client !== client) return;
      this.disconnect();
      this.dozing = true;
    });
  }
}
