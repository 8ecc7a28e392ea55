import type { Clock } from '../../drivers/clock.ts';

/** Lets a loop sleep until there is something to do. A ring that comes while it works is not missed. */
export class Bell {
  private hasRung = false;
  private wake: (() => void) | undefined;

  constructor(private readonly clock: Clock) {}

  readonly ring = () => {
    this.hasRung = true;
    this.wake?.();
  };

  /** Resolves with whether it rang, and not the time ran out or `signal` was aborted. */
  async wait(longestMs: number, signal?: AbortSignal): Promise<boolean> {
    if (!this.hasRung && !signal?.aborted && longestMs > 0) {
      await new Promise<void>((resolve) => {
        const end = () => {
          cancel();
          signal?.removeEventListener('abort', end);
          this.wake = undefined;
          resolve();
        };
        const cancel = this.clock.after(longestMs, end);
        signal?.addEventListener('abort', end);
        this.wake = end;
      });
    }
    const { hasRung } = this;
    this.hasRung = false;
    return hasRung;
  }
}
