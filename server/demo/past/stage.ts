import { setImmediate } from 'node:timers/promises';
import type { LockFirmware } from '../../../firmware/lock.ts';
import type { Fleet } from '../../../simulator/fleet.ts';
import { SimulatedLock } from '../../../simulator/simulated-lock.ts';
import type { Appliance } from '../../appliance.ts';
import { LATE_MS } from '../../contract/access.ts';
import type { Waker } from '../../system/waker.ts';
import type { Acting } from '../acting.ts';
import { DAY_MS, HOUR_MS, MINUTE_MS, midnightOf } from '../calendar.ts';
import { Chance } from '../chance.ts';
import type { ReplayClock } from '../clock.ts';
import type { Crew } from '../crew.ts';
import type { Door } from '../doors.ts';

const SEED = 0x5173_7a2d;
/** Messages of this span share a commit. With a visit's own seconds added, none is yet late. */
const SHARED_MS = LATE_MS * 0.75;
/** In real time. It only keeps a fault from looking like a slow start. */
const PATIENCE_MS = 60_000;

export interface Cast {
  appliance: Appliance;
  clock: ReplayClock;
  fleet: Fleet;
  doors: Door[];
  crew: Crew;
  supervisor: Acting;
  operator: Acting;
}

/** Plays what is planned in order of time, on a clock that skips the waits. */
export class Stage {
  readonly chance = new Chance(SEED);
  /** What is planned for later than this does not happen. */
  readonly end = Date.now() - 2 * MINUTE_MS;
  /** The next is last. */
  private readonly agenda: { at: number; happen(): unknown }[] = [];
  private settledAt = 0;
  private listVersion = 0;

  constructor(readonly cast: Cast) {}

  get now(): number {
    return this.cast.clock.now();
  }

  /** That hour of that day in China, where day 0 is today. */
  on(daysAgo: number, hour: number): number {
    return midnightOf(this.end) - daysAgo * DAY_MS + hour * HOUR_MS;
  }

  hoursAgo(hours: number): number {
    return this.end - hours * HOUR_MS;
  }

  plan(at: number, happen: () => unknown) {
    if (at > this.end) return;
    const place = this.agenda.findLastIndex((planned) => planned.at > at) + 1;
    this.agenda.splice(place, 0, { at, happen });
  }

  /** Only if it is still ahead: the past begins in the middle of a day. */
  planAhead(at: number, happen: () => unknown) {
    if (at > this.now) this.plan(at, happen);
  }

  after(minutes: number, happen: () => unknown) {
    this.plan(this.now + minutes * MINUTE_MS, happen);
  }

  async play() {
    for (let next = this.agenda.pop(); next; next = this.agenda.pop()) {
      const at = Math.max(next.at, this.now);
      if (at - this.settledAt > SHARED_MS) {
        await this.settle();
        this.settledAt = at;
      }
      this.cast.clock.skipTo(at);
      await next.happen();
    }
    await this.settle();
  }

  /** For the seconds within one happening. */
  pass(seconds: number) {
    this.cast.clock.skipTo(this.now + seconds * 1000);
  }

  /** A heartbeat that was under way during a skip would look like a wrong clock, so it is left unsent. */
  quietly<Result>({ lock }: Door, action?: (firmware: LockFirmware) => Result) {
    return lock.act((firmware) => {
      const result = action?.(firmware);
      firmware.takeStatus();
      return result;
    });
  }

  /** Resolves once the appliance has stored the lock's status, and whatever came of `action`. */
  report({ lock }: Door, action?: (firmware: LockFirmware) => void) {
    lock.act((firmware) => {
      action?.(firmware);
      firmware.announce();
    });
    return this.settle();
  }

  /** Resolves once nothing is under way between the appliance and the locks. */
  async settle() {
    const { fleet, doors, appliance } = this.cast;
    const { version } = appliance.devices.orders.blocklist;
    const lacksList = ({ lock }: Door) =>
      lock instanceof SimulatedLock &&
      lock.isConnected &&
      lock.firmware.guard.listVersion < version;
    if (version !== this.listVersion) await this.until(() => !doors.some(lacksList));
    this.listVersion = version;
    await this.until(() => fleet.isSettled);
  }

  async until(holds: () => unknown) {
    const givesUpAt = performance.now() + PATIENCE_MS;
    while (!(await holds())) {
      if (performance.now() > givesUpAt) throw new Error(`the demo’s past is stuck at ${holds}`);
      await setImmediate();
    }
  }

  /** Its timer is held, so this is how a deadline is met. */
  async wake(waker: Waker) {
    await this.settle();
    waker.by(-Infinity);
    await waker.settled();
  }

  /** The first door of the site whose name has this in it. */
  doorAt(siteName: string): Door {
    return this.door(({ site }) => site.name.includes(siteName));
  }

  /** Throws if there is none. */
  door(wanted: string | ((door: Door) => unknown)): Door {
    const door = this.cast.doors.find(
      typeof wanted === 'string' ? ({ deviceNo }) => deviceNo === wanted : wanted,
    );
    if (!door) throw new Error(`the demo has no lock ${wanted}`);
    return door;
  }
}
