import { sql } from 'kysely';
import { reports, signIns } from '../contract/resources/field-work.ts';
import { UNDER_WAY, UNFINISHED, workOrders } from '../contract/resources/work-orders.ts';
import type { Core } from '../core.ts';
import {
  ALWAYS,
  type Condition,
  flagOf,
  isOneOf,
  personName,
  secondsBetween,
} from '../db/expressions.ts';
import { isWholeEstate, type Scope, siteInScope } from '../identity/scope.ts';
import type { ResourceStore } from '../resources/store.ts';
import { districtFilter, PLACE_FILTERS } from '../sites/district-tree.ts';
import { isLockedDown } from '../sites/site-store.ts';

/** True for an order that has been dispatched to this person. Being proposed for one tells them nothing. */
export const isCrew = (userId: string): Condition =>
  sql`(work_orders."taskId" is not null and (work_orders."leadId" = ${userId}
    or work_orders.id in (select "orderId" from work_order_crew where "userId" = ${userId})))`;

/** A flag's filter as a bare condition, which an index can serve. */
const indexed =
  (condition: Condition) =>
  (value: string): Condition =>
    value === 'true' ? condition : sql`not (${condition})`;

/** What is at a site in scope, and one's own anywhere. */
function atSite(table: 'work_orders' | 'sign_ins' | 'reports', own: (userId: string) => Condition) {
  return {
    table,
    history: 'createdAt',
    joins: [
      ['sites', 'sites.id', `${table}.siteId`],
      ['districts', 'districts.id', 'sites.districtId'],
    ],
    columns: {
      siteName: 'sites.name',
      districtId: 'sites.districtId',
      districtName: 'districts.name',
    },
    filters: districtFilter(),
    inScope: (scope: Scope): Condition =>
      isWholeEstate(scope)
        ? ALWAYS
        : sql`(${siteInScope(scope, `${table}.siteId`)} or ${own(scope.accountId)})`,
  } satisfies Omit<ResourceStore, 'resource' | 'search'>;
}

export function orderStore({ clock }: Core): ResourceStore {
  const base = atSite('work_orders', isCrew);
  return {
    ...base,
    resource: workOrders,
    joins: [
      ...base.joins,
      ['locks', 'locks.id', 'work_orders.lockId'],
      ['tasks', 'tasks.id', 'work_orders.taskId'],
      ['accounts as leader', 'leader.id', 'work_orders.leadId'],
      ['accounts as reviewer', 'reviewer.id', 'work_orders.reviewerId'],
      ['accounts as creator', 'creator.id', 'work_orders.createdBy'],
    ],
    columns: {
      ...base.columns,
      deviceNo: 'locks.deviceNo',
      taskName: 'tasks.name',
      ...PLACE_FILTERS,
      completed: flagOf(sql`work_orders."completedAt" is not null`),
      completionS: secondsBetween('work_orders.createdAt', 'work_orders.completedAt'),
      leadName: personName('leader'),
      reviewerName: personName('reviewer'),
      creatorName: personName('creator'),
      people: (viewer) =>
        sql`(select string_agg(${personName('member')(viewer)}, ${sql.lit(viewer.language === 'zh-CN' ? '、' : ', ')} order by member.id)
          from work_order_crew join accounts as member on member.id = work_order_crew."userId"
          where work_order_crew."orderId" = work_orders.id)`,
      overdue: () =>
        flagOf(sql`case when ${isOneOf('work_orders.status', UNDER_WAY)} then ${clock.now()}
          else work_orders."completedAt" end > work_orders."endsAt"`),
      unreviewed: flagOf(sql`work_orders.emergency = 1 and work_orders."reviewedAt" is null`),
      lockedDown: flagOf(isLockedDown('work_orders.siteId')),
      mine: ({ scope }) => flagOf(isCrew(scope.accountId)),
      unfinished: flagOf(isOneOf('work_orders.status', UNFINISHED)),
    },
    filters: { ...base.filters, unfinished: indexed(isOneOf('work_orders.status', UNFINISHED)) },
    links: { crewIds: { table: 'work_order_crew', own: 'orderId', other: 'userId' } },
    search: ['number', 'siteName', 'leadName', 'people', 'remark'],
  };
}

export function signInStore({ clock }: Core): ResourceStore {
  const base = atSite('sign_ins', (userId) => sql`sign_ins."userId" = ${userId}`);
  return {
    ...base,
    resource: signIns,
    joins: [
      ...base.joins,
      ['work_orders', 'work_orders.id', 'sign_ins.orderId'],
      ['locks', 'locks.id', 'sign_ins.lockId'],
      ['accounts', 'accounts.id', 'sign_ins.userId'],
    ],
    columns: {
      ...base.columns,
      orderNo: 'work_orders.number',
      endsAt: 'work_orders.endsAt',
      deviceNo: 'locks.deviceNo',
      userName: personName('accounts'),
      hasPhoto: flagOf(sql`sign_ins."photoHash" is not null`),
      onSite: flagOf(sql`sign_ins."leftAt" is null`),
      presence: () => sql`case when sign_ins."leftAt" is not null then 'left'
        when work_orders."endsAt" < ${clock.now()} then 'overstaying' else 'present' end`,
    },
    filters: { ...base.filters, onSite: indexed(sql`sign_ins."leftAt" is null`) },
    search: ['userName', 'siteName', 'orderNo', 'place', 'remark'],
  };
}

export function reportStore(): ResourceStore {
  const base = atSite('reports', (userId) => sql`reports."createdBy" = ${userId}`);
  return {
    ...base,
    resource: reports,
    joins: [
      ...base.joins,
      ['work_orders', 'work_orders.id', 'reports.orderId'],
      ['accounts as reporter', 'reporter.id', 'reports.createdBy'],
      ['accounts as processor', 'processor.id', 'reports.processorId'],
    ],
    columns: {
      ...base.columns,
      orderNo: 'work_orders.number',
      reporterName: personName('reporter'),
      processorName: personName('processor'),
      attachmentCount: sql`(select count(*) from attachments where "ownerId" = reports.id)`,
    },
    search: ['number', 'content', 'siteName', 'reporterName', 'opinion'],
  };
}
