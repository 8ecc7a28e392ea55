import { sql } from 'kysely';
import { isCurrent } from '../alarms/store.ts';
import { type Ability, dialectsAbleTo } from '../contract/dialects.ts';
import { SERVING_STATES } from '../contract/resources/lock-life.ts';
import { ALWAYS, type Condition, NEVER } from '../db/expressions.ts';
import { isWholeEstate, type Scope, siteInScope } from '../identity/scope.ts';
import { isBehindSilence } from '../sync/silence.ts';

/* These are about `locks`, left-joined with `lock_states` and `lock_readings`. */

export const isNotRetired = (alias: string): Condition =>
  sql`${sql.ref(`${alias}.status`)} != 'retired'`;

export const dialectCan = (ability: Ability): Condition =>
  sql`locks.dialect in (${sql.join(dialectsAbleTo(ability).map((name) => sql.lit(name)))})`;

/** Only these locks are expected to be online. */
export const isServing: Condition = sql`(locks.status = 'activated'
  and locks."installState" in (${sql.join(SERVING_STATES.map((state) => sql.lit(state)))}))`;

export const presence = sql`case when ${isBehindSilence('locks')} and ${isServing} and locks.passive = 0 then 'unknown'
  when lock_states.online = 1 then case when ${isBehindSilence('locks')} then 'unknown' else 'online' end
  when locks.status != 'activated' then locks.status
  when locks.passive = 1 then 'passive'
  when lock_states."sleepsUntil" is not null then 'sleeping'
  when ${isServing} then 'offline' else 'not-in-service' end`;

/** While its alarm is current, so also once the door is shut again, until somebody has looked. */
export const wasForced: Condition = sql`locks.id in (select "deviceId" from alarms
  where ${isCurrent} and type = 'forced-door')`;

export const abnormal = sql`case
  when ${wasForced} or lock_states."lockState" = 'jammed' or lock_states."numbersReused" = 1
    or lock_readings.flood = 1 or lock_readings.smoke = 1 or lock_readings.box = 'open'
    or lock_readings.power = 'off' or lock_readings."builtInPower" = 'empty'
    or lock_readings."temperatureStatus" in ('high', 'low') then 1
  when lock_states."stateAt" is not null then 0 end`;

/** About `lock_readings` and `lockdown_orders`. */
export const hasLockdownOrder: Condition = sql`(coalesce(lock_readings."lockdownOrder", 0) >= coalesce(lockdown_orders.number, 0)
  and coalesce(lock_readings."lockedDown", 0) >= coalesce(lockdown_orders.active, 0))`;

export const lockdownState = sql`case
  when not ${dialectCan('lockdown')} then case when lockdown_orders.active = 1 then 'appliance-only' else 'none' end
  when ${hasLockdownOrder} then case when lock_readings."lockedDown" = 1 then 'confirmed' else 'none' end
  when lockdown_orders.active = 1 then 'ordered'
  when lock_readings."lockdownOrder" is null then 'none' else 'lifting' end`;

/** `held` is the column with the version that the device says it has. */
export const ioStateOf = (deviceId: string, held: string) => sql`(select case
    when max(version) is null then 'not-configured'
    when max(version) = ${sql.ref(held)} then 'confirmed' else 'pending' end
  from io_configurations where "deviceId" = ${sql.ref(deviceId)})`;

/** For a row of `sites`: the worst that is true of any of its locks in service, or of its equipment and serious alarms. */
export const siteHealth = sql`(select case
    when ${isBehindSilence('sites')} then 'unknown'
    when sites.id in (select (select "siteId" from controllers where id = "controllerId")
      from controller_states where online = 1 and alarming = 1) then 'abnormal'
    when sites.id in (select "siteId" from alarms
      where ${isCurrent} and level in ('critical', 'major') and type != 'offline') then 'abnormal'
    when count(*) = 0 then 'idle'
    when max(${abnormal}) = 1 then 'abnormal'
    when count(case when ${presence} = 'offline' then 1 end) > 0 then 'offline'
    when count(case when lock_states."doorState" = 'open' or lock_states."lockState" = 'unlocked' then 1 end) > 0 then 'open'
    else 'normal' end
  from locks
  left join lock_states on lock_states."lockId" = locks.id
  left join lock_readings on lock_readings."lockId" = locks.id
  where locks."siteId" = sites.id and locks."deletedAt" is null and ${isServing})`;

/** A lock with no site yet is in the scope of whoever added or claimed it. */
export function lockInScope(scope: Scope, alias = 'locks'): Condition {
  if (isWholeEstate(scope)) return ALWAYS;
  const column = (name: string) => sql.ref(`${alias}.${name}`);
  const theirs = scope.accountId
    ? sql`${scope.accountId} in (${column('createdBy')}, ${column('claimerId')})`
    : NEVER;
  return sql`(${siteInScope(scope, `${alias}.siteId`)} or (${column('siteId')} is null and ${theirs}))`;
}
