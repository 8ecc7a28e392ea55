import { sql } from 'kysely';
import type { Model } from '../../drivers/profiles/model.ts';
import {
  alarmRules,
  alarmTypes,
  MAX_WINDOW_DAYS,
  maintenanceWindows,
  type RulePoint,
} from '../contract/resources/alarm-rules.ts';
import { lockReadingFields } from '../contract/resources/lock-state.ts';
import { type Language, text } from '../contract/text.ts';
import { type Core, isOwnRow } from '../core.ts';
import { ALWAYS, allOf, type Condition, inLanguage, isOneOf, NEVER } from '../db/expressions.ts';
import type { Tx } from '../db/write-queue.ts';
import type { Catalogue } from '../equipment/profiles/catalogue.ts';
import { invalidField } from '../http/api-error.ts';
import { type Route, route } from '../http/route.ts';
import type { Values } from '../http/validate.ts';
import { isNarrowed, isWholeEstate, type Scope, siteInScope } from '../identity/scope.ts';
import type { ResourceStore } from '../resources/store.ts';
import { isoTime } from '../system/iso-time.ts';
import type { AlarmEngine } from './engine.ts';
import { MEASURED } from './sources/locks.ts';
import { isUnlifted, typeName } from './store.ts';

const DAY_MS = 86_400_000;
const FAULTS = {
  both: text('Choose a site or a district, not both', '请选择站点或区域之一，不能同时选择'),
  neither: text('Please select the site', '请选择站点'),
  noSuchPoint: text('No lock or model has this reading', '没有任何锁或型号具有该测点'),
  notOfModel: text('This model has no such reading', '该型号没有此测点'),
  backwards: text('The end must be after the start', '结束时间必须晚于开始时间'),
  tooLong: text(
    `A window lasts ${MAX_WINDOW_DAYS} days at most`,
    `维护时段最长 ${MAX_WINDOW_DAYS} 天`,
  ),
};

const placeJoins = (table: string): ResourceStore['joins'] => [
  ['sites', 'sites.id', `${table}.siteId`],
  ['districts', 'districts.id', `${table}.districtId`],
];
const PLACE_NAMES = { siteName: 'sites.name', districtName: 'districts.name' };

/** A district counts with all below it, so only a scope that has all of that holds it. */
function placeInScope(scope: Scope, table: string): Condition {
  if (isWholeEstate(scope)) return ALWAYS;
  const holdsDistricts = scope.kind === 'district-and-below' && !isNarrowed(scope);
  const district = holdsDistricts ? isOneOf(`${table}.districtId`, scope.districtIds) : NEVER;
  return sql`(${siteInScope(scope, `${table}.siteId`)} or ${district})`;
}

export function typeStore(engine: AlarmEngine): ResourceStore {
  return {
    resource: alarmTypes,
    table: 'alarm_types',
    joins: [],
    columns: { title: ({ language }) => typeName('alarm_types.id', language) },
    search: ['title'],
    inScope: () => ALWAYS,
    rules: {
      async written(tx, { id, changes }) {
        if (changes.enabled === false) await engine.withdraw(tx, sql`key like ${`% ${id} %`}`);
      },
    },
  };
}

function pointsOf(models: Model[], language: Language): RulePoint[] {
  const ofLocks = MEASURED.map((id) => ({ id, ...lockReadingFields[id] }));
  const all = [...models.flatMap(({ points }) => points), ...ofLocks];
  const first = all.filter((point, place) => all.findIndex(({ id }) => id === point.id) === place);
  return first.map(({ id, label, unit }) => ({
    point: id,
    label: label[language],
    unit: unit ?? null,
  }));
}

export function rulePointsRoute(catalogue: Catalogue): Route {
  return route({
    method: 'GET',
    path: '/alarm-rules/points',
    summary: 'The readings that a threshold rule can be about',
    access: alarmRules.marks.view,
    handle: ({ caller }) => ({ items: pointsOf(catalogue.all, caller.language) }),
  });
}

export function ruleStore(engine: AlarmEngine, catalogue: Catalogue): ResourceStore {
  const checkPoint = async ({ db }: Tx, { point, profile, controllerId }: Values) => {
    const device = db
      .selectFrom('controllers')
      .select('profile')
      .where('id', '=', String(controllerId));
    const named = [profile, controllerId && (await device.executeTakeFirst())?.profile].filter(
      Boolean,
    );
    const has = (model: Model) => model.points.some(({ id }) => id === point);
    if (!named.every((id) => has(catalogue.get(id))))
      throw invalidField('point', FAULTS.notOfModel);
    if (!catalogue.all.some(has) && !MEASURED.some((id) => id === point))
      throw invalidField('point', FAULTS.noSuchPoint);
  };
  return {
    resource: alarmRules,
    table: 'alarm_rules',
    joins: [
      ...placeJoins('alarm_rules'),
      ['profiles', 'profiles.id', 'alarm_rules.profile'],
      ['controllers', 'controllers.id', 'alarm_rules.controllerId'],
    ],
    columns: {
      ...PLACE_NAMES,
      profileName: inLanguage('profiles.name'),
      controllerNo: 'controllers.deviceNo',
    },
    search: ['name', 'point', 'siteName', 'districtName'],
    // A rule for everywhere concerns everybody. Only someone with the whole estate can change any.
    inScope: (scope) =>
      allOf([
        sql`(coalesce(alarm_rules."siteId", alarm_rules."districtId") is null or ${placeInScope(scope, 'alarm_rules')})`,
        sql`(controllers.id is null or ${siteInScope(scope, 'controllers.siteId')})`,
      ]),
    rules: {
      unique: 'name',
      async check(tx, { action, before, changes }) {
        const rule = { ...before, ...changes };
        if (action === 'deleted') return undefined;
        if (rule.siteId && rule.districtId) throw invalidField('districtId', FAULTS.both);
        await checkPoint(tx, rule);
        return undefined;
      },
      async written(tx, { id, action, changes }) {
        const reach = [
          'point',
          'comparison',
          'profile',
          'controllerId',
          'siteId',
          'districtId',
          'enabled',
        ];
        if (action === 'deleted' || (action === 'updated' && reach.some((name) => name in changes)))
          await engine.withdraw(tx, sql`key like ${`% threshold ${id} %`}`);
      },
    },
  };
}

export function windowStore(core: Core, engine: AlarmEngine): ResourceStore {
  const { clock } = core;
  return {
    resource: maintenanceWindows,
    table: 'maintenance_windows',
    joins: placeJoins('maintenance_windows'),
    columns: {
      ...PLACE_NAMES,
      state: () => sql`case when maintenance_windows."endsAt" <= ${clock.now()} then 'over'
        when maintenance_windows."startsAt" <= ${clock.now()} then 'current' else 'planned' end`,
    },
    search: ['name', 'siteName', 'districtName'],
    inScope: (scope) => placeInScope(scope, 'maintenance_windows'),
    rules: {
      unique: 'name',
      defaults: { startsAt: () => isoTime(clock.now()) },
      async check(_tx, { action, before, changes }) {
        const { siteId, districtId, startsAt, endsAt } = { ...before, ...changes };
        const lengthMs = Date.parse(String(endsAt)) - Date.parse(String(startsAt));
        if (action === 'deleted') return undefined;
        if (!siteId === !districtId)
          throw siteId
            ? invalidField('districtId', FAULTS.both)
            : invalidField('siteId', FAULTS.neither);
        if (lengthMs <= 0) throw invalidField('endsAt', FAULTS.backwards);
        if (lengthMs > MAX_WINDOW_DAYS * DAY_MS) throw invalidField('endsAt', FAULTS.tooLong);
        return undefined;
      },
      // It may have been cut short, so what it holds back is looked at again.
      async written(tx, { action }) {
        if (action === 'created') return;
        const now = clock.now();
        await tx.db
          .updateTable('alarms')
          .set({ dueAt: now })
          .where(isUnlifted)
          .where(isOwnRow(core))
          .where('quiet', '=', 'maintenance')
          .execute();
        tx.afterCommit(() => engine.waker.by(now));
      },
    },
  };
}
