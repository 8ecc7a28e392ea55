import type { OpenRecords } from '../access/records/open-records.ts';
import type { AlarmEngine } from '../alarms/engine.ts';
import { workOrders } from '../contract/resources/work-orders.ts';
import type { Core } from '../core.ts';
import type { Devices } from '../devices/index.ts';
import type { ResourceStore } from '../resources/store.ts';
import { Waker } from '../system/waker.ts';
import type { FileSender } from '../transfer/files.ts';
import { Energy, energyStore } from './energy.ts';
import { figureRoutes } from './figures.ts';
import { noteClockFaults } from './findings/devices.ts';
import { Examiner } from './findings/examiner.ts';
import { checkRoute, findingStore } from './findings/store.ts';
import { RollupKeeper } from './rollups/keeper.ts';
import { keepSlots } from './rollups/slots.ts';
import { screenRoutes } from './screens.ts';
import { recordServiceSpans } from './service-spans.ts';
import { statisticsRoutes } from './statistics/routes.ts';
import { SERIES } from './statistics/series.ts';

const ROUND_EVERY_MS = 5 * 60_000;
/** A fleet that is reconnecting has the machine to itself first. */
const FIRST_RUN_AFTER_MS = 30_000;

interface Sources {
  devices: Devices;
  records: OpenRecords;
  alarms: AlarmEngine;
}

export function createInsights(core: Core, { devices, records, alarms }: Sources) {
  const keeper = new RollupKeeper(core, Object.values(SERIES));
  const examiner = new Examiner(core);
  const energy = new Energy(core, keeper);
  const findings = findingStore();
  const rounds = new Waker(core, async () => {
    await energy.sample();
    await examiner.examineDevices();
    return core.clock.now() + ROUND_EVERY_MS;
  });
  // A centre is sent its findings and meter days.
  const wakers = core.role === 'edge' ? [examiner.waker, rounds, keeper.waker] : [keeper.waker];

  keepSlots(core);
  recordServiceSpans(core, keeper);
  devices.watchers.locks.push(noteClockFaults);
  records.counters.push(async (tx, { newIds, recountedAt }) => {
    await keeper.forget(tx, 'openings', recountedAt);
    await examiner.expect(tx, newIds);
  });
  alarms.counters.push((tx, times) => keeper.forget(tx, 'alarms', times));
  core.journal.on(['row.created', 'row.updated', 'row.deleted'], async (tx, entries) => {
    const ids = entries.flatMap(({ body }) => (body.resource === workOrders.name ? body.id : []));
    if (ids.length === 0) return;
    const orders = await tx.db
      .selectFrom('work_orders')
      .select('createdAt')
      .where('id', 'in', ids)
      .execute();
    await keeper.forget(
      tx,
      'orders',
      orders.map(({ createdAt }) => createdAt),
    );
  });

  return {
    energy,
    keeper,
    stores: [findings, energyStore(core)],
    routes: (stores: ResourceStore[], files: FileSender) => [
      ...screenRoutes(core),
      ...figureRoutes(core, stores),
      ...statisticsRoutes(core, stores, files),
      checkRoute(core, findings),
    ],
    start() {
      for (const waker of wakers) waker.start(core.clock.now() + FIRST_RUN_AFTER_MS);
    },
    /** Does at once all that would be done in time: the rules, the meters and the rollups. */
    async catchUp() {
      for (const waker of wakers) {
        await waker.settled();
        waker.by(-Infinity);
        await waker.settled();
      }
    },
    stop: () => Promise.all([examiner.stop(), rounds.stop(), keeper.stop()]),
  };
}
