import type { Cancel, Clock } from '../clock.ts';
import type { Device, Sample } from './device.ts';
import { DeviceFault } from './fault.ts';

/** One lost frame is not an outage. */
export const MISSES_UNTIL_OFFLINE = 3;
/** After a miss it is asked again this soon, so that a slow poll does not hide an outage for hours. */
const RETRY_MS = 10_000;
/** A dead unit is asked ever more seldom, down to every twelfth poll or once a minute. */
const LONGEST_BACK_OFF = { polls: 12, ms: 60_000 };

export type Outcome = { samples: Sample[] } | { fault: DeviceFault };

export interface PollListener {
  polled(outcome: Outcome, online: boolean): void;
  /** For an error that is no fault of the device's. The poll counts as failed. */
  crashed(error: unknown): void;
}

/** Polls one device at a steady rate, and backs off while it is dead. */
export class Poller {
  online = false;
  /** Of the latest poll, if it failed. */
  lastFault: DeviceFault | undefined;
  readonly tally = { polls: 0, failures: 0, late: 0, lastTookMs: 0, worstDelayMs: 0 };
  /** On the clock's monotonic side. */
  dueAt: number;
  private misses = 0;
  private begun = 0;
  private reported = 0;
  private isPolling = false;
  private isWanted = false;
  private stopped = false;
  private cancel: Cancel | undefined;

  /** `phase`, from 0 to 1, shortens the first wait, so that devices that start together drift apart. */
  constructor(
    private readonly device: Device,
    private readonly clock: Clock,
    private intervalMs: number,
    private phase: number,
    private readonly listener: PollListener,
  ) {
    this.dueAt = clock.elapsed();
  }

  get isBackedOff(): boolean {
    return !this.online && this.misses > 0;
  }

  /** Takes the next poll now, or straight after the one that is under way. */
  wake() {
    this.isWanted = this.isPolling;
    if (this.isPolling || this.stopped) return;
    this.dueAt = this.clock.elapsed();
    void this.poll();
  }

  setInterval(intervalMs: number) {
    const isSooner = intervalMs < this.intervalMs;
    this.intervalMs = intervalMs;
    if (isSooner) this.wake();
  }

  /** Reads at once, ahead of the polls on its bus. It never rejects. */
  async readNow(): Promise<Outcome> {
    const wasOnline = this.online;
    const outcome = await this.read(true);
    if (this.online && !wasOnline && !this.isPolling)
      this.schedule(this.clock.elapsed() + this.intervalMs);
    return outcome;
  }

  stop() {
    this.stopped = true;
    this.cancel?.();
  }

  private async poll() {
    const { clock, tally, dueAt } = this;
    this.cancel?.();
    this.isPolling = true;
    const outcome = await this.read(false);
    this.isPolling = false;
    if (this.isWanted) return this.wake();
    const now = clock.elapsed();
    const { intervalMs, phase } = this;
    this.phase = 0;
    if ('fault' in outcome) return this.schedule(now + this.waitAfterMiss() * (1 - phase));

    const delayMs = now - dueAt;
    tally.worstDelayMs = Math.max(tally.worstDelayMs, delayMs);
    if (delayMs > intervalMs) tally.late++;
    // Polls that there was no time for are left out, not caught up on.
    const next = dueAt + intervalMs * (1 - phase);
    this.schedule(next + Math.max(0, Math.ceil((now - next) / intervalMs)) * intervalMs);
  }

  private schedule(dueAt: number) {
    this.cancel?.();
    if (this.stopped) return;
    this.dueAt = dueAt;
    this.cancel = this.clock.after(dueAt - this.clock.elapsed(), () => void this.poll());
  }

  private waitAfterMiss(): number {
    const { intervalMs, misses } = this;
    const soonMs = Math.min(intervalMs, RETRY_MS);
    if (this.online) return soonMs;
    const longestMs = Math.min(LONGEST_BACK_OFF.ms, LONGEST_BACK_OFF.polls * intervalMs);
    return Math.min(longestMs, soonMs * 2 ** Math.max(0, misses - MISSES_UNTIL_OFFLINE + 1));
  }

  private async read(urgent: boolean): Promise<Outcome> {
    const { clock, tally } = this;
    const [number, began] = [++this.begun, clock.elapsed()];
    const outcome = await this.device.read(urgent).then(
      (samples): Outcome => ({ samples }),
      (error): Outcome => {
        if (error instanceof DeviceFault) return { fault: error };
        this.listener.crashed(error);
        return { fault: new DeviceFault('bad-reply') };
      },
    );
    // A poll that an urgent read overtook holds older values than that one.
    if (this.stopped || number < this.reported) return outcome;
    this.reported = number;
    tally.polls++;
    tally.lastTookMs = clock.elapsed() - began;
    this.lastFault = 'fault' in outcome ? outcome.fault : undefined;
    if (this.lastFault) tally.failures++;
    this.misses = 'fault' in outcome ? this.misses + 1 : 0;
    this.online = this.misses === 0 || (this.online && this.misses < MISSES_UNTIL_OFFLINE);
    this.listener.polled(outcome, this.online);
    return outcome;
  }
}
