import { UNDER_WAY } from '../contract/resources/work-orders.ts';
import { isOwnRow } from '../core.ts';
import { APPLIANCE } from '../identity/rights.ts';
import { Desk } from './desk.ts';
import type { Parts } from './parts.ts';

/** The waker's job: it ends grace periods, and tells open screens when an order falls overdue. */
export function keepDeadlines(parts: Parts) {
  const { core, revoker, stores } = parts;
  let lookedAt = core.clock.now();
  return () =>
    core.writes.run(async (tx) => {
      const now = core.clock.now();
      const orders = tx.db.selectFrom('work_orders');
      const own = orders.where(isOwnRow(core));
      const due = own.select(['id', 'taskId']).where('withdrawsAt', '<=', now);
      for (const { id, taskId } of await due.execute()) {
        const desk = await Desk.open(parts, tx, APPLIANCE, id);
        if (taskId) await revoker.revoke(tx, undefined, 'task-ended', { taskId });
        await desk.withdrawAt(null);
        await desk.record('order-withdraw', {});
      }

      const running = orders.where('status', 'in', UNDER_WAY);
      const lapsed = running.select('id').where('endsAt', '>=', lookedAt).where('endsAt', '<', now);
      if (await lapsed.executeTakeFirst())
        for (const { resource } of [stores.orders, stores.signIns])
          core.changes.changed(tx, resource.name, null);
      lookedAt = now;

      const window = await running
        .select((eb) => eb.fn.min<number | null>('endsAt').as('at'))
        .where('endsAt', '>=', now)
        .executeTakeFirst();
      const grace = await own
        .select((eb) => eb.fn.min<number | null>('withdrawsAt').as('at'))
        .where('withdrawsAt', 'is not', null)
        .executeTakeFirst();
      return Math.min((window?.at ?? Infinity) + 1, grace?.at ?? Infinity);
    });
}
