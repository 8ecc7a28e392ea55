import { sql } from 'kysely';
import { gateways } from '../contract/resources/gateways.ts';
import { text } from '../contract/text.ts';
import { invalidField } from '../http/api-error.ts';
import { siteInScope } from '../identity/scope.ts';
import { parameterStateOf } from '../parameters/states.ts';
import type { ResourceStore } from '../resources/store.ts';
import { countOfUsers } from '../resources/usage.ts';
import { districtFilter } from '../sites/district-tree.ts';
import { usedByLocks } from '../sites/site-store.ts';
import { isBehindSilence, unlessSilent } from '../sync/silence.ts';
import { hashSecret, secretGivenOrNew, secretMatches } from '../system/secrets.ts';
import { checkCabinet, checkNumberIsFree } from './lock-checks.ts';
import { ioStateOf, isNotRetired } from './lock-conditions.ts';
import type { LockLinks } from './lock-links.ts';

const HAS_LOCKS = text(
  'Its locks would be left at the old site. Take them off the gateway first',
  '该网关的电子锁会留在原站点，请先解除它们与网关的关联',
);

const REPORTED = [
  'lastSeenAt',
  'readingsAt',
  'buffered',
  'power',
  'dualPower',
  'builtInPower',
  'battery',
  'di',
  'do',
  'firmware',
];

export function gatewayStore(links: LockLinks): ResourceStore {
  return {
    resource: gateways,
    table: 'gateways',
    joins: [
      ['sites', 'sites.id', 'gateways.siteId'],
      ['districts', 'districts.id', 'sites.districtId'],
      ['cabinets', 'cabinets.id', 'gateways.cabinetId'],
      ['gateway_states', 'gateway_states.gatewayId', 'gateways.id'],
    ],
    columns: {
      ...Object.fromEntries(REPORTED.map((name) => [name, `gateway_states.${name}`])),
      siteName: 'sites.name',
      districtId: 'sites.districtId',
      districtName: 'districts.name',
      cabinetName: 'cabinets.name',
      online: unlessSilent('gateways', sql`coalesce(gateway_states.online, 0)`, 0),
      presence: sql`case when ${isBehindSilence('gateways')} and gateways.status != 'disabled' then 'unknown'
        when gateway_states.online = 1 then 'online'
        when gateways.status = 'disabled' then 'disabled' else 'offline' end`,
      setAsideCount: sql`coalesce(gateway_states."setAsideCount", 0)`,
      lockCount: countOfUsers('locks', 'gatewayId', 'gateways.id', isNotRetired('used')),
      ioState: ioStateOf('gateways.id', 'gateway_states.ioVersion'),
      parameterState: parameterStateOf('gateways', 'gateway_states'),
    },
    filters: districtFilter(),
    search: ['deviceNo', 'name', 'siteName', 'sim'],
    inScope: (scope) => siteInScope(scope, 'gateways.siteId'),
    rules: {
      unique: 'deviceNo',
      issue(given) {
        const secret = secretGivenOrNew(given);
        return { columns: { secretHash: hashSecret(secret) }, shownOnce: { secret } };
      },
      storedSecret: { column: 'secretHash', matches: secretMatches },
      async check({ db }, { action, before, changes }) {
        const { deviceNo, siteId, cabinetId } = { ...before, ...changes };
        if (action === 'created') await checkNumberIsFree(db, 'locks', String(deviceNo));
        if (before?.lockCount && 'siteId' in changes) throw invalidField('siteId', HAS_LOCKS);
        if (cabinetId && ('cabinetId' in changes || 'siteId' in changes))
          await checkCabinet(db, String(cabinetId), siteId);
        return undefined;
      },
      usedBy: [usedByLocks('gatewayId', 'deviceNo')],
      async written(tx, { action, changes }, { id, deviceNo }) {
        if (action === 'deleted' || changes.status === 'disabled')
          tx.afterCommit(() => links.disconnect({ id, deviceNo: String(deviceNo) }));
      },
    },
  };
}
