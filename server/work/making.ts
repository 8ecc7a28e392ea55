import { fieldMessages } from '../contract/field-messages.ts';
import type { ValuesOf } from '../contract/fields.ts';
import { MAX_HANDLED_TOGETHER } from '../contract/resources/alarms.ts';
import {
  MAX_EMERGENCY_HOURS,
  newOrderFields,
  planFields,
  UNDER_WAY,
  type WorkOrder,
  workOrders,
} from '../contract/resources/work-orders.ts';
import { text } from '../contract/text.ts';
import type { Transferred } from '../contract/work.ts';
import { isOneOf } from '../db/expressions.ts';
import type { Db } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import { ApiError, invalidField } from '../http/api-error.ts';
import { type Route, route } from '../http/route.ts';
import { beyondOwnRights } from '../identity/authority.ts';
import type { Caller } from '../identity/sessions.ts';
import { bulkRoute } from '../resources/bulk-routes.ts';
import { requireRow } from '../resources/reading.ts';
import { isoTime } from '../system/iso-time.ts';
import { checkCrew, checkWindow, requireSite, wrongState } from './checks.ts';
import { Desk } from './desk.ts';
import { freeNumber } from './numbers.ts';
import type { Parts } from './parts.ts';
import { verdictOf } from './reports.ts';

const MAX_SITES_TOGETHER = 50;

const FAULTS = {
  mayNotDispatch: text(
    'An emergency order is dispatched at once, which takes the right to review orders',
    '紧急工单会立即派单，需要工单审核权限',
  ),
  emergencyTooLong: text(
    `An emergency order ends within ${MAX_EMERGENCY_HOURS} hours`,
    `紧急工单须在 ${MAX_EMERGENCY_HOURS} 小时内结束`,
  ),
  reportTaken: text(
    'This report has been rejected, or has a work order already',
    '该上报已被驳回，或已生成工单',
  ),
  lockTaken: (number: string) =>
    text(
      `Work order ${number} is already open for this lock`,
      `该电子锁已有未完成的工单 ${number}`,
    ),
  noneFree: text(
    'These alarms have been lifted, have a work order already, or are at no site',
    '这些告警已解除、已转工单或不属于任何站点',
  ),
  manySites: text(
    `Select the alarms of ${MAX_SITES_TOGETHER} sites at most`,
    `每次最多选择 ${MAX_SITES_TOGETHER} 个站点的告警`,
  ),
};

type Plan = ValuesOf<typeof planFields> &
  Pick<WorkOrder, 'siteId' | 'source'> & { lockId?: string | null };

/** The writer holds the site and the people to the caller's scope. */
async function makeOrder(parts: Parts, tx: Tx, caller: Caller, plan: Plan): Promise<Desk> {
  const { core, writer, stores } = parts;
  const now = core.clock.now();
  checkWindow(now, plan);
  if (plan.emergency) {
    if (!caller.marks.includes('work-orders:review'))
      throw beyondOwnRights(FAULTS.mayNotDispatch, 'emergency');
    if (Date.parse(plan.endsAt) > now + MAX_EMERGENCY_HOURS * 3_600_000)
      throw invalidField('endsAt', FAULTS.emergencyTooLong);
    await checkCrew(tx.db, caller, plan);
  }
  const order = await writer.createIn(tx, stores.orders, caller, {
    ...plan,
    // On the minute, so that a lock whose clock is a little slow lets them in at once.
    startsAt: plan.startsAt ?? isoTime(now - (now % 60_000)),
    number: await freeNumber(core, tx.db, 'work_orders'),
    status: 'pending',
  });
  const desk = new Desk(parts, tx, order as WorkOrder, caller.actor);
  await desk.addToTimeline('order-create', {});
  if (plan.emergency) await desk.dispatch('order-emergency', {});
  return desk;
}

const freeAlarms = (db: Db) =>
  db
    .selectFrom('alarms')
    .select(['id', 'siteId', 'deviceKind'])
    .where('status', '!=', 'lifted')
    .where('deviceKind', 'not in', ['edge', 'appliance'])
    .where('orderStage', 'is', null);

/** Two dispatchers who meet the same offline lock must not send two crews. */
async function refuseSecondOrder(db: Db, lockId: string, siteId: string) {
  const ofAlarm = db
    .selectFrom('alarms')
    .select('orderId')
    .where('deviceId', '=', lockId)
    .where('type', '=', 'offline');
  const first = await db
    .selectFrom('work_orders')
    .select('number')
    .where('siteId', '=', siteId)
    .where('status', 'in', ['pending', ...UNDER_WAY])
    .where((eb) => eb.or([eb('lockId', '=', lockId), eb('id', 'in', ofAlarm)]))
    .executeTakeFirst();
  if (first) throw wrongState(FAULTS.lockTaken(first.number));
}

export function makingRoutes(parts: Parts): Route[] {
  const { core, writer, handling, stores } = parts;

  const takeLock = async (tx: Tx, caller: Caller, order: WorkOrder, lockId: string) => {
    const offline = freeAlarms(tx.db).where('deviceId', '=', lockId).where('type', '=', 'offline');
    const alarms = await offline.where('siteId', '=', order.siteId).execute();
    const ids = alarms.map(({ id }) => id);
    if (ids.length > 0) await handling.transfer(tx, ids, order.id, caller.actor);
  };
  const takeReport = async (tx: Tx, caller: Caller, order: WorkOrder, id: string) => {
    if (!caller.marks.includes('reports:process')) throw new ApiError('forbidden');
    const report = await requireRow(tx.db, stores.reports, caller, id);
    if (report.siteId !== order.siteId)
      throw invalidField('reportId', fieldMessages.notFound(newOrderFields.reportId));
    if (report.status === 'rejected' || report.orderId) throw wrongState(FAULTS.reportTaken);
    const verdict = report.status === 'pending' && verdictOf(core, caller, 'agreed');
    await writer.updateIn(tx, stores.reports, caller, id, { ...verdict, orderId: order.id });
  };

  return [
    route({
      method: 'POST',
      path: '/work-orders',
      summary:
        'Make a work order: by hand, from a report, or for an offline lock, whose alarm it takes',
      access: ['work-orders:create'],
      body: newOrderFields,
      returns: { row: workOrders },
      handle: ({ caller, body: { reportId, ...plan } }) =>
        core.writes.run(async (tx) => {
          const { lockId, siteId } = plan;
          const lock = tx.db.selectFrom('locks').select('id').where('id', '=', lockId);
          if (lockId && !(await lock.where('siteId', '=', siteId).executeTakeFirst()))
            throw invalidField('lockId', fieldMessages.notFound(newOrderFields.lockId));
          if (lockId && !reportId) {
            await requireSite(tx.db, caller, siteId);
            await refuseSecondOrder(tx.db, lockId, siteId);
          }
          const source = reportId ? 'report' : lockId ? 'offline-lock' : 'manual';
          const { order } = await makeOrder(parts, tx, caller, { ...plan, source });
          if (lockId) await takeLock(tx, caller, order, lockId);
          if (reportId) await takeReport(tx, caller, order, reportId);
          return requireRow(tx.db, stores.orders, caller, order.id);
        }),
    }),
    bulkRoute(core, stores.alarms, {
      name: 'transfer',
      summary:
        'Make one work order for each site of these alarms. It needs alarms:view too, and answers {items, skipped}',
      marks: ['work-orders:create'],
      action: 'order-create',
      fields: planFields,
      limit: MAX_HANDLED_TOGETHER,
      names: ['status'],
      handle: (rows, { caller, body }) =>
        core.writes.run(async (tx): Promise<Transferred> => {
          if (!caller.marks.includes('alarms:view')) throw new ApiError('forbidden');
          const given = Object.keys(planFields).map((name) => [name, body[name]]);
          const plan = Object.fromEntries(given) as ValuesOf<typeof planFields>;
          const selected = rows.map(({ id }) => id);
          const free = await freeAlarms(tx.db).where(isOneOf('id', selected)).execute();
          const siteIds = new Set(free.map(({ siteId }) => siteId));
          if (siteIds.size === 0) throw wrongState(FAULTS.noneFree);
          if (siteIds.size > MAX_SITES_TOGETHER) throw invalidField('ids', FAULTS.manySites);
          const items = [];
          for (const siteId of siteIds) {
            const alarms = free.filter((alarm) => alarm.siteId === siteId);
            const kind = (['lock', 'gateway', 'controller', 'camera'] as const).find((candidate) =>
              alarms.every(({ deviceKind }) => deviceKind === candidate),
            );
            const { order } = await makeOrder(parts, tx, caller, {
              ...plan,
              ...{ siteId, source: 'alarm', deviceType: plan.deviceType ?? kind ?? null },
            });
            const ids = alarms.map(({ id }) => id);
            await handling.transfer(tx, ids, order.id, caller.actor);
            const [number, siteName] = [String(order.number), String(order.siteName)];
            items.push({ id: order.id, number, siteName, alarmCount: ids.length });
          }
          return { items, skipped: rows.length - free.length };
        }),
    }),
  ];
}
