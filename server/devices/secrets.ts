import { locks } from '../contract/resources/locks.ts';
import type { Core } from '../core.ts';
import type { Author } from '../identity/rights.ts';
import { hashSecret, newSecret } from '../system/secrets.ts';
import { findLock } from './find-lock.ts';
import type { LockLinks } from './lock-links.ts';

/** Replaces a lock's secret and cuts off the connection that was made with the old one. */
export function reissueSecret(
  core: Core,
  links: LockLinks,
  { actor, scope }: Author,
  id: string,
): Promise<string> {
  return core.writes.run(async (tx) => {
    const lock = await findLock(tx.db, scope, id);
    const secret = newSecret();
    await tx.db
      .updateTable('locks')
      .set({ secretHash: hashSecret(secret) })
      .where('id', '=', id)
      .execute();
    const body = { lockId: id, deviceNo: lock.deviceNo, siteId: lock.siteId };
    await core.journal.append(tx, [{ type: 'lock.secret-issued', body, actor }]);
    core.changes.changed(tx, locks.name, [id]);
    tx.afterCommit(() => links.disconnect(lock));
    return secret;
  });
}
