import type { Db } from '../db/tables.ts';
import { ApiError } from '../http/api-error.ts';
import { type Scope, siteInScope } from '../identity/scope.ts';

/** The lock, or a 404 that does not tell a missing lock from one out of scope. */
export async function findLock(db: Db, scope: Scope, id: string) {
  const lock = await db
    .selectFrom('locks')
    .select(['id', 'deviceNo', 'siteId'])
    .where('id', '=', id)
    .where('deletedAt', 'is', null)
    .where(siteInScope(scope, 'locks.siteId'))
    .executeTakeFirst();
  if (!lock) throw new ApiError('device-not-found');
  return lock;
}
