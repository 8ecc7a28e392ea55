import { sql } from 'kysely';
import { needsPhoto } from '../access/commands/remote-unlock.ts';
import { UNDER_WAY, type WorkOrder, workOrders } from '../contract/resources/work-orders.ts';
import type { OrderDetails, OrderDoor } from '../contract/work.ts';
import { personName } from '../db/expressions.ts';
import type { Db } from '../db/tables.ts';
import { type Route, route } from '../http/route.ts';
import { WHOLE_ESTATE } from '../identity/scope.ts';
import type { Caller } from '../identity/sessions.ts';
import { readRows, requireRow } from '../resources/reading.ts';
import { visibleRows } from '../resources/scoped-rows.ts';
import { unlessSilent } from '../sync/silence.ts';
import { isoTime } from '../system/iso-time.ts';
import { filesOf } from './files.ts';
import type { Parts } from './parts.ts';

/** Of each list. */
const MAX_SHOWN = 200;

export const doorsAt = (db: Db, siteId: string): Promise<OrderDoor[]> =>
  db
    .selectFrom('locks')
    .leftJoin('lock_states', 'lockId', 'locks.id')
    .select(['id', 'deviceNo', 'name'])
    .select(
      (['lockState', 'doorState'] as const).map((name) =>
        unlessSilent('locks', sql.ref(name)).$castTo<string | null>().as(name),
      ),
    )
    .where('siteId', '=', siteId)
    .where('status', '=', 'activated')
    .where('deletedAt', 'is', null)
    .orderBy('deviceNo')
    .execute();

async function timelineOf(db: Db, caller: Caller, orderId: string) {
  const steps = await db
    .selectFrom('work_order_steps as step')
    .leftJoin('accounts', 'accounts.id', 'step.userId')
    .select(['step.id', 'at', 'action', 'note', 'until'])
    .select(personName('accounts')(caller).as('userName'))
    .where('orderId', '=', orderId)
    .orderBy('place', 'desc')
    .limit(MAX_SHOWN)
    .execute();
  return steps.reverse().map(({ at, until, ...step }) => ({
    ...step,
    at: isoTime(at),
    until: until === null ? null : isoTime(until),
  }));
}

async function openingsOf({ core }: Parts, caller: Caller, { siteId, taskId }: WorkOrder) {
  if (!taskId) return [];
  const records = await core.slowReads.all(
    core.reads
      .selectFrom('open_records as opening')
      .innerJoin('locks', 'locks.id', 'opening.lockId')
      .leftJoin('accounts', 'accounts.id', 'opening.userId')
      .select(['opening.id', 'openedAt', 'deviceNo', 'illegal'])
      .select(personName('accounts')(caller).as('userName'))
      .where('opening.siteId', '=', siteId)
      .where('taskId', '=', taskId)
      .orderBy('openedAt', 'desc')
      .limit(MAX_SHOWN),
  );
  return records.map(({ openedAt, illegal, ...record }) => ({
    ...record,
    openedAt: isoTime(openedAt),
    illegal: illegal === 1,
  }));
}

async function alarmsOf({ core, stores }: Parts, caller: Caller, orderId: string) {
  const query = visibleRows(core.reads, stores.alarms, WHOLE_ESTATE)
    .where('alarms.orderId', '=', orderId)
    .limit(MAX_SHOWN);
  const rows = await readRows(core, stores.alarms, caller, query, ['title', 'device', 'active']);
  return rows.map(({ id, title, device, active }) => ({
    id,
    title: String(title),
    device: String(device),
    active: !!active,
  }));
}

export function detailsRoute(parts: Parts): Route {
  const { reads, clock } = parts.core;
  return route({
    method: 'GET',
    path: '/work-orders/:id/details',
    summary: 'Its timeline, files, alarms and openings, and while it is under way its doors',
    access: workOrders.marks.view,
    async handle({ caller, id }): Promise<OrderDetails> {
      const order = (await requireRow(reads, parts.stores.orders, caller, id)) as WorkOrder;
      const { withdrawsAt, location } = await reads
        .selectFrom('work_orders')
        .innerJoin('sites', 'sites.id', 'siteId')
        .select(['withdrawsAt', 'location'])
        .where('work_orders.id', '=', id)
        .executeTakeFirstOrThrow();
      const graceUntil = withdrawsAt && withdrawsAt > clock.now() ? isoTime(withdrawsAt) : null;
      const accessUntil = UNDER_WAY.includes(order.status) ? order.endsAt : graceUntil;
      const present = reads
        .selectFrom('sign_ins')
        .select('id')
        .where((eb) => eb.and({ orderId: id, userId: caller.accountId }))
        .where('leftAt', 'is', null);
      return {
        timeline: await timelineOf(reads, caller, id),
        files: await filesOf(reads, id).execute(),
        alarms: await alarmsOf(parts, caller, id),
        openings: await openingsOf(parts, caller, order),
        doors: accessUntil && order.mine ? await doorsAt(reads, order.siteId) : [],
        location: accessUntil && location,
        accessUntil,
        onSite: !!(await present.executeTakeFirst()),
        needsPhoto: await needsPhoto(reads, caller.accountId),
      };
    },
  });
}
