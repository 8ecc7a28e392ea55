import { sql } from 'kysely';
import type { Clock } from '../../drivers/clock.ts';
import { OWN_DIALECT } from '../contract/dialects.ts';
import { lockHealthFields, lockReadingFields } from '../contract/resources/lock-state.ts';
import { locks } from '../contract/resources/locks.ts';
import { flagOf, personName } from '../db/expressions.ts';
import { claimTopics } from '../dialects/address-checks.ts';
import type { Viewer } from '../identity/rights.ts';
import { parameterStateOf } from '../parameters/states.ts';
import type { ResourceStore } from '../resources/store.ts';
import { districtFilter } from '../sites/district-tree.ts';
import { unlessSilent } from '../sync/silence.ts';
import { secretGivenOrNew, secretMatches } from '../system/secrets.ts';
import { checkGatewayHasRoom, checkLock } from './lock-checks.ts';
import {
  abnormal,
  dialectCan,
  ioStateOf,
  isServing,
  lockdownState,
  lockInScope,
  presence,
  wasForced,
} from './lock-conditions.ts';
import type { LockLinks } from './lock-links.ts';
import type { LockReadings } from './lock-readings.ts';
import type { LockStates } from './lock-states.ts';

/** A lock has no state row until it is first heard from. */
const stateOr = (column: string, fallback: string | number) =>
  sql`coalesce(${sql.ref(`lock_states.${column}`)}, ${sql.lit(fallback)})`;

/**
 * While it is being installed, the lock's own records say whether it has opened and locked again.
 * Their times are the lock's, which may be a little behind.
 */
const testedAt = sql`case when locks."installState" = 'installing' then (
    select max(test."closedAt") from open_records as test
    where test."lockId" = locks.id and test."openedAt" >= locks."startedAt" - 60000
    and test."receivedAt" >= locks."startedAt" and test.type = 'unlock' and test.status = 'closed')
  else locks."testedAt" end`;

/** The other lock of a replacement may since have gone where the viewer cannot follow. */
const ofOther =
  (alias: string, column: string) =>
  ({ scope }: Viewer) =>
    sql`case when ${lockInScope(scope, alias)} then ${sql.ref(`${alias}.${column}`)} end`;

export function lockStore(
  clock: Clock,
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
      ['lock_models', 'lock_models.id', 'locks.modelId'],
      ['cabinets', 'cabinets.id', 'locks.cabinetId'],
      ['gateways', 'gateways.id', 'locks.gatewayId'],
      ['brokers', 'brokers.id', 'locks.brokerId'],
      ['relays', 'relays.id', 'locks.relayId'],
      ['lockdown_orders', 'lockdown_orders.lockId', 'locks.id'],
      ['manifests', 'manifests.id', 'locks.manifestId'],
      ['accounts as claimer', 'claimer.id', 'locks.claimerId'],
      ['accounts as installer', 'installer.id', 'locks.installerId'],
      ['locks as former', 'former.id', 'locks.replacesId'],
      ['locks as successor', 'successor.id', 'locks.replacedById'],
    ],
    columns: {
      ...Object.fromEntries(reported.map((name) => [name, `lock_readings.${name}`])),
      siteName: 'sites.name',
      secondApproval: 'sites.secondApproval',
      siteCode: 'sites.code',
      districtId: 'sites.districtId',
      districtName: 'districts.name',
      modelName: 'lock_models.name',
      cabinetName: 'cabinets.name',
      gatewayNo: 'gateways.deviceNo',
      bluetooth: sql`case when ${dialectCan('passes')} then coalesce(lock_models.bluetooth, 0) else 0 end`,
      relayName: 'relays.name',
      brokerName: 'brokers.name',
      sleepsUntil: 'lock_states.sleepsUntil',
      lockdown: lockdownState,
      lockedDown: sql`coalesce(lockdown_orders.active, 0)`,
      ioState: sql`case when locks.type = 'A1865' and locks.passive = 0 and ${dialectCan('io')}
        then ${ioStateOf('locks.id', 'lock_readings.ioVersion')} end`,
      parameterState: parameterStateOf('locks', 'lock_readings'),
      manifestBatch: 'manifests.batch',
      claimerName: personName('claimer'),
      installerName: personName('installer'),
      installerPhone: 'installer.phone',
      replacesId: ofOther('former', 'id'),
      replacesNo: ofOther('former', 'deviceNo'),
      replacedById: ofOther('successor', 'id'),
      replacedByNo: ofOther('successor', 'deviceNo'),
      testedAt,
      online: unlessSilent('locks', stateOr('online', 0), 0),
      presence,
      serving: flagOf(isServing),
      retired: flagOf(sql`locks.status = 'retired'`),
      lockState: unlessSilent('locks', stateOr('lockState', 'unknown')),
      doorState: unlessSilent('locks', stateOr('doorState', 'unknown')),
      stateAt: 'lock_states.stateAt',
      lastSeenAt: 'lock_states.lastSeenAt',
      missingEvents: stateOr('missingEvents', 0),
      setAsideCount: stateOr('setAsideCount', 0),
      numbersReused: 'lock_states.numbersReused',
      epoch: sql`nullif(${sql.ref('lock_states.stateEpoch')}, 0)`,
      abnormal,
      forced: flagOf(wasForced),
    },
    filters: districtFilter(),
    search: ['deviceNo', 'name', 'siteName', 'siteCode', 'sim', 'imei'],
    inScope: (scope) => lockInScope(scope),
    rules: {
      unique: 'deviceNo',
      // The lock goes on numbering its events, and as a new row it would store the old ones twice.
      revive: true,
      issue(given) {
        const secret = secretGivenOrNew(given);
        return { columns: links.eventKeys.columnsFor(secret), shownOnce: { secret } };
      },
      storedSecret: { column: 'secretHash', matches: secretMatches },
      check: (tx, write) => checkLock(clock, tx, write),
      async written(tx, write, row) {
        const { action, changes } = write;
        const { id, deviceNo, gatewayId } = row;
        states.forget(id);
        if (row.dialect !== OWN_DIALECT) {
          await claimTopics(tx.db, write, row);
          await links.adapted.check(tx, row);
          tx.afterCommit(() =>
            action === 'deleted' ? links.adapted.drop(String(deviceNo)) : links.adapted.follow(row),
          );
        }
        // A gateway learns which locks are its own as it connects.
        if (gatewayId && ('gatewayId' in changes || changes.status === 'activated')) {
          const gateway = await tx.db
            .selectFrom('gateways')
            .select(['id', 'deviceNo'])
            .where('id', '=', String(gatewayId))
            .executeTakeFirstOrThrow();
          tx.afterCommit(() => links.disconnect(gateway));
          await checkGatewayHasRoom(tx.db, gateway.id);
        }
        if (action === 'created') return;
        const isGone = action === 'deleted' || changes.status === 'retired';
        if (isGone) {
          await states.clear(tx, id, { keepLastSeen: action !== 'deleted' });
          await readings.clear(tx, id);
        }
        const lock = { id, deviceNo: String(deviceNo) };
        if (isGone || changes.status === 'disabled') tx.afterCommit(() => links.dismiss(lock));
        else if ('gatewayId' in changes) tx.afterCommit(() => links.disconnect(lock));
      },
    },
  };
}
