import { text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import { isOneOf } from '../../db/expressions.ts';
import { untyped } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import { ApiError } from '../../http/api-error.ts';
import type { Route } from '../../http/route.ts';
import type { Actor } from '../../journal/entries.ts';
import type { Appended } from '../../journal/journal.ts';
import type { Vault } from '../../system/vault.ts';
import { ACCOUNT_CHANGES } from '../account-changes.ts';
import { tableOf } from '../documents.ts';
import { CENTRE, type Plea } from '../protocol.ts';
import { onlyRevokes } from '../revoking.ts';
import { recordPlea } from './pleas.ts';

const KEPT_AT_CENTRE = text(
  'The centre keeps this, so change it there. Here, a key, account, company or task of the centre’s can only be revoked',
  '该数据由中心平台管理，请在中心平台修改。在本节点只能对中心的钥匙、账号、单位和任务执行挂失、停用或终止',
);

interface Needs {
  core: Core;
  vault: Vault;
  isJoined(): boolean;
  /** Told in the transaction of each plea. */
  onPlea(tx: Tx, documentKey: string): Promise<void>;
}

/** Refuses changes to the centre's rows, but for those that must not wait, which the centre is then told. */
export class EdgeCustody {
  private readonly oldPasswords = new WeakMap<Actor, string>();

  constructor(private readonly needs: Needs) {
    const { journal } = needs.core;
    journal.first(['row.updated', 'row.deleted'], async (tx, entries) => {
      for (const entry of entries)
        if (!entry.body.synced && (await this.isCentres(tx, entry.body)))
          await this.judge(tx, entry);
    });
    journal.first(['device.secret-issued', 'district.boundary-changed'], async (tx, entries) => {
      for (const { body } of entries)
        if (await this.isCentres(tx, { resource: 'districts', ...body })) this.refuse();
    });
    journal.first(ACCOUNT_CHANGES, async (tx, entries) => {
      for (const { type, body, actor } of entries) {
        const about = { resource: 'accounts', id: body.accountId };
        if (body.synced || !(await this.isCentres(tx, about))) continue;
        const old = type === 'account.password-changed' && actor && this.oldPasswords.get(actor);
        if (!old) this.refuse();
        const account = tx.db
          .selectFrom('accounts')
          .select('passwordHash')
          .where('id', '=', about.id);
        const newHash = (await account.executeTakeFirstOrThrow()).passwordHash ?? '';
        await this.plead(tx, about, actor, { changes: null, password: { old, newHash } });
      }
    });
  }

  /** The centre takes a new password only with the old one, so that no edge can make itself anybody. */
  watching(route: Route): Route {
    if (route.path !== '/login/editPwd' || route.access === 'public') return route;
    return {
      ...route,
      handle: (request) => {
        this.oldPasswords.set(request.caller.actor, String(request.body.pwd));
        return route.handle(request);
      },
    } as typeof route;
  }

  private refuse(): never {
    throw new ApiError('kept-elsewhere', { message: KEPT_AT_CENTRE });
  }

  private async isCentres({ db }: Tx, { resource, id }: { resource: string; id: string }) {
    const table = this.needs.isJoined() && tableOf(resource);
    if (!table) return false;
    const row = await untyped(db)
      .selectFrom<string>(table)
      .select('nodeId')
      .where('id', '=', id)
      .executeTakeFirst();
    return row?.nodeId === CENTRE;
  }

  private async judge(
    tx: Tx,
    { type, body, personal, actor }: Appended<'row.updated' | 'row.deleted'>,
  ) {
    const changes = { ...body.after, ...(personal?.after as object) };
    const isAllowed = onlyRevokes(body.resource, changes) || (await followsItsDoors(tx, body));
    if (type === 'row.deleted' || !isAllowed) this.refuse();
    await this.plead(tx, body, actor, { changes });
  }

  private async plead(
    tx: Tx,
    { resource, id: rowId }: { resource: string; id: string },
    actor: Actor | undefined,
    what: Pick<Plea, 'changes' | 'password'>,
  ) {
    const { vault, onPlea } = this.needs;
    const { accountId = null, address = '' } = actor ?? {};
    await onPlea(tx, await recordPlea(tx, vault, { resource, rowId, accountId, address, ...what }));
  }
}

/** A task loses a lock that leaves its door, and gains the one that replaces it. */
async function followsItsDoors(
  { db }: Tx,
  { resource, before = {}, after = {} }: Appended<'row.updated'>['body'],
) {
  if (resource !== 'authorizations' || Object.keys(after).join() !== 'lockIds') return false;
  const [had, has] = [before.lockIds as string[], after.lockIds as string[]];
  const added = has.filter((id) => !had.includes(id));
  const successors = await db
    .selectFrom('locks')
    .select('id')
    .where(isOneOf('id', added))
    .where(isOneOf('replacesId', had))
    .execute();
  return successors.length === added.length;
}
