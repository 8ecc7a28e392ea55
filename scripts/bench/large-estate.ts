import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { ALARM_TYPES } from '../../server/contract/alarms.ts';
import { ApplianceProcess } from './appliance-process.ts';

export const ESTATE = { sites: 2500, districts: 25, customers: 10, locksEach: 3, days: 400 };
export const ROWS = {
  openings: 5_000_000,
  alarms: 250_000,
  outages: 100_000,
  orders: 60_000,
  findings: 50_000,
};

const DAY_MS = 86_400_000;
const LOCKS = ESTATE.sites * ESTATE.locksEach;

/** Where it is past nine in the evening, so that today has nearly all its rows. */
function eveningZone() {
  const behind = ((new Date().getUTCHours() + 3 + 12) % 24) - 12;
  return `Etc/GMT${behind < 0 ? '' : '+'}${behind}`;
}

/** Sites, locks and equipment come in through the appliance's own import. */
async function importEstate(data: string) {
  const appliance = await ApplianceProcess.start(data);
  await appliance.signIn();
  await appliance.call('/sys-config/modify', { timeZone: eveningZone(), deviceImportKb: 10_000 });
  await appliance.importRows('districts', ESTATE.districts, (n) => ({ name: `District ${n}` }));
  await appliance.importRows('customers', ESTATE.customers, (n) => ({ name: `Customer ${n}` }));
  await appliance.importRows('sites', ESTATE.sites, (n) => ({
    ...{ name: `基准测试机房 ${n}`, code: `S${n}`, type: 'server-room' },
    ...{ longitude: 8 + (n % 50) / 10, latitude: 48 + n / 500 },
    districtId: `District ${Math.floor((n * ESTATE.districts) / ESTATE.sites)}`,
    customerId: `Customer ${n % ESTATE.customers}`,
  }));
  await appliance.importRows('locks', LOCKS, (n) => ({
    ...{ deviceNo: `BENCH${10_000 + n}`, type: 'A1901', installState: 'in-service' },
    siteId: `S${n % ESTATE.sites}`,
  }));
  await appliance.importRows('controllers', ESTATE.sites, (n) => ({
    ...{ deviceNo: `FSU${100_000 + n}`, siteId: `S${n}` },
    ...{ profile: 'reference-fsu-tcp', transport: 'dial-in', secret: 'a-secret-for-the-fsu' },
  }));
  await appliance.stop();
}

const oneOf = (names: string[], number: string) =>
  `'${JSON.stringify(names)}' ->> (${number} % ${names.length})`;

/** Their past is written straight into the stopped appliance's tables, evenly over time and at random over the locks. */
function addPast(data: string) {
  const db = new Sqlite(join(data, 'sitewarden.db'));
  db.pragma('synchronous = OFF');
  db.pragma('cache_size = -1000000');
  const [now, spanMs] = [Date.now(), ESTATE.days * DAY_MS];
  const began = now - spanMs;
  const spread = (
    count: number,
  ) => `with recursive number(n) as (select 1 union all select n + 1 from number where n < ${count}),
    dated as materialized (select n, ${began} + n * ${spanMs} / ${count} as at, abs(random()) as luck from number),
    each as (select dated.*, printf('%036d', n) as id, door.id as "lockId", door."siteId", door."deviceNo"
      from dated cross join door on door.rowid = 1 + luck / 1000 % ${LOCKS})`;
  const readings = Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`point${n}`, 53.5]));
  db.exec(`create temp table door as select id, "siteId", "deviceNo" from locks;
    ${spread(ROWS.openings)}
    insert into open_records (id, "nodeId", revision, "lockId", "siteId", epoch, "openSeq", "closeSeq", type, method, "keyNo",
      status, illegal, incomplete, "clockWrong", "openedAt", "closedAt", "deviceOpenedAt", "deviceClosedAt", "doorOpenedAt", "doorClosedAt", "receivedAt")
    select id, 'bench', 1, "lockId", "siteId", 1, 4 * n, 4 * n + 3, 'unlock', ${oneOf(['key', 'key', 'bluetooth', 'scan', 'remote'], 'luck')},
      'K' || (1000000 + n % 500), 'closed', luck % 997 = 0, 0, 0, at, at + 40000, at, at + 40000, at + 3000, at + 35000, at + 100 from each;

    ${spread(ROWS.alarms)}
    insert into alarms (id, "nodeId", revision, key, latest, "deviceId", "deviceKind", "deviceNo", "siteId", type, level, status, active, count,
      "eventOwed", raises, escalation, "firstRaisedAt", "raisedAt", "changedAt", "raisesSince", "acknowledgedAt", "clearedAt")
    select id, 'bench', 1, id, 0, "lockId", 'lock', "deviceNo", "siteId", ${oneOf(Object.keys(ALARM_TYPES), 'luck')},
      ${oneOf(['critical', 'major', 'minor', 'warning'], 'n')},
      case when n > ${ROWS.alarms - 1000} then ${oneOf(['pending', 'accessed', 'accessed'], 'n')} else 'lifted' end,
      0, 1, 0, 1, 0, at, at, at, at, at + luck % 600000, at + luck % 9000000 from each;

    ${spread(ROWS.outages)}
    insert into outages (id, "nodeId", revision, "deviceId", "siteId", cause, "startedAt", "endedAt")
    select id, 'bench', 1, "lockId", "siteId", 'link', at, min(${now}, at + luck % 7200000) from each;

    ${spread(ROWS.orders)}
    insert into work_orders (id, "nodeId", revision, "createdAt", "updatedAt", number, status, type, source, "siteId", "startsAt", "endsAt", "completedAt")
    select id, 'bench', 1, at, at, 'W' || n, iif(n > ${ROWS.orders - 300}, 'pending', 'archived'), ${oneOf(['repair', 'inspection'], 'n')},
      'manual', "siteId", at, at + 14400000, iif(n > ${ROWS.orders - 300}, null, at + luck % 16000000) from each;

    ${spread(ROWS.findings)}
    insert into findings (id, "nodeId", revision, key, rule, "siteId", "deviceId", "deviceNo", evidence, status, at, "foundAt")
    select id, 'bench', 1, id, 'no-order', "siteId", "lockId", "deviceNo", '{"count":1,"day":"2030-01-01","first":"09:00","last":"09:00"}',
      iif(n % 10 = 0, 'open', 'checked'), at, at from each;

    with recursive day(n) as (select 0 union all select n + 1 from day where n < ${ESTATE.days}),
      noon as (select ${began - (began % DAY_MS) + DAY_MS / 2} + n * ${DAY_MS} as at from day)
    insert into energy_days (id, "deviceId", "siteId", day, wh)
    select at || id, id, "siteId", date(at / 1000, 'unixepoch'), 30000 + abs(random()) % 40000 from noon cross join controllers;

    insert into service_spans select id, id, "siteId", ${began}, null from (select id, "siteId" from locks union all select id, "siteId" from controllers);
    insert into lock_states ("lockId", online, "lockState", "doorState", "stateAt", "stateEpoch", "stateSeq", "lastSeenAt", "sleepsUntil", "missingEvents", "setAsideCount", "numbersReused")
    select id, 0, 'locked', 'closed', ${now}, 1, 1, ${now}, ${now + DAY_MS}, 0, 0, 0 from locks;
    insert into lock_readings ("lockId", "readingsAt", battery, power, "asOf") select id, ${now}, 80, iif(rowid % 500 = 0, 'off', 'on'), '{}' from locks;
    insert or replace into controller_states ("controllerId", online, "lastSeenAt", readings, namings, outputs, alarming)
    select id, 0, ${now}, '${JSON.stringify({ ...readings, mainsFailure: 0 })}', '{}', '', 0 from controllers;`);
  db.close();
}

export async function makeLargeEstate(data: string) {
  await importEstate(data);
  addPast(data);
}
