import { sql } from 'kysely';
import { streamUrl } from '../../../drivers/rtsp/connection.ts';
import { type Camera, cameras } from '../../contract/resources/cameras.ts';
import { text } from '../../contract/text.ts';
import { pathsOf } from '../../contract/video.ts';
import { flagOf, isOneOf } from '../../db/expressions.ts';
import type { Db } from '../../db/tables.ts';
import { invalidField } from '../../http/api-error.ts';
import type { Values } from '../../http/validate.ts';
import { siteInScope } from '../../identity/scope.ts';
import type { ResourceStore } from '../../resources/store.ts';
import { districtFilter } from '../../sites/district-tree.ts';
import { isBehindSilence } from '../../sync/silence.ts';
import type { Vault } from '../../system/vault.ts';
import { sealedPasswordFor } from './passwords.ts';

const IS_ON = sql`cameras.status = 'activated'`;

async function checkDoors(db: Db, { siteId, lockIds }: Values) {
  const stray = await db
    .selectFrom('locks')
    .select('deviceNo')
    .where(isOneOf('id', lockIds as string[]))
    .where('siteId', 'is not', String(siteId))
    .executeTakeFirst();
  if (!stray) return;
  const message = text(
    `Lock ${stray.deviceNo} is not at this camera’s site`,
    `电子锁 ${stray.deviceNo} 不在该摄像头所在的站点`,
  );
  throw invalidField('lockIds', message);
}

export function cameraStore(vault: Vault, consolePort: () => number): ResourceStore {
  return {
    resource: cameras,
    table: 'cameras',
    joins: [
      ['sites', 'sites.id', 'cameras.siteId'],
      ['districts', 'districts.id', 'sites.districtId'],
      ['camera_states', 'camera_states.cameraId', 'cameras.id'],
    ],
    columns: {
      siteName: 'sites.name',
      districtId: 'sites.districtId',
      districtName: 'districts.name',
      hasPassword: flagOf(sql`cameras."sealedPassword" is not null`),
      // Until `present` spells it.
      address: 'cameras.host',
      // A bare number in ORDER BY would name a column.
      listenPort: () => sql`cast(${sql.lit(consolePort())} as integer)`,
      online: flagOf(
        sql`${IS_ON} and camera_states.online = 1 and not ${isBehindSilence('cameras')}`,
      ),
      presence: sql`case when not ${IS_ON} then 'disabled' when ${isBehindSilence('cameras')} then 'unknown'
        when camera_states.since is null then 'checking'
        when camera_states.online = 1 then 'online' else 'offline' end`,
      fault: 'camera_states.fault',
      since: 'camera_states.since',
      codec: 'camera_states.codec',
      streaming: sql`coalesce(camera_states.streaming, 0)`,
      viewers: sql`coalesce(camera_states.viewers, 0)`,
    },
    links: { lockIds: { table: 'camera_locks', own: 'cameraId', other: 'lockId' } },
    filters: districtFilter(),
    search: ['deviceNo', 'name', 'siteName', 'host', 'account'],
    inScope: (scope) => siteInScope(scope, 'cameras.siteId'),
    present(row) {
      const camera = row as Camera;
      return { ...row, address: streamUrl({ ...camera, path: pathsOf(camera).main }) };
    },
    rules: {
      unique: 'deviceNo',
      storedSecret: {
        column: 'sealedPassword',
        matches: (given, stored) => vault.open(stored) === given,
      },
      async check({ db }, { action, before, changes, secrets }) {
        if (action === 'deleted') return undefined;
        const after: Values = { ...before, ...changes };
        if ('siteId' in changes || 'lockIds' in changes) await checkDoors(db, after);
        const savedId = before?.id ?? null;
        return {
          sealedPassword: await sealedPasswordFor(db, vault, savedId, after, secrets?.password),
        };
      },
    },
  };
}
