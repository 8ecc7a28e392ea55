import type { Cancel } from '../../drivers/clock.ts';
import type { Core } from '../core.ts';
import { PEERS_CHANGED } from '../db/peers.ts';

/** Stored deadlines are wall times, and the wall clock can jump, so it is looked at this often. */
const LONGEST_SLEEP_MS = 60_000;
const RETRY_MS = 5000;

/** Runs a job whose deadlines are stored, one run at a time. It holds no timer while nothing is due. */
export class Waker {
  private dueAt = Infinity;
  private cancel: Cancel | undefined;
  private running: Promise<void> | undefined;
  private isAwake = false;
  private topic: string | undefined;

  /** `job` does what is due, and returns when it is next needed. One that throws is tried again. */
  constructor(
    private readonly core: Pick<Core, 'clock' | 'log' | 'signals' | 'peers'>,
    private readonly job: () => Promise<number | null | undefined>,
  ) {}

  /** Its first run finds what fell due while the appliance was stopped. */
  start(firstAt = -Infinity) {
    this.isAwake = true;
    this.dueAt = firstAt;
    this.arm();
  }

  /** Lets `by` in any process reach the one that runs the job. Each gives it the same name. */
  share(name: string): this {
    const { signals, peers } = this.core;
    if (!peers) return this;
    this.topic = `wake ${name}`;
    for (const topic of [this.topic, PEERS_CHANGED])
      signals.on(topic, (time) => this.isAwake && this.by(time ? Number(time) : -Infinity));
    return this;
  }

  /** Has the job run no later than this. Call it once the deadline is committed. */
  by(time: number) {
    if (this.topic && !this.isAwake && time < Infinity)
      this.core.peers?.announce(this.topic, String(time));
    if (time >= this.dueAt) return;
    this.dueAt = time;
    this.arm();
  }

  /** Resolves when no run is under way. */
  async settled() {
    while (this.running) await this.running;
  }

  stop() {
    this.isAwake = false;
    this.cancel?.();
    return this.settled();
  }

  private arm() {
    this.cancel?.();
    if (!this.isAwake || this.running || this.dueAt === Infinity) return;
    const { clock } = this.core;
    const waitMs = this.dueAt - clock.now();
    if (waitMs > 0) this.cancel = clock.after(Math.min(waitMs, LONGEST_SLEEP_MS), () => this.arm());
    else this.running = this.run();
  }

  private async run() {
    const { clock, log } = this.core;
    this.dueAt = Infinity;
    const next = await this.job().catch((err) => {
      log.error({ err }, 'timed work failed, and will be tried again');
      return clock.now() + RETRY_MS;
    });
    this.dueAt = Math.min(this.dueAt, next ?? Infinity);
    this.running = undefined;
    this.arm();
  }
}
