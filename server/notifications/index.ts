import { deliveries } from '../contract/resources/notifications.ts';
import type { Core } from '../core.ts';
import { bulkWriter } from '../db/bulk-write.ts';
import type { Tx } from '../db/write-queue.ts';
import type { Mailer } from '../mail/mailer.ts';
import type { Vault } from '../system/vault.ts';
import { Waker } from '../system/waker.ts';
import { channelStore } from './channel-store.ts';
import { Courier } from './courier.ts';
import { notificationRoutes } from './routes.ts';
import { deliveriesFor } from './routing.ts';
import { Sender } from './sender.ts';
import { deliveryStore, ruleStore } from './stores.ts';

const DAY_MS = 86_400_000;
const KEPT_MS = 180 * DAY_MS;
const PRUNED_TOGETHER = 500;

/** Deletes a slice of the log's oldest entries, and returns when there are more to delete. */
async function prune({ writes, reads, clock }: Core) {
  const oldest = reads.selectFrom('deliveries').select('id').where('dueAt', 'is', null);
  if (!(await oldest.limit(1).executeTakeFirst())) return undefined;
  const expired = oldest.where('createdAt', '<', clock.now() - KEPT_MS).limit(PRUNED_TOGETHER);
  const { numDeletedRows } = await writes.run(({ db }) =>
    db.deleteFrom('deliveries').where('id', 'in', expired).executeTakeFirstOrThrow(),
  );
  return numDeletedRows > 0 ? 0 : clock.now() + DAY_MS;
}

export function createNotifications(core: Core, vault: Vault, mailer: Mailer) {
  const sender = new Sender(core, vault, mailer);
  const insert = bulkWriter('deliveries');
  const pruner = new Waker(core, () => prune(core)).share('deliveries');
  const couriers = new Map<string, Courier>();
  const wakers = () => [pruner, ...[...couriers.values()].map(({ waker }) => waker)];
  let isStarted = false;

  const courierOf = (channelId: string) => {
    const known = couriers.get(channelId);
    if (known) return known;
    const courier = new Courier(core, sender, channelId);
    couriers.set(channelId, courier);
    if (isStarted) courier.waker.start();
    return courier;
  };
  const wake = (tx: Tx, channelId: string, time = 0) => {
    tx.afterCommit(() => courierOf(channelId).waker.by(time));
    core.signals.tellOthers(tx, 'deliveries', channelId);
  };
  const channelsOwing = async () => {
    const owing = await core.reads
      .selectFrom('deliveries')
      .select('channelId')
      .distinct()
      .where('dueAt', 'is not', null)
      .execute();
    return owing.map(({ channelId }) => channelId);
  };
  core.signals.on('deliveries', async (channelId) => {
    if (!isStarted) return;
    try {
      for (const id of channelId ? [channelId] : await channelsOwing()) courierOf(id).waker.by(0);
    } catch (err) {
      core.log.error({ err }, 'could not look for notifications that are due');
    }
  });

  core.journal.on('alarm.notice', async (tx, entries) => {
    const rows = await deliveriesFor(core, tx.db, entries);
    if (rows.length === 0) return;
    await insert(tx.db, rows);
    const soonest = new Map<string, number>();
    for (const { channelId, dueAt } of rows)
      soonest.set(channelId, Math.min(dueAt ?? 0, soonest.get(channelId) ?? Infinity));
    for (const [channelId, time] of soonest) wake(tx, channelId, time);
    tx.afterCommit(() => pruner.by(core.clock.now() + DAY_MS));
    core.changes.changed(tx, deliveries.name, null);
  });

  const [channels, log] = [channelStore(vault, wake), deliveryStore()];
  return {
    stores: [channels, ruleStore(core), log],
    routes: notificationRoutes(core, { channels, log }, courierOf, wake),
    wakers,
    async start() {
      // First, so that nothing which is queued during the reading is missed.
      isStarted = true;
      for (const waker of wakers()) waker.start();
      for (const channelId of await channelsOwing()) courierOf(channelId);
    },
    /** Resolves once all that is due has been sent, or has failed. */
    settled: () => Promise.all(wakers().map((waker) => waker.settled())),
    async stop() {
      isStarted = false;
      sender.stop();
      await Promise.all(wakers().map((waker) => waker.stop()));
      sender.resume();
    },
  };
}
