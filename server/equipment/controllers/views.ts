import { sql } from 'kysely';
import { type Point, pointOf } from '../../../drivers/profiles/model.ts';
import type { Row } from '../../contract/resource.ts';
import {
  airConditioners,
  CLIMATE_POINTS,
  CLIMATE_SETTINGS,
} from '../../contract/resources/air-conditioners.ts';
import { siteReadings } from '../../contract/resources/controllers.ts';
import type { Language } from '../../contract/text.ts';
import { allOf, inLanguage, jsonNumber } from '../../db/expressions.ts';
import { siteInScope } from '../../identity/scope.ts';
import type { ResourceStore } from '../../resources/store.ts';
import { districtFilter } from '../../sites/district-tree.ts';
import { isBehindSilence, unlessSilent } from '../../sync/silence.ts';
import type { Catalogue } from '../profiles/catalogue.ts';
import { LATEST, samplesIn } from '../readings/latest.ts';
import { readingsOf, summaryOf } from '../readings/wording.ts';

/** From `controllers` to its site, profile and state. */
export const CONTROLLER_JOINS: ResourceStore['joins'] = [
  ['sites', 'sites.id', 'controllers.siteId'],
  ['districts', 'districts.id', 'sites.districtId'],
  ['profiles', 'profiles.id', 'controllers.profile'],
  ['controller_states', 'controller_states.controllerId', 'controllers.id'],
];

export const PLACE_COLUMNS = {
  siteName: 'sites.name',
  districtId: 'sites.districtId',
  districtName: 'districts.name',
  lastSeenAt: 'controller_states.lastSeenAt',
  presence: sql`case when controllers.status = 'disabled' then 'disabled'
    when ${isBehindSilence('controllers')} then 'unknown'
    when controller_states.online = 1 then 'online'
    when controller_states.fault is null then 'connecting' else 'offline' end`,
};

/** What the resources that are rows of `controllers` share. */
export const ofControllers = () =>
  ({
    table: 'controllers',
    joins: CONTROLLER_JOINS,
    columns: {
      ...PLACE_COLUMNS,
      profileName: inLanguage('profiles.name'),
      kind: 'profiles.kind',
      online: unlessSilent('controllers', sql`coalesce(controller_states.online, 0)`, 0),
      alarming: 'controller_states.alarming',
      fault: 'controller_states.fault',
      // Until `present` words it.
      summary: LATEST,
    },
    filters: districtFilter(),
    search: ['deviceNo', 'name', 'siteName', 'profileName'],
    inScope: (scope) => siteInScope(scope, 'controllers.siteId'),
  }) satisfies Omit<ResourceStore, 'resource'>;

export function readingsIn(catalogue: Catalogue, row: Row, language: Language) {
  const age = { at: row.lastSeenAt as string | null, stale: !row.online || !!row.fault };
  return readingsOf(catalogue.get(row.profile), samplesIn(row.summary), age, language);
}

export function siteReadingStore(catalogue: Catalogue): ResourceStore {
  return {
    ...ofControllers(),
    resource: siteReadings,
    present(row, { language }) {
      const readings = readingsIn(catalogue, row, language);
      return { ...row, readings, summary: summaryOf(readings, language) };
    },
  };
}

export function airConditionerStore(catalogue: Catalogue): ResourceStore {
  const base = ofControllers();
  const values = CLIMATE_POINTS.map((point) => [
    point,
    jsonNumber('controller_states.readings', point),
  ]);
  return {
    ...base,
    resource: airConditioners,
    columns: { ...base.columns, ...Object.fromEntries(values) },
    inScope: (scope) => allOf([base.inScope(scope), sql`profiles.kind = 'air-conditioner'`]),
    present(row) {
      const declared = (point: string) => pointOf<Point>(catalogue.get(row.profile), point);
      return {
        ...row,
        unsupported: CLIMATE_POINTS.filter((point) => !declared(point)),
        writable: CLIMATE_SETTINGS.filter((point) => declared(point)?.setting),
      };
    },
  };
}
