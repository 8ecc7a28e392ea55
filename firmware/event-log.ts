import type { LockEvent } from '../drivers/lock/messages.ts';

export const LOG_CAPACITY = 4096;
/** How many events a lock sends before it waits for an acknowledgement. */
export const EVENTS_IN_FLIGHT = 16;

type Without<T, Keys extends string> = T extends unknown ? Omit<T, Keys> : never;

/** An event before it is given its number and its time. */
export type Happening = Without<LockEvent, 'epoch' | 'seq' | 'ts' | 'boot' | 'uptimeMs'>;

export interface Stamp {
  ts: number;
  boot: string;
  uptimeMs: number;
}

/**
 * The lock's numbered events, as kept in flash: it survives disconnection and restart. Events stay
 * after they are acknowledged, so that they can be asked for again; when it is full, the oldest goes.
 */
export class EventLog {
  lastSeq = 0;
  private readonly events: LockEvent[] = [];
  private readonly unacknowledged = new Set<number>();

  constructor(readonly epoch = 1) {}

  /** The oldest event that is held; one past `lastSeq` when there is none. */
  get firstSeq(): number {
    return this.lastSeq - this.events.length + 1;
  }

  get backlog(): number {
    return this.unacknowledged.size;
  }

  append(happening: Happening, stamp: Stamp) {
    if (this.events.length === LOG_CAPACITY) {
      this.unacknowledged.delete(this.firstSeq);
      this.events.shift();
    }
    this.events.push({ ...happening, epoch: this.epoch, seq: ++this.lastSeq, ...stamp });
    this.unacknowledged.add(this.lastSeq);
  }

  /** What still has to reach the appliance. */
  *pending(): Iterable<LockEvent> {
    for (const seq of this.unacknowledged) {
      const event = this.events[seq - this.firstSeq];
      if (event) yield event;
    }
  }

  acknowledge(seq: number) {
    this.unacknowledged.delete(seq);
  }

  sendAgain(from: number, to: number) {
    for (let seq = Math.max(from, this.firstSeq); seq <= Math.min(to, this.lastSeq); seq++) {
      this.unacknowledged.add(seq);
    }
  }
}
