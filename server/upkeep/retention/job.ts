import { DAY_MS } from '../../insights/days.ts';
import type { EntryBodies } from '../../journal/entries.ts';
import type { Job } from '../../system/jobs.ts';
import { Waker } from '../../system/waker.ts';
import type { Needs } from '../parts.ts';
import { readUpkeep } from '../settings.ts';
import { amendCheckpoint, shortenJournal } from './journal.ts';
import { ALARMS, doorRecords, OPERATIONS, ORDERS } from './kinds.ts';
import { removeOld } from './rows.ts';

/** Time to notice a mistyped number, or a clock that is wrong at a start. */
const GRACE_MS = 3_600_000;

/** Removes what is older than its kind is kept, once a day, in steps that give way to the doors. */
export class Retention implements Job {
  private readonly waker: Waker;
  private isStopped = true;

  constructor(private readonly needs: Needs) {
    const { clock } = needs.core;
    this.waker = new Waker(needs.core, () => this.run().then(() => clock.now() + DAY_MS));
  }

  start() {
    this.isStopped = false;
    this.waker.start(this.needs.core.clock.now() + GRACE_MS);
  }

  stop() {
    this.isStopped = true;
    return this.waker.stop();
  }

  private readonly goOn = async () => {
    await this.needs.core.rightOfWay.give();
    return !this.isStopped && !this.needs.core.time.doubt();
  };

  private async run() {
    const { needs, goOn } = this;
    const { reads, writes, clock, journal } = needs.core;
    if (!(await goOn())) return;
    const settings = await readUpkeep(reads);
    if (clock.now() - (settings.shortenedAt ?? 0) < GRACE_MS)
      return this.waker.by((settings.shortenedAt ?? 0) + GRACE_MS);
    const removed: EntryBodies['retention.applied'] = {};
    const apply = async (
      kind: keyof typeof removed,
      days: number | null,
      remove: (end: number) => Promise<number>,
    ) => {
      const count = days === null ? 0 : await remove(clock.now() - days * DAY_MS);
      if (count > 0) removed[kind] = count;
    };
    await apply('records', settings.recordDays, (end) => this.removeRecords(end));
    await apply('entries', settings.journalDays, async (end) => {
      // Nothing may vouch for a chain that is known to be broken, nor remove the evidence.
      if ((await needs.chain.last())?.firstBad) return 0;
      const entries = await shortenJournal(needs, end, goOn);
      await removeOld(needs, OPERATIONS, end, goOn);
      return entries;
    });
    await apply('alarms', settings.alarmDays, (end) => removeOld(needs, ALARMS, end, goOn));
    await apply('orders', settings.orderDays, (end) => removeOld(needs, ORDERS, end, goOn));
    await apply('media', settings.mediaDays, (end) => needs.quota.removeBefore(end, goOn));
    if (Object.keys(removed).length > 0)
      await writes.run((tx) => journal.append(tx, [{ type: 'retention.applied', body: removed }]));
  }

  private async removeRecords(end: number) {
    const { needs } = this;
    const { reads, slowReads, writes } = needs.core;
    const flags = await slowReads.all(
      reads
        .selectFrom('journal')
        .select('body')
        .where('type', '=', 'opening.flagged')
        .where('at', '>=', end),
    );
    await writes.run((tx) =>
      amendCheckpoint(needs, tx, (checkpoint) => {
        checkpoint.recordsBefore = Math.max(checkpoint.recordsBefore, end);
      }),
    );
    let removed = 0;
    for (const ageing of doorRecords(flags.map(({ body }) => JSON.parse(body).recordId)))
      removed += await removeOld(needs, ageing, end, this.goOn);
    return removed;
  }
}
