import type { Carried } from '../drivers/lock/carrying.ts';
import type { Address } from '../drivers/lock/instructions.ts';
import type { GatewayStatus } from '../drivers/lock/messages.ts';
import type { TrustedKey } from '../drivers/lock/signing.ts';
import { readChunk } from '../drivers/lock/updating.ts';
import { Channels } from './channels.ts';
import { Keyring } from './keyring.ts';
import type { LockFirmware } from './lock.ts';
import { DEFAULT_HEARTBEAT_S, GATEWAY_MODEL, MODELS } from './models.ts';
import { type LoadedParameters, Parameters } from './parameters.ts';
import { Sensors, type Surroundings } from './sensors.ts';
import { type Board, boardOf, LEAST_BATTERY, Updater } from './updater.ts';

/** When it is full it takes no more, and its locks keep theirs. */
const GATEWAY_CAPACITY = 32_768;

export interface GatewayConfig {
  deviceNo: string;
  trustedKey: TrustedKey;
  /** What its clock shows at power-on, in Unix milliseconds. */
  clock: number;
  /** Where it calls the appliance. */
  centre?: Address;
  parameters?: LoadedParameters;
  board?: Partial<Board>;
}

/** What runs inside a cabinet gateway: it buffers its locks' events, and has DI/DO of its own. */
export class GatewayFirmware {
  /** The locks' events that the appliance has not acknowledged, as kept in flash. */
  readonly buffer = new Map<string, Carried>();
  readonly parameters: Parameters;
  readonly updater: Updater;
  private readonly keys: Keyring;
  private readonly sensors: Sensors;
  private readonly channels = new Channels();
  /** By lock, the events that it has taken and the lock still holds for want of a receipt. */
  private readonly taken = new Map<string, Set<number>>();
  private uptimeMs = 0;
  private statusDueAt = 0;

  constructor(private readonly config: GatewayConfig) {
    this.keys = new Keyring(config.trustedKey);
    this.parameters = new Parameters(config.centre, config.parameters);
    this.sensors = new Sensors(MODELS.A1865, this.parameters, () => this.announce());
    this.updater = new Updater(boardOf(GATEWAY_MODEL, config.board), {
      hindrance: () =>
        Math.round(this.sensors.battery) < LEAST_BATTERY ? 'low-battery' : undefined,
      reset: () => this.parameters.restart(),
    });
  }

  get idleForMs(): number {
    const own = this.statusDueAt - this.uptimeMs;
    const parts = [this.sensors, this.parameters, this.updater].map((part) => part.idleForMs);
    return Math.max(0, Math.min(own, ...parts));
  }

  advance(spanMs: number) {
    this.uptimeMs += spanMs;
    this.sensors.advance(spanMs);
    this.parameters.advance(spanMs);
    this.updater.advance(spanMs);
  }

  announce() {
    this.statusDueAt = this.uptimeMs;
  }

  /** A receipt may have been lost with the last connection, so it takes again what the locks still hold. */
  connected() {
    this.taken.clear();
    this.announce();
  }

  senseSurroundings(change: Partial<Surroundings>) {
    Object.assign(this.sensors.surroundings, change);
    this.sensors.advance(0);
    this.announce();
  }

  collect(lock: Pick<LockFirmware, 'deviceNo' | 'log' | 'wrap'>) {
    const before = this.taken.get(lock.deviceNo);
    const held = new Set<number>();
    for (const event of lock.log.pending()) {
      if (!before?.has(event.seq)) {
        if (this.buffer.size >= GATEWAY_CAPACITY) continue;
        this.buffer.set(`${lock.deviceNo} ${event.epoch} ${event.seq}`, lock.wrap(event));
      }
      held.add(event.seq);
    }
    this.taken.set(lock.deviceNo, held);
  }

  takeStatus(): GatewayStatus | undefined {
    if (this.uptimeMs < this.statusDueAt && !this.updater.hasNews) return undefined;
    const heartbeatS = this.parameters.values?.heartbeatS ?? DEFAULT_HEARTBEAT_S;
    this.statusDueAt = this.uptimeMs + heartbeatS * 1000;
    const { power, dualPower, builtInPower, battery, di, do: outputs } = this.sensors.read();
    return {
      type: 'status',
      ts: this.config.clock + this.uptimeMs,
      power,
      dualPower,
      builtInPower,
      battery,
      ...this.channels.read(di ?? [], outputs ?? []),
      ...this.parameters.report(),
      alarms: this.sensors.activeAlarms,
      heartbeatS,
      firmware: this.updater.version,
      kid: this.keys.kid,
      update: this.updater.report(),
      buffered: this.buffer.size,
    };
  }

  /** A message from its own down topic. */
  receive(text: string, via?: Address) {
    const chunk = readChunk(text);
    if (chunk) return this.updater.takeChunk(chunk);
    const opened = this.keys.open(text);
    const message = opened?.trusted ? opened.instruction : undefined;
    if (message?.type === 'key') {
      this.keys.follow(message);
      return this.announce();
    }
    if (!message || !('deviceNo' in message) || message.deviceNo !== this.config.deviceNo) return;
    if (message.type === 'update') return this.updater.takeOffer(message);
    if (message.type === 'update-step') return this.updater.takeStep(message.order, message.step);
    if (message.type === 'io') this.channels.configure(message);
    else if (message.type === 'parameters') this.parameters.take(message, via);
    else return;
    this.sensors.advance(0);
    this.announce();
  }
}
