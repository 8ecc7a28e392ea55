import { type Carried, eventKeyOf, wrap } from '../drivers/lock/carrying.ts';
import { decide } from '../drivers/lock/decision.ts';
import type { Presentation } from '../drivers/lock/holder.ts';
import type { Address, Instruction, InstructionOf } from '../drivers/lock/instructions.ts';
import type { LiveMessage, Status } from '../drivers/lock/messages.ts';
import type { TrustedKey } from '../drivers/lock/signing.ts';
import { readChunk } from '../drivers/lock/updating.ts';
import { Bolt, refusalOf, type Unlock } from './bolt.ts';
import { Channels } from './channels.ts';
import { Commands } from './commands.ts';
import { EventLog, type Happening } from './event-log.ts';
import { Guard, type Verdict } from './guard.ts';
import { Keyring } from './keyring.ts';
import { DEFAULT_HEARTBEAT_S, type LockType, MODELS } from './models.ts';
import { type LoadedParameters, Parameters } from './parameters.ts';
import { Sensors, type Surroundings } from './sensors.ts';
import { Timekeeper } from './timekeeper.ts';
import { type Board, boardOf, LEAST_BATTERY, Updater } from './updater.ts';

/** How long a lock that sleeps stays awake after the last thing that happened. */
export const AWAKE_MS = 60_000;

export interface LockConfig {
  deviceNo: string;
  type: LockType;
  secret: string;
  trustedKey: TrustedKey;
  /** What its clock shows at power-on, in Unix milliseconds. */
  clock: number;
  /** Where it calls the appliance, if it has a connection of its own. */
  centre?: Address;
  heartbeatS?: number;
  /** Set for a lock that saves its battery by sleeping this long between its calls. */
  sleepS?: number;
  epoch?: number;
  parameters?: LoadedParameters;
  board?: Partial<Board>;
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
  readonly keys: Keyring;
  readonly guard: Guard;
  readonly time: Timekeeper;
  readonly parameters: Parameters;
  readonly updater: Updater;
  asleep = false;
  private readonly channels = new Channels();
  private readonly eventKey: Buffer;
  private commands: Commands;
  private uptimeMs = 0;
  private statusDueAt = 0;
  private awakeUntil = AWAKE_MS;

  constructor(private readonly config: LockConfig) {
    const model = MODELS[config.type];
    this.log = new EventLog(config.epoch);
    this.bolt = new Bolt(model, (happening, at) => this.record(happening, at));
    this.parameters = new Parameters(config.centre, config.parameters);
    this.sensors = new Sensors(model, this.parameters, (alarm) => this.record(alarm));
    this.keys = new Keyring(config.trustedKey);
    this.guard = new Guard(config.deviceNo, this.keys);
    this.time = new Timekeeper(config.clock);
    this.eventKey = eventKeyOf(config.secret);
    this.commands = new Commands(config.random());
    this.updater = new Updater(boardOf(config.type, config.board), {
      hindrance: () => this.hindranceToRestart(),
      reset: () => this.reset(false),
    });
  }

  get deviceNo(): string {
    return this.config.deviceNo;
  }

  /** What the lock's own clock shows. */
  get clock(): number {
    return this.time.at(this.uptimeMs);
  }

  /** How long until it next does something of its own accord. */
  get idleForMs(): number {
    const own = Math.min(this.bolt.nextDeadline, this.statusDueAt) - this.uptimeMs;
    const parts = [this.sensors, this.parameters, this.updater].map((part) => part.idleForMs);
    return Math.max(0, Math.min(own, ...parts));
  }

  advance(spanMs: number) {
    this.uptimeMs += spanMs;
    this.bolt.advance(this.uptimeMs);
    this.sensors.advance(spanMs);
    this.parameters.advance(spanMs);
    this.updater.advance(spanMs);
    if (this.asleep && this.uptimeMs >= this.statusDueAt) this.wake();
  }

  /** Makes a status due now, as on connecting. */
  announce() {
    this.statusDueAt = this.uptimeMs;
  }

  /** The button on its face, and whatever else happens to it. */
  wake() {
    this.awakeUntil = this.uptimeMs + AWAKE_MS;
    if (this.asleep) this.announce();
    this.asleep = false;
  }

  /** The status, if one is due. Taking it starts the next heartbeat interval, or its sleep. */
  takeStatus(): Status | undefined {
    if (this.uptimeMs < this.statusDueAt && !this.updater.hasNews) return undefined;
    const { heartbeatS = DEFAULT_HEARTBEAT_S } = this.parameters.values ?? this.config;
    const isIdle = this.uptimeMs >= this.awakeUntil && this.bolt.state === 'locked';
    const sleepS =
      isIdle && !this.bolt.doorOpen && !this.updater.isOnTrial ? this.config.sleepS : undefined;
    this.asleep = sleepS !== undefined;
    this.statusDueAt = this.uptimeMs + (sleepS ?? heartbeatS) * 1000;
    if (this.time.trusted) this.guard.noteTime(this.clock);
    const readings = this.sensors.read();
    return {
      type: 'status',
      ts: this.clock,
      lock: this.bolt.state,
      door: this.bolt.doorOpen ? 'open' : 'closed',
      ...readings,
      ...(readings.di && this.channels.read(readings.di, readings.do ?? [])),
      ...this.parameters.report(),
      heartbeatS,
      sleepS,
      firmware: this.updater.version,
      kid: this.keys.kid,
      update: this.updater.report(),
      epoch: this.log.epoch,
      firstSeq: this.log.firstSeq,
      lastSeq: this.log.lastSeq,
      boot: this.commands.boot,
      uptimeMs: this.uptimeMs,
      nonce: this.time.ask(this.config.random(), this.uptimeMs),
      timeTrusted: this.time.trusted,
      blocklist: this.guard.listVersion,
      lockdown: this.guard.lockdown.active,
      lockdownOrder: this.guard.lockdown.order,
    };
  }

  /** One of its messages, made fit for a key, phone or gateway to carry. */
  wrap(message: LiveMessage): Carried {
    return wrap(this.eventKey, this.deviceNo, message);
  }

  /** Its pending events and its status, for a carrier. It keeps the events until their receipt comes. */
  handOver(): { events: Carried[]; status: Carried | undefined } {
    this.wake();
    this.announce();
    const status = this.takeStatus();
    // A carrier's copy is no heartbeat.
    this.announce();
    const events = [...this.log.pending()].map((event) => this.wrap(event));
    return { events, status: status && this.wrap(status) };
  }

  /** A message from the down topic or a carrier. The appliance retains nothing, so a retained one is not its. */
  receive(text: string, { retained, via }: { retained?: boolean; via?: Address } = {}) {
    if (retained || !this.updater.isOnAir) return;
    const chunk = readChunk(text);
    if (chunk) {
      this.wake();
      return this.updater.takeChunk(chunk);
    }
    const opened = this.keys.open(text);
    if (!opened) return;
    const message = opened.trusted ? opened.instruction : opened.claimed;
    if ('deviceNo' in message && message.deviceNo !== this.deviceNo) return;
    if (opened.trusted) this.obey(message, via);
    else if (message.type === 'unlock')
      this.record({ type: 'refused', reason: opened.reason, commandId: message.id });
  }

  /** What a key or a phone must sign. It is good for one presentation. */
  challenge(): string {
    this.wake();
    return this.guard.issueChallenge(this.config.random(), this.uptimeMs);
  }

  present(shown: Presentation): Verdict {
    const now = this.time.trusted ? this.clock : undefined;
    const verdict = this.guard.judge(shown, now, this.uptimeMs);
    const { pass } = verdict;
    // What a stranger claims to be must not make the event unreadable.
    const keyNo = pass ? pass.keyNo : shown.keyNo?.slice(0, 64) || undefined;
    const unlock = {
      type: 'unlocked',
      method: shown.method,
      keyNo,
      passId: pass?.id,
      user: pass?.user,
    } as const;
    const reason = verdict.allowed ? this.release(unlock) : this.refuse(unlock, verdict.reason);
    return reason ? { allowed: false, reason, pass } : verdict;
  }

  /** The inside handle or the emergency cylinder. Both draw the bolt by hand, so nothing stops them. */
  drawByHand(method: 'exit' | 'mechanical') {
    this.bolt.drawByHand({ type: 'unlocked', method }, this.uptimeMs);
  }

  senseDoor(open: boolean) {
    this.bolt.senseDoor(open, this.uptimeMs);
    this.sensors.senseDoor(open);
  }

  senseSurroundings(change: Partial<Surroundings>) {
    Object.assign(this.sensors.surroundings, change);
    this.sensors.advance(0);
    if (!this.asleep) this.announce();
  }

  /** What a drifting crystal does. */
  shiftClock(byMs: number) {
    this.time.shift(byMs);
  }

  /** A reset. What is in flash survives it; commands, nonces and challenges do not. */
  restart({ clockLost = false } = {}) {
    this.updater.interrupt();
    this.reset(clockLost);
  }

  private reset(clockLost: boolean) {
    this.time.restart(this.uptimeMs, clockLost);
    this.uptimeMs = 0;
    this.commands = new Commands(this.config.random());
    this.guard.restart();
    this.bolt.restart();
    this.parameters.restart();
    this.wake();
    this.announce();
  }

  private hindranceToRestart() {
    if (this.bolt.doorOpen || this.bolt.isDrawing || this.bolt.state === 'unlocked')
      return 'door-open';
    return Math.round(this.sensors.battery) < LEAST_BATTERY ? 'low-battery' : undefined;
  }

  private obey(message: Instruction, via?: Address) {
    switch (message.type) {
      case 'unlock':
        return this.obeyUnlock(message);
      case 'clock':
        return this.time.takeCarried(message.now, this.uptimeMs);
      case 'resend':
      case 'receipt':
        for (const [from, to] of message.epoch === this.log.epoch ? message.ranges : []) {
          if (message.type === 'resend') this.log.sendAgain(from, to);
          else this.log.acknowledge(from, to);
        }
        return;
      case 'pass':
        return;
      case 'update':
        this.wake();
        return this.updater.takeOffer(message);
      case 'update-step':
        return this.updater.takeStep(message.order, message.step);
      case 'time':
        if (!this.time.takeAnswer(message.nonce, message.now, this.uptimeMs)) return;
        this.guard.noteTime(this.clock);
        break;
      case 'key':
        this.keys.follow(message);
        break;
      case 'blocklist':
        this.guard.merge(message);
        break;
      case 'lockdown':
        this.guard.obeyLockdown(message);
        break;
      case 'parameters':
        this.parameters.take(message, via);
        this.sensors.advance(0);
        // Long enough to try a new address, and to come back.
        this.wake();
        break;
      case 'io':
        this.channels.configure(message);
    }
    // Its next status is its confirmation.
    this.announce();
  }

  private obeyUnlock(command: InstructionOf<'unlock'>) {
    const { id: commandId, method = 'remote', override } = command;
    const unlock = { type: 'unlocked', method, commandId } as const;
    const admission = this.commands.admit(command, this.uptimeMs);
    if (admission === 'ignore') return;
    // The appliance has judged the person, so to the lock every command is a remote one.
    const { allowed, reason } = decide({
      method: 'remote',
      at: undefined,
      lockdown: !this.guard.lockdown.active ? 'none' : override ? 'overridden' : 'binding',
      bar: admission === 'obey' ? undefined : admission,
      grants: [],
    });
    if (allowed) this.release(unlock);
    else this.refuse(unlock, reason);
  }

  /** Returns the reason if it cannot. */
  private release(unlock: Unlock): string | undefined {
    if (!this.updater.isUp) return this.refuse(unlock, 'busy');
    if (!this.sensors.canMoveBolt) return this.refuse(unlock, 'no-power');
    if (!this.log.hasRoomForVisit) return this.refuse(unlock, 'log-full');
    this.bolt.release(unlock, this.uptimeMs);
    return undefined;
  }

  private refuse(unlock: Unlock, reason: string): string {
    this.record(refusalOf(unlock, reason));
    return reason;
  }

  private record(happening: Happening, uptimeMs = this.uptimeMs) {
    this.wake();
    this.log.append(happening, { ts: this.time.at(uptimeMs), boot: this.commands.boot, uptimeMs });
  }
}
