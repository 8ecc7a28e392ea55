import { sql } from 'kysely';
import { jsonNumber } from '../db/expressions.ts';
import { isBehindSilence } from '../sync/silence.ts';

const mainsFailure = jsonNumber('state.readings', 'mainsFailure');

/** 2 for a failure, which stands as a device's last word, and 1 for mains that a device in touch reports. */
const reportOf = (devices: string, states: string, hasFailed: unknown, isWell: unknown) =>
  sql`select case when ${hasFailed} then 2 when ${isWell} then 1 else 0 end as report
    from ${sql.table(devices)} as device ${sql.raw(states)}
    where device."siteId" = sites.id and device."deletedAt" is null and device.status = 'activated'`;

const isOff = sql`state.power = 'off'`;

/** For a row of `sites`: what its locks, gateways and equipment say of the mains. */
export const sitePower = sql`(select case when max(report) = 2 then 'failed'
  when max(report) = 1 and not ${isBehindSilence('sites')} then 'mains' else 'unknown' end from (
  ${reportOf(
    'locks',
    'join lock_readings as state on state."lockId" = device.id join lock_states as link on link."lockId" = device.id',
    isOff,
    sql`state.power = 'on' and (link.online = 1 or link."sleepsUntil" is not null)`,
  )}
  union all ${reportOf(
    'gateways',
    'join gateway_states as state on state."gatewayId" = device.id',
    isOff,
    sql`state.power = 'on' and state.online = 1`,
  )}
  union all ${reportOf(
    'controllers',
    'join controller_states as state on state."controllerId" = device.id',
    sql`${mainsFailure} = 1`,
    sql`${mainsFailure} = 0 and state.online = 1`,
  )}) as reports)`;
