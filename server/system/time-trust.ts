import type { Clock } from '../../drivers/clock.ts';
import type { Signals } from '../db/signals.ts';
import type { Tx } from '../db/write-queue.ts';
import { readSetting, writeSetting } from './settings.ts';

/** No clock that shows an earlier time has been set. */
export const EARLIEST_CREDIBLE = Date.UTC(2020, 0);

/** A smaller step is a correction. */
const TOLERANCE_MS = 3_600_000;
const LONGEST_OFF_MS = 180 * 86_400_000;
/** A box with no clock battery starts at the time when it stopped, and is set by NTP soon after. */
const SETTLING_MS = 15 * 60_000;

export type Doubt = 'unset' | 'behind' | 'ahead' | 'jumped';

interface Known {
  /** The latest time that was believed. */
  at: number;
  /** A restart does not make good a jump. */
  jumped?: true;
}

/** Whether the wall clock can be believed: by the monotonic one, and at a start by the last time that was. */
export class TimeTrust {
  /** The wall time less the monotonic time, when it was last believed. */
  private offset: number | undefined;
  private readonly startedAt: number;

  private constructor(
    private readonly clock: Clock,
    private readonly signals: Signals,
    private known: Known | undefined,
    private readonly isWatched: boolean,
  ) {
    this.startedAt = clock.elapsed();
    signals.on('clock-confirmed', (detail) => detail && this.believe());
    this.doubt();
  }

  static async open({ db }: Tx, clock: Clock, signals: Signals, isWatched: boolean) {
    const known = JSON.parse((await readSetting(db, 'clock')) ?? 'null') ?? undefined;
    return new TimeTrust(clock, signals, known, isWatched);
  }

  /** What the time would be had the clock not jumped, or the last that was believed. */
  get expected(): number | undefined {
    return this.offset === undefined ? this.known?.at : this.offset + this.clock.elapsed();
  }

  doubt(): Doubt | undefined {
    const [now, elapsed] = [this.clock.now(), this.clock.elapsed()];
    if (now < EARLIEST_CREDIBLE) return 'unset';
    if (!this.isWatched) return undefined;
    const leadMs = now - (this.expected ?? now);
    const isStarting = this.offset === undefined || elapsed - this.startedAt < SETTLING_MS;
    const mayLeadMs = isStarting && !this.known?.jumped ? LONGEST_OFF_MS : TOLERANCE_MS;
    if (leadMs >= -TOLERANCE_MS && leadMs <= mayLeadMs) return void this.believe();
    if (this.offset !== undefined || this.known?.jumped) return 'jumped';
    return leadMs < 0 ? 'behind' : 'ahead';
  }

  /** For the next start. */
  async note(tx: Tx) {
    const doubt = this.doubt();
    const at = this.expected;
    if (at === undefined || (doubt && this.offset === undefined)) return;
    const known: Known = { at: Math.round(at), jumped: doubt === 'jumped' || undefined };
    await writeSetting(tx, 'clock', JSON.stringify(known));
  }

  /** A person says that the clock is right. */
  async confirm(tx: Tx) {
    await writeSetting(tx, 'clock', JSON.stringify({ at: this.clock.now() }));
    this.signals.send(tx, 'clock-confirmed', 'yes');
  }

  private believe() {
    this.offset = this.clock.now() - this.clock.elapsed();
    this.known = undefined;
  }
}
