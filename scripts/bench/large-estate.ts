import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { ALARM_TYPES } from '../../server/contract/alarms.ts';
import { ApplianceProcess } from './appliance-process.ts';
import { FAR_OFF, lockNo, secretOf } from './doors.ts';
import { KEY_NO } from './load-lock.ts';

export const DAYS = 400;
const DAY_MS = 86_400_000;
const [DISTRICTS, CUSTOMERS, SITES_A_TASK] = [25, 10, 250];

/** `share` is of the full size, which is 10,000 locks and 5 million openings. */
export const estateOf = (share: number) => ({
  sites: 2500 * share,
  locks: 10_000 * share,
  openings: 5_000_000 * share,
  alarms: 250_000 * share,
  outages: 100_000 * share,
  orders: 60_000 * share,
  findings: 50_000 * share,
});
export type Estate = ReturnType<typeof estateOf>;

/** Where it is past nine in the evening, so that today has nearly all its rows. */
function eveningZone() {
  const behind = ((new Date().getUTCHours() + 3 + 12) % 24) - 12;
  return `Etc/GMT${behind < 0 ? '' : '+'}${behind}`;
}

/** Sites, locks and equipment come in through the appliance's own import. */
async function importEstate(data: string, size: Estate) {
  const appliance = await ApplianceProcess.start(data);
  await appliance.signIn();
  await appliance.call('/sys-config/modify', { timeZone: eveningZone(), deviceImportKb: 10_000 });
  await appliance.importRows('districts', DISTRICTS, (n) => ({ name: `District ${n}` }));
  await appliance.importRows('customers', CUSTOMERS, (n) => ({ name: `Customer ${n}` }));
  await appliance.importRows('sites', size.sites, (n) => ({
    ...{ name: `基准测试机房 ${n}`, code: `S${n}`, type: 'server-room' },
    ...{ longitude: 8 + (n % 50) / 10, latitude: 48 + n / 500 },
    districtId: `District ${Math.floor((n * DISTRICTS) / size.sites)}`,
    customerId: `Customer ${n % CUSTOMERS}`,
  }));
  await appliance.importRows('locks', size.locks, (n) => ({
    ...{ deviceNo: lockNo(n), secret: secretOf(n), type: 'A1901', installState: 'in-service' },
    siteId: `S${n % size.sites}`,
  }));
  await appliance.importRows('controllers', size.sites, (n) => ({
    ...{ deviceNo: `FSU${100_000 + n}`, siteId: `S${n}` },
    ...{ profile: 'reference-fsu-tcp', transport: 'dial-in', secret: 'a-secret-for-the-fsu' },
  }));
  await appliance.call('/accounts', { username: 'fitter', name: 'Fitter', roleId: 'role-visitor' });
  await appliance.importRows('keys', 1, () => ({ deviceNo: KEY_NO, holderId: 'fitter' }));
  await appliance.importRows('authorizations', size.sites / SITES_A_TASK, (task) => ({
    ...{ name: `Task ${task}`, userIds: 'fitter', endsAt: FAR_OFF },
    siteIds: Array.from({ length: SITES_A_TASK }, (_, n) => `S${task * SITES_A_TASK + n}`).join(
      '\n',
    ),
  }));
  await appliance.stop();
}

const oneOf = (names: string[], number: string) =>
  `'${JSON.stringify(names)}' ->> (${number} % ${names.length})`;

/** Their past is written straight into the stopped appliance's tables, evenly over time and at random over the locks. */
function addPast(data: string, size: Estate) {
  const db = new Sqlite(join(data, 'sitewarden.db'));
  db.pragma('synchronous = OFF');
  db.pragma('cache_size = -1000000');
  const [now, spanMs] = [Date.now(), DAYS * DAY_MS];
  const began = now - spanMs;
  const spread = (
    count: number,
  ) => `with recursive number(n) as (select 1 union all select n + 1 from number where n < ${count}),
    dated as materialized (select n, ${began} + n * ${spanMs} / ${count} as at, abs(random()) as luck from number),
    each as (select dated.*, printf('%036d', n) as id, door.id as "lockId", door."siteId", door."deviceNo"
      from dated cross join door on door.rowid = 1 + luck / 1000 % ${size.locks})`;
  const readings = Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`point${n}`, 53.5]));
  db.exec(`create temp table door as select id, "siteId", "deviceNo" from locks;
    ${spread(size.openings)}
    insert into open_records (id, "nodeId", revision, "lockId", "siteId", epoch, "openSeq", "closeSeq", type, method, "keyNo",
      status, illegal, incomplete, "clockWrong", "openedAt", "closedAt", "deviceOpenedAt", "deviceClosedAt", "doorOpenedAt", "doorClosedAt", "receivedAt")
    select id, 'bench', 1, "lockId", "siteId", 1, 4 * n, 4 * n + 3, 'unlock', ${oneOf(['key', 'key', 'bluetooth', 'scan', 'remote'], 'luck')},
      'K' || (1000000 + n % 500), 'closed', luck % 997 = 0, 0, 0, at, at + 40000, at, at + 40000, at + 3000, at + 35000, at + 100 from each;

    ${spread(size.alarms)}
    insert into alarms (id, "nodeId", revision, key, latest, "deviceId", "deviceKind", "deviceNo", "siteId", type, level, status, active, count,
      "eventOwed", raises, escalation, "firstRaisedAt", "raisedAt", "changedAt", "raisesSince", "acknowledgedAt", "clearedAt")
    select id, 'bench', 1, id, 0, "lockId", 'lock', "deviceNo", "siteId", ${oneOf(Object.keys(ALARM_TYPES), 'luck')},
      ${oneOf(['critical', 'major', 'minor', 'warning'], 'n')},
      case when n > ${size.alarms - 1000} then ${oneOf(['pending', 'accessed', 'accessed'], 'n')} else 'lifted' end,
      0, 1, 0, 1, 0, at, at, at, at, at + luck % 600000, at + luck % 9000000 from each;

    ${spread(size.outages)}
    insert into outages (id, "nodeId", revision, "deviceId", "siteId", cause, "startedAt", "endedAt")
    select id, 'bench', 1, "lockId", "siteId", 'link', at, min(${now}, at + luck % 7200000) from each;

    ${spread(size.orders)}
    insert into work_orders (id, "nodeId", revision, "createdAt", "updatedAt", number, status, type, source, "siteId", "startsAt", "endsAt", "completedAt")
    select id, 'bench', 1, at, at, 'W' || n, iif(n > ${size.orders - 300}, 'pending', 'archived'), ${oneOf(['repair', 'inspection'], 'n')},
      'manual', "siteId", at, at + 14400000, iif(n > ${size.orders - 300}, null, at + luck % 16000000) from each;

    ${spread(size.findings)}
    insert into findings (id, "nodeId", revision, key, rule, "siteId", "deviceId", "deviceNo", evidence, status, at, "foundAt")
    select id, 'bench', 1, id, 'no-order', "siteId", "lockId", "deviceNo", '{"count":1,"day":"2030-01-01","first":"09:00","last":"09:00"}',
      iif(n % 10 = 0, 'open', 'checked'), at, at from each;

    with recursive day(n) as (select 0 union all select n + 1 from day where n < ${DAYS}),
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

async function untilRolledUp(data: string) {
  const appliance = await ApplianceProcess.start(data);
  const db = new Sqlite(join(data, 'sitewarden.db'), { readonly: true });
  const made = db
    .prepare<[], number>("select count(*) from rollups where series = 'energy' and claim is null")
    .pluck();
  while ((made.get() ?? 0) < DAYS - 1) await pause(500);
  db.close();
  await appliance.stop();
}

/**
 * The data folder of an estate of this size, made under `parent` unless it is there. `BENCH_ESTATE` names
 * a folder in which to keep them between runs, since making one takes minutes.
 */
export async function largeEstate(parent: string, size: Estate) {
  const data = join(process.env.BENCH_ESTATE ?? parent, `estate-of-${size.locks}`);
  if (existsSync(data)) return data;
  await importEstate(data, size);
  addPast(data, size);
  await untilRolledUp(data);
  return data;
}
