import { lockdowns } from '../../contract/resources/lockdowns.ts';
import { sites } from '../../contract/resources/sites.ts';
import { workOrders } from '../../contract/resources/work-orders.ts';
import { text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import { type Condition, flagOf, isOneOf } from '../../db/expressions.ts';
import type { Tx } from '../../db/write-queue.ts';
import type { Orders } from '../../devices/orders.ts';
import { ApiError } from '../../http/api-error.ts';
import { districtFilter } from '../../sites/district-tree.ts';
import { isLockedDown } from '../../sites/site-store.ts';
import { inParts } from '../../system/pacing.ts';

const CANNOT_MOVE = text(
  'A lock cannot leave a site that is locked down. Lift the lockdown first',
  '封控中的站点不能迁出电子锁，请先解除封控',
);

/** Keeps lockdowns over their sites, and locks under the right order, as the estate changes. */
export class LockdownReach {
  constructor(
    private readonly core: Core,
    private readonly orders: Orders,
  ) {
    // A centre's lockdowns are its edges'.
    if (core.role === 'central') return;
    core.journal.on(['row.created', 'row.updated'], async (tx, entries) => {
      const placed = (resource: string, field: string) =>
        entries
          .filter(({ body }) => body.resource === resource && body.after?.[field])
          .map(({ body }) => body);
      const locks = placed('locks', 'siteId');
      const reshaped =
        placed('sites', 'districtId').length + placed('districts', 'parentId').length > 0;
      if (!reshaped && locks.length === 0) return;

      const inForce = await tx.db
        .selectFrom('lockdowns')
        .select('id')
        .where('liftedAt', 'is', null)
        .execute();
      for (const { id } of reshaped ? inForce : []) await this.spread(tx, id);
      // A lock that is added again may have gone while it was locked down.
      const concerned = locks.filter(
        ({ id }) => inForce.length > 0 || orders.lockdownOf(id)?.active,
      );
      if (concerned.length === 0) return;
      const left = concerned.flatMap(({ before }) =>
        before?.siteId ? [String(before.siteId)] : [],
      );
      const lockedDown = tx.db
        .selectFrom('sites')
        .select('id')
        .where(isOneOf('id', left))
        .where(isLockedDown('sites.id'));
      if (await lockedDown.executeTakeFirst())
        throw new ApiError('wrong-state', { message: CANNOT_MOVE });
      await this.order(
        tx,
        isOneOf(
          'id',
          concerned.map(({ id }) => id),
        ),
      );
    });
  }

  /** Takes in the sites of its place that it does not have yet. */
  async spread(tx: Tx, lockdownId: string) {
    const { db } = tx;
    const place = db
      .selectFrom('lockdowns')
      .select(['siteId', 'districtId'])
      .where('id', '=', lockdownId);
    const { siteId, districtId } = await place.executeTakeFirstOrThrow();
    const joining = await db
      .selectFrom('sites')
      .select('id')
      .where(districtId ? districtFilter().districtId(districtId) : isOneOf('id', [siteId ?? '']))
      .where('id', 'not in', this.sitesOf(tx, lockdownId))
      .execute();
    const since = this.core.clock.now();
    for (const part of inParts(joining, 1000)) {
      await db
        .insertInto('lockdown_sites')
        .values(part.map(({ id }) => ({ lockdownId, siteId: id, since })))
        .execute();
      await this.orderAt(tx, part);
    }
  }

  async release(tx: Tx, lockdownId: string) {
    const freed = await this.sitesOf(tx, lockdownId).select('siteId as id').execute();
    for (const part of inParts(freed, 1000)) await this.orderAt(tx, part);
  }

  private sitesOf({ db }: Tx, lockdownId: string) {
    return db.selectFrom('lockdown_sites').select('siteId').where('lockdownId', '=', lockdownId);
  }

  private async orderAt(tx: Tx, some: { id: string }[]) {
    const ids = some.map(({ id }) => id);
    await this.order(tx, isOneOf('siteId', ids), true);
    this.core.changes.changed(tx, sites.name, ids);
    // An order shows its site's lockdown to a crew that may not list lockdowns.
    this.core.changes.changed(tx, workOrders.name, null);
  }

  /** With `always`, even a lock whose state stays gets a new order, which ends the overrides of the last. */
  private async order(tx: Tx, which: Condition, always = false) {
    const locks = await tx.db
      .selectFrom('locks')
      .select(['id', flagOf(isLockedDown('locks.siteId')).as('active')])
      .where(which)
      .where('deletedAt', 'is', null)
      .execute();
    const due = locks.filter(
      ({ id, active }) => always || active || this.orders.lockdownOf(id)?.active,
    );
    await this.orders.orderLockdown(
      tx,
      due.map(({ id, active }) => ({ lockId: id, active: active === 1 })),
    );
    this.core.changes.changed(tx, lockdowns.name, null);
  }
}
