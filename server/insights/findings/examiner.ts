import { sql } from 'kysely';
import type { Core } from '../../core.ts';
import { bulkWriter } from '../../db/bulk-write.ts';
import type { Tx } from '../../db/write-queue.ts';
import { inParts } from '../../system/pacing.ts';
import { Waker } from '../../system/waker.ts';
import { failingLockBatteries, failingSiteBatteries, sampleBatteries } from './batteries.ts';
import { driftingClocks, flappingDevices, gaps } from './devices.ts';
import { fileConditions, fileOpenings } from './filing.ts';
import { openingsNamed, unaccountedFor } from './openings.ts';
import { impossibleJourneys } from './travel.ts';

const EXAMINE_AFTER_MS = 10_000;
/** An event may wait for one such commit, which takes about 4 ms. */
const OPENINGS_PER_COMMIT = 50;
const OPENINGS_PER_READ = 500;
/** Finding journeys reads a whole day's openings, so it is done for many at once. */
const OPENINGS_PER_ROUND = 20_000;

const CONDITIONS = [
  gaps,
  driftingClocks,
  flappingDevices,
  failingLockBatteries,
  failingSiteBatteries,
];

/** An upsert, so that nothing here can fail the storing of an event. */
const enqueue = bulkWriter('unexamined_openings', { key: 'recordId', update: ['recordId'] });

/** Applies the rules outside the transactions of the doors. Each opening is examined once, however late it comes. */
export class Examiner {
  readonly waker: Waker;
  private isStopping = false;

  constructor(private readonly core: Core) {
    this.waker = new Waker(core, () => this.examineOpenings());
  }

  async expect(tx: Tx, recordIds: string[]) {
    if (recordIds.length === 0) return;
    await enqueue(
      tx.db,
      recordIds.map((recordId) => ({ recordId })),
    );
    tx.afterCommit(() => this.waker.by(this.core.clock.now() + EXAMINE_AFTER_MS));
  }

  async examineDevices() {
    const now = this.core.clock.now();
    await sampleBatteries(this.core);
    const sightings = [];
    for (const rule of CONDITIONS) sightings.push(await rule(this.core, now));
    await fileConditions(this.core, sightings.flat());
  }

  async stop() {
    this.isStopping = true;
    await this.waker.stop();
    this.isStopping = false;
  }

  private async examineOpenings() {
    const { core } = this;
    const waiting = core.reads
      .selectFrom('unexamined_openings')
      .leftJoin('open_records', 'open_records.id', 'recordId')
      .select(['recordId as id', sql<number>`coalesce("openedAt", 0)`.as('openedAt')])
      .orderBy('recordId')
      .limit(OPENINGS_PER_ROUND);
    for (let more = true; more; ) {
      const round = await core.slowReads.all(waiting);
      more = round.length === OPENINGS_PER_ROUND;
      // Filing a journey twice changes nothing, so these need not wait for their openings' turn.
      for (const journeys of inParts(await impossibleJourneys(core, round), OPENINGS_PER_COMMIT))
        await this.commit((tx) => fileOpenings(core, tx, journeys));
      for (const part of inParts(round, OPENINGS_PER_READ)) {
        if (this.isStopping) return undefined;
        await this.examine(part.map(({ id }) => id));
      }
    }
    return undefined;
  }

  private async examine(ids: string[]) {
    const { core } = this;
    const openings = new Map((await openingsNamed(core, ids)).map((one) => [one.id, one]));
    for (const part of inParts(ids, OPENINGS_PER_COMMIT)) {
      const sightings = part
        .flatMap((id) => openings.get(id) ?? [])
        .flatMap((opening) => unaccountedFor(opening, core.config.current));
      await this.commit(async (tx) => {
        await fileOpenings(core, tx, sightings);
        await tx.db.deleteFrom('unexamined_openings').where('recordId', 'in', part).execute();
      });
    }
  }

  private async commit(work: (tx: Tx) => Promise<void>) {
    await this.core.rightOfWay.give();
    await this.core.writes.run(work);
  }
}
