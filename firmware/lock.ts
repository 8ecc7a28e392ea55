import type { Instruction, Status } from '../drivers/lock/messages.ts';
import { type TrustedKey, unseal } from '../drivers/lock/signing.ts';
import { Bolt } from './bolt.ts';
import { EventLog, type Happening } from './event-log.ts';
import { type LockType, MODELS } from './models.ts';
import { Sensors, type Surroundings } from './sensors.ts';

const VERSION = '1.0.0';
const DEFAULT_HEARTBEAT_S = 30;
/** A time-set that took longer than this to come back is too stale to set a clock by. */
const NONCE_LIFE_MS = 10_000;
const REMEMBERED_COMMANDS = 256;

export interface LockConfig {
  deviceNo: string;
  type: LockType;
  trustedKey: TrustedKey;
  /** What its clock shows at power-on, in Unix milliseconds. */
  clock: number;
  heartbeatS?: number;
  epoch?: number;
  /** The hardware's source of unguessable text. */
  random(): string;
}

/**
 * What runs inside a lock, as a state machine with no I/O and no timers. Its host lets time pass
 * with `advance`, feeds it inputs, and sends what `takeStatus` and `log` hold.
 */
export class LockFirmware {
  readonly log: EventLog;
  readonly bolt: Bolt;
  readonly sensors: Sensors;
  private readonly heartbeatS: number;
  private uptimeMs = 0;
  private boot: string;
  private clockAtBoot: number;
  private timeTrusted = false;
  private statusDueAt = 0;
  private nonce: { value: string; issuedAt: number } | undefined;
  /** Commands of this boot by id, with their deadlines. Those of another boot are refused anyway. */
  private readonly seenCommands = new Map<string, number>();

  constructor(private readonly config: LockConfig) {
    const model = MODELS[config.type];
    this.log = new EventLog(config.epoch);
    this.bolt = new Bolt(model, (happening, at) => this.record(happening, at));
    this.sensors = new Sensors(model, (alarm) => this.record(alarm));
    this.heartbeatS = config.heartbeatS ?? DEFAULT_HEARTBEAT_S;
    this.boot = config.random();
    this.clockAtBoot = config.clock;
  }

  /** What the lock's own clock shows. */
  get clock(): number {
    return this.clockAtBoot + this.uptimeMs;
  }

  /** How long until it next does something of its own accord. */
  get idleForMs(): number {
    return Math.max(0, Math.min(this.bolt.nextDeadline, this.statusDueAt) - this.uptimeMs);
  }

  advance(spanMs: number) {
    this.uptimeMs += spanMs;
    this.bolt.advance(this.uptimeMs);
    this.sensors.advance(spanMs);
  }

  /** Makes a status due now, as on connecting. */
  announce() {
    this.statusDueAt = this.uptimeMs;
  }

  /** The status, if one is due. Taking it starts the next heartbeat interval. */
  takeStatus(): Status | undefined {
    if (this.uptimeMs < this.statusDueAt) return undefined;
    this.statusDueAt = this.uptimeMs + this.heartbeatS * 1000;
    this.nonce = { value: this.config.random(), issuedAt: this.uptimeMs };
    return {
      type: 'status',
      ts: this.clock,
      lock: this.bolt.state,
      door: this.bolt.doorOpen ? 'open' : 'closed',
      ...this.sensors.read(),
      heartbeatS: this.heartbeatS,
      firmware: VERSION,
      epoch: this.log.epoch,
      firstSeq: this.log.firstSeq,
      lastSeq: this.log.lastSeq,
      boot: this.boot,
      uptimeMs: this.uptimeMs,
      nonce: this.nonce.value,
      timeTrusted: this.timeTrusted,
    };
  }

  /** A message from the down topic. The appliance retains nothing, so a retained one is not its. */
  receive(text: string, { retained = false } = {}) {
    const opened = retained ? undefined : unseal(text, this.config.trustedKey);
    if (!opened) return;
    const message = opened.trusted ? opened.instruction : opened.claimed;
    if (message.deviceNo !== this.config.deviceNo) return;

    if (!opened.trusted) {
      if (message.type === 'unlock')
        this.record({ type: 'refused', reason: opened.reason, commandId: message.id });
    } else if (message.type === 'unlock') this.obeyUnlock(message);
    else if (message.type === 'time') this.obeyTime(message);
    else if (message.epoch === this.log.epoch) {
      for (const [from, to] of message.ranges) this.log.sendAgain(from, to);
    }
  }

  /** The key reader or the radio has accepted someone at the door. */
  admit(method: 'key' | 'bluetooth', keyNo?: string) {
    this.release({ type: 'unlocked', method, keyNo });
  }

  senseDoor(open: boolean) {
    this.bolt.senseDoor(open, this.uptimeMs);
  }

  senseSurroundings(change: Partial<Surroundings>) {
    Object.assign(this.sensors.surroundings, change);
    this.sensors.advance(0);
    this.announce();
  }

  /** What a worn clock battery or a drifting crystal does. */
  shiftClock(byMs: number) {
    this.clockAtBoot += byMs;
  }

  /** A reset. The event log, the counters and the clock survive it; commands and nonces do not. */
  restart() {
    this.clockAtBoot = this.clock;
    this.uptimeMs = 0;
    this.boot = this.config.random();
    this.timeTrusted = false;
    this.nonce = undefined;
    this.seenCommands.clear();
    this.bolt.restart();
    this.announce();
  }

  private obeyUnlock({
    id,
    boot,
    notAfterUptimeMs = -1,
  }: Extract<Instruction, { type: 'unlock' }>) {
    for (const [seenId, deadline] of this.seenCommands) {
      if (deadline < this.uptimeMs) this.seenCommands.delete(seenId);
    }
    if (this.seenCommands.has(id)) return;

    // Uptime decides and `expiresAt` is not consulted, since the clock may be wrong.
    const refuse = (reason: string) => this.record({ type: 'refused', reason, commandId: id });
    if (boot !== this.boot) return refuse('restarted');
    if (this.uptimeMs > notAfterUptimeMs) return refuse('expired');
    // With no room to remember it, it could not be kept from acting later, so it gets no answer.
    if (this.seenCommands.size >= REMEMBERED_COMMANDS) return;
    this.seenCommands.set(id, notAfterUptimeMs);
    this.release({ type: 'unlocked', method: 'remote', commandId: id });
  }

  private obeyTime({ nonce, now }: Extract<Instruction, { type: 'time' }>) {
    if (nonce !== this.nonce?.value || this.uptimeMs - this.nonce.issuedAt > NONCE_LIFE_MS) return;
    this.nonce = undefined;
    this.clockAtBoot = now - this.uptimeMs;
    this.timeTrusted = true;
    this.announce();
  }

  private release(unlock: Extract<Happening, { type: 'unlocked' }>) {
    if (this.sensors.canMoveBolt) this.bolt.release(unlock, this.uptimeMs);
    else this.record({ type: 'refused', reason: 'no-power', commandId: unlock.commandId });
  }

  private record(happening: Happening, uptimeMs = this.uptimeMs) {
    this.log.append(happening, { ts: this.clockAtBoot + uptimeMs, boot: this.boot, uptimeMs });
  }
}
