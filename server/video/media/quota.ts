import { sql } from 'kysely';
import type { Core } from '../../core.ts';
import { Lane, MEDIA_FILES } from '../../sync/carried-tables.ts';
import { isUnconfirmed } from '../../sync/unconfirmed.ts';
import { RESERVED_BYTES } from '../../system/data-folder.ts';
import { SharedLanes } from '../../system/shared-lanes.ts';
import { Slots } from '../../system/slots.ts';
import { EARLIEST_CREDIBLE } from '../../system/time-trust.ts';
import type { Filed, MediaFiles } from './files.ts';
import type { Library } from './library.ts';
import { isSpared } from './store.ts';

const ROWS_PER_ROUND = 100;

type Sized = Filed & { diskBytes: number | null };

/** Keeps media within its quota by removing the oldest that nothing open refers to. */
export class Quota {
  private readonly turns = new Slots(1);
  /** Two processes that made room together would each remove enough for both. */
  private readonly sweeps: SharedLanes;
  /** Added up once, and kept in step from then on, unless other processes change it too. */
  private used: number | undefined;

  constructor(
    private readonly core: Core,
    private readonly files: MediaFiles,
    private readonly library: Library,
  ) {
    this.sweeps = new SharedLanes(core, 'media-quota', 1);
  }

  get limitBytes(): number {
    return Math.round(this.core.config.current.mediaQuotaGb * 2 ** 30);
  }

  /** Whether anything more may be stored, once all has gone that must and may. */
  makeRoom(): Promise<boolean> {
    return this.turns.run(() => this.sweep());
  }

  /** Lets `finish` store a row of this size, and removes older ones for it. */
  add(id: string, diskBytes: number, finish: () => Promise<void>) {
    return this.turns.run(async () => {
      const before = await this.usedBytes();
      await finish();
      this.used = before + diskBytes;
      await this.sweep(id).catch(this.complain);
    });
  }

  /** For retention. Returns how many went. */
  async removeBefore(end: number, goOn: () => Promise<boolean>): Promise<number> {
    const round = async () => {
      const old = await this.removable('', end);
      await this.remove(old);
      return old.length;
    };
    let removed = 0;
    for (let count = 1; count > 0 && (await goOn()); removed += count)
      count = await this.turns.run(round);
    return removed;
  }

  /** After a deletion, or a change of the quota. */
  readonly review = () => void this.makeRoom().catch(this.complain);

  /** At a centre, whose rows come from its edges. */
  readonly recount = () => {
    if (this.turns.load > 1) return;
    const sweep = () => {
      this.used = undefined;
      return this.sweep();
    };
    this.turns.run(sweep).catch(this.complain);
  };

  /** It removes nothing. */
  state() {
    return this.turns.run(async () => {
      const full = (await this.excess()) >= 0 && (await this.removable('')).length === 0;
      return { usedBytes: await this.usedBytes(), quotaBytes: this.limitBytes, full };
    });
  }

  settled() {
    return this.turns.settled();
  }

  private readonly complain = (err: unknown) =>
    this.core.log.error({ err }, 'could not remove media');

  private stored() {
    return this.core.reads.selectFrom('media').where('status', '=', sql.lit('finished'));
  }

  private async usedBytes(): Promise<number> {
    const sum = this.stored().select(sql<number | null>`sum("diskBytes")`.as('bytes'));
    if (this.core.peers) this.used = undefined;
    this.used ??= (await this.core.slowReads.all(sum))[0]?.bytes ?? 0;
    return this.used;
  }

  private async excess(): Promise<number> {
    const overQuota = (await this.usedBytes()) - this.limitBytes;
    return Math.max(overQuota, RESERVED_BYTES - (await this.files.freeBytes()));
  }

  private removable(exceptId: string, before?: number): Promise<Sized[]> {
    return this.core.slowReads.all(
      this.stored()
        .select(['id', 'kind', 'createdAt', 'diskBytes'])
        .where('id', '!=', exceptId)
        .$if(before !== undefined, (all) =>
          all.where('takenAt', '<', before ?? 0).where('takenAt', '>=', EARLIEST_CREDIBLE),
        )
        .where(isSpared, '=', 0)
        .where((eb) => eb.not(isUnconfirmed(MEDIA_FILES, Lane.files, sql.ref('media.id'))))
        .orderBy('takenAt')
        .orderBy('id')
        .limit(ROWS_PER_ROUND),
    );
  }

  private sweep(exceptId = ''): Promise<boolean> {
    return this.sweeps.run('', () => this.sweepAlone(exceptId));
  }

  private async sweepAlone(exceptId: string): Promise<boolean> {
    const deleted = this.stored()
      .select(['id', 'kind', 'createdAt', 'diskBytes'])
      .where('deletedAt', 'is not', null);
    await this.remove(await deleted.execute());
    for (let excess = await this.excess(); excess >= 0; excess = await this.excess()) {
      const oldest = (await this.removable(exceptId)).filter(({ diskBytes }) => {
        const isNeeded = excess >= 0;
        excess -= diskBytes ?? 0;
        return isNeeded;
      });
      if (oldest.length === 0) return false;
      await this.remove(oldest);
    }
    return true;
  }

  private async remove(rows: Sized[]) {
    if (rows.length === 0) return;
    const before = await this.usedBytes();
    await this.library.remove(rows);
    this.used = rows.reduce((left, { diskBytes }) => left - (diskBytes ?? 0), before);
  }
}
