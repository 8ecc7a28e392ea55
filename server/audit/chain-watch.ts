import { type Cancel, every } from '../../drivers/clock.ts';
import type { TrustedKey } from '../../drivers/lock/signing.ts';
import type { ChainCheck } from '../contract/access.ts';
import type { Core } from '../core.ts';
import type { Actor } from '../journal/entries.ts';
import { verifyWhileRunning } from '../journal/verify.ts';
import { isoTime } from '../system/iso-time.ts';
import { readSetting, writeSetting } from '../system/settings.ts';

const EVERY_MS = 86_400_000;
const LOCK = 'chain-check';

/** Walks the journal's chain once a day and on request, giving way to the doors. */
export class ChainWatch {
  private running: Promise<void> | undefined;
  private cancel: Cancel | undefined;
  private stopped = false;

  constructor(
    private readonly core: Core,
    private readonly key: TrustedKey,
  ) {}

  /** In any process. */
  async isChecking(): Promise<boolean> {
    const isHere = this.running !== undefined;
    return (await this.core.peers?.isLocked(LOCK)) || isHere;
  }

  start() {
    this.cancel = every(this.core.clock, EVERY_MS, () => this.check());
  }

  async stop() {
    this.stopped = true;
    this.cancel?.();
    await this.running;
    this.stopped = false;
  }

  async last(): Promise<ChainCheck | null> {
    return JSON.parse((await readSetting(this.core.reads, 'chainCheck')) ?? 'null');
  }

  check(actor?: Actor) {
    this.running ??= this.walkAlone(actor)
      .catch(
        (err) => void (this.stopped || this.core.log.error({ err }, 'could not check the journal')),
      )
      .finally(() => {
        this.running = undefined;
      });
  }

  private async walkAlone(actor?: Actor) {
    const { peers } = this.core;
    if (!peers) return this.walk(actor);
    const release = await peers.tryLock(LOCK);
    if (release) await this.walk(actor).finally(release);
  }

  private async walk(actor?: Actor) {
    const { reads, writes, journal, clock, log, rightOfWay } = this.core;
    const { entries, firstBad = null } = await verifyWhileRunning(reads, this.key, async () => {
      await rightOfWay.give();
      if (this.stopped) throw new Error('the appliance is stopping');
    });
    if (firstBad) log.error(firstBad, 'the journal’s chain is broken');
    const check: ChainCheck = { at: isoTime(clock.now()), entries, firstBad };
    await writes.run(async (tx) => {
      await writeSetting(tx, 'chainCheck', JSON.stringify(check));
      if (actor)
        await journal.append(tx, [
          { type: 'chain.checked', body: { entries, intact: !firstBad }, actor },
        ]);
    });
  }
}
