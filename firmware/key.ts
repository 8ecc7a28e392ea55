import { type Carried, type Exchanged, MAX_CARRIED } from '../drivers/lock/carrying.ts';
import { type Holder, holderOf, type Presentation } from '../drivers/lock/holder.ts';
import { type Instruction, instruction, type Pass } from '../drivers/lock/instructions.ts';
import { MAX_PASSES_SHOWN, type Verdict } from './guard.ts';
import type { LockFirmware } from './lock.ts';

/** When it is full it takes no more, and the locks keep theirs for the next carrier. */
const KEY_CAPACITY = 10_000;

/** What a key's contacts, or a phone's radio, reach of a lock. */
export type LockPort = Pick<
  LockFirmware,
  'deviceNo' | 'clock' | 'receive' | 'challenge' | 'present' | 'handOver'
>;

/** What it hands to its dock, or to the phone that relays for it. */
export interface Handover {
  carried: Carried[];
  more: boolean;
}

interface Letter<Message extends Instruction = Instruction> {
  text: string;
  message: Message;
}

/** It need not check what it carries, since the lock does. */
const read = (text: string): Letter => ({ text, message: instruction.parse(JSON.parse(text)) });

/** What runs inside an electronic key. A phone app does the same over Bluetooth, with no number. */
export class KeyFirmware {
  readonly holder: Holder;
  passes: Letter<Pass>[] = [];
  /** Of new signing keys, in order. A lock needs these before it can read anything else. */
  private readonly announcements = new Set<string>();
  private forEveryLock: string[] = [];
  private readonly forOneLock = new Map<
    string,
    Letter<Extract<Instruction, { deviceNo: string }>>
  >();
  /** By their MAC, so that a second visit does not double them. */
  private readonly events = new Map<string, Carried>();
  private readonly statuses = new Map<string, Carried>();

  constructor(
    secret: string,
    readonly keyNo?: string,
  ) {
    this.holder = holderOf(secret);
  }

  get carrying(): number {
    return this.events.size + this.statuses.size;
  }

  /** Gives the lock its mail and asks it to open. Its host calls `collect` once the bolt has moved. */
  open(lock: LockPort): Verdict {
    this.deliver(lock);
    return lock.present(this.presentationFor(lock, lock.challenge()));
  }

  /** Gives the lock its mail and takes its records. */
  touch(lock: LockPort) {
    this.deliver(lock);
    this.collect(lock);
  }

  presentationFor({ deviceNo, clock }: LockPort, challenge: string): Presentation {
    const isDue = ({ message: { notBefore, notAfter, windows } }: Letter<Pass>) =>
      Number(
        (windows ?? [[notBefore, notAfter]]).some(([from, to]) => from <= clock && clock < to),
      );
    const passes = this.passes
      .filter(({ message }) => message.locks.includes(deviceNo))
      .sort((a, b) => isDue(b) - isDue(a))
      .slice(0, MAX_PASSES_SHOWN);
    return {
      method: this.keyNo ? 'key' : 'bluetooth',
      keyNo: this.keyNo,
      passes: passes.map(({ text }) => text),
      proof: this.holder.prove(deviceNo, challenge),
    };
  }

  /** Statuses go first, so that a lock that asks for the time is answered at once. */
  handOver(): Handover {
    const all = [...this.statuses.values(), ...this.events.values()];
    return { carried: all.slice(0, MAX_CARRIED), more: all.length > MAX_CARRIED };
  }

  /** For a phone at the door: the lock is given the time before its events are dated by it. */
  handOverStatuses(): Handover {
    return { carried: [...this.statuses.values()].slice(-MAX_CARRIED), more: true };
  }

  /** Only the appliance's answer lets it forget what it handed over. */
  takeAnswer({ carried }: Handover, { passes, mail }: Exchanged) {
    for (const { deviceNo, mac } of carried) {
      this.events.delete(mac);
      if (this.statuses.get(deviceNo)?.mac === mac) this.statuses.delete(deviceNo);
    }
    const general: string[] = [];
    for (const { text, message } of mail.map(read)) {
      if ('deviceNo' in message)
        this.forOneLock.set(`${message.deviceNo} ${message.type}`, { text, message });
      else if (message.type === 'key') this.announcements.add(text);
      else general.push(text);
    }
    if (passes || general.length > 0) this.forEveryLock = general;
    if (!passes) return;
    this.passes = passes
      .map(read)
      .flatMap(({ text, message }) => (message.type === 'pass' ? [{ text, message }] : []));
  }

  private deliver(lock: LockPort) {
    for (const text of this.announcements) lock.receive(text);
    // Then its own: a time-set must come before the list, which it may make the lock want again.
    for (const [key, { text, message }] of this.forOneLock) {
      if (message.deviceNo !== lock.deviceNo) continue;
      lock.receive(text);
      this.forOneLock.delete(key);
    }
    for (const text of this.forEveryLock) lock.receive(text);
  }

  collect(lock: LockPort) {
    const { events, status } = lock.handOver();
    if (status) this.statuses.set(lock.deviceNo, status);
    for (const event of events)
      if (this.events.size < KEY_CAPACITY) this.events.set(event.mac, event);
  }
}
