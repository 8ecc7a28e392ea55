import type { Core } from '../../core.ts';
import { bulkWriter } from '../../db/bulk-write.ts';
import type { Tx } from '../../db/write-queue.ts';
import { Waker } from '../../system/waker.ts';
import { failingLockBatteries, failingSiteBatteries, sampleBatteries } from './batteries.ts';
import { driftingClocks, flappingDevices, gaps } from './devices.ts';
import { fileConditions, fileOpenings } from './filing.ts';
import { openingsNamed, unaccountedFor } from './openings.ts';
import { impossibleJourneys } from './travel.ts';

const EXAMINE_AFTER_MS = 10_000;
const OPENINGS_PER_COMMIT = 250;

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

  stop() {
    this.isStopping = true;
    return this.waker.stop();
  }

  private async examineOpenings() {
    const { core } = this;
    const waiting = core.reads
      .selectFrom('unexamined_openings')
      .select('recordId')
      .orderBy('recordId')
      .limit(OPENINGS_PER_COMMIT);
    while (!this.isStopping) {
      const ids = (await waiting.execute()).map(({ recordId }) => recordId);
      if (ids.length === 0) break;
      const openings = await openingsNamed(core, ids);
      const sightings = [
        ...openings.flatMap((opening) => unaccountedFor(opening, core.config.current)),
        ...(await impossibleJourneys(core, openings)),
      ];
      await core.rightOfWay.give();
      await core.writes.run(async (tx) => {
        await fileOpenings(core, tx, sightings);
        await tx.db.deleteFrom('unexamined_openings').where('recordId', 'in', ids).execute();
      });
      if (ids.length < OPENINGS_PER_COMMIT) break;
    }
    return undefined;
  }
}
