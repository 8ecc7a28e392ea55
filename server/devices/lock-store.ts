import { sql } from 'kysely';
import { lockHealthFields, lockReadingFields } from '../contract/resources/lock-state.ts';
import { locks } from '../contract/resources/locks.ts';
import { siteInScope } from '../identity/scope.ts';
import type { ResourceStore } from '../resources/store.ts';
import { districtFilter } from '../sites/district-tree.ts';
import { hashSecret, newSecret } from '../system/secrets.ts';
import type { LockLinks } from './lock-links.ts';
import type { LockReadings } from './lock-readings.ts';
import type { LockStates } from './lock-states.ts';

/** A lock has no state row until it is first heard from. */
const stateOr = (column: string, fallback: string | number) =>
  sql`coalesce(${sql.ref(`lock_states.${column}`)}, ${sql.lit(fallback)})`;

const reading = (column: string) => sql.ref(`lock_readings.${column}`);

const abnormal = sql`case
  when ${sql.ref('lock_states.lockState')} = 'jammed' or ${reading('flood')} = 1 or ${reading('smoke')} = 1
    or ${reading('box')} = 'open' or ${reading('power')} = 'off' or ${reading('builtInPower')} = 'empty'
    or ${reading('temperatureStatus')} in ('high', 'low')
    or ${sql.ref('lock_states.numbersReused')} = 1 then 1
  when ${sql.ref('lock_states.stateAt')} is not null then 0 end`;

export function lockStore(
  states: LockStates,
  readings: LockReadings,
  links: LockLinks,
): ResourceStore {
  const reported = Object.keys({ ...lockReadingFields, ...lockHealthFields });
  return {
    resource: locks,
    table: 'locks',
    joins: [
      ['sites', 'sites.id', 'locks.siteId'],
      ['districts', 'districts.id', 'sites.districtId'],
      ['lock_states', 'lock_states.lockId', 'locks.id'],
      ['lock_readings', 'lock_readings.lockId', 'locks.id'],
    ],
    columns: {
      ...Object.fromEntries(reported.map((name) => [name, reading(name)])),
      siteName: 'sites.name',
      siteCode: 'sites.code',
      districtId: 'sites.districtId',
      districtName: 'districts.name',
      online: stateOr('online', 0),
      lockState: stateOr('lockState', 'unknown'),
      doorState: stateOr('doorState', 'unknown'),
      stateAt: 'lock_states.stateAt',
      lastSeenAt: 'lock_states.lastSeenAt',
      missingEvents: stateOr('missingEvents', 0),
      setAsideCount: stateOr('setAsideCount', 0),
      numbersReused: 'lock_states.numbersReused',
      epoch: sql`nullif(${sql.ref('lock_states.stateEpoch')}, 0)`,
      abnormal,
    },
    filters: districtFilter(),
    search: ['deviceNo', 'name', 'siteName', 'siteCode', 'sim', 'imei'],
    inScope: (scope) => siteInScope(scope, 'locks.siteId'),
    rules: {
      unique: 'deviceNo',
      // The lock goes on numbering its events, and as a new row it would store the old ones twice.
      revive: true,
      issue() {
        const secret = newSecret();
        return { columns: { secretHash: hashSecret(secret) }, shownOnce: { secret } };
      },
      async written(tx, { action }, { id, deviceNo }) {
        states.forget(id);
        if (action !== 'deleted') return;
        await states.clear(tx, id);
        await readings.clear(tx, id);
        tx.afterCommit(() => links.disconnect({ id, deviceNo: String(deviceNo) }));
      },
    },
  };
}
