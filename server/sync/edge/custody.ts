import { text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import { isOneOf } from '../../db/expressions.ts';
import { untyped } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import { ApiError } from '../../http/api-error.ts';
import type { Actor } from '../../journal/entries.ts';
import type { Appended } from '../../journal/journal.ts';
import type { Vault } from '../../system/vault.ts';
import { ACCOUNT_CHANGES } from '../account-changes.ts';
import { tableOf } from '../documents.ts';
import { CENTRE, type Plea } from '../protocol.ts';
import { isEmpty, onlyRevokes, revokingPart, stopping } from '../revoking.ts';
import { recordPlea } from './pleas.ts';

const KEPT_AT_CENTRE = text(
  'The centre keeps this, so change it there. Here, a key, account, company or task of the centre’s can only be revoked',
  '该数据由中心平台管理，请在中心平台修改。在本节点只能对中心的钥匙、账号、单位和任务执行挂失、停用或终止',
);

type About = { resource: string; id: string };
type Change = Appended<'row.updated' | 'row.deleted'>;

interface Needs {
  core: Core;
  vault: Vault;
  oldPasswords: WeakMap<Actor, string>;
  isJoined(): boolean;
  /** Told in the transaction of each plea. */
  onPlea(tx: Tx, documentKey: string): Promise<void>;
}

/** Refuses changes to the centre's rows, but for those that must not wait, which the centre is then told. */
export function keepCustody({ core: { journal }, vault, oldPasswords, isJoined, onPlea }: Needs) {
  const plead = async (
    tx: Tx,
    { resource, id: rowId }: About,
    actor: Actor | undefined,
    what: Pick<Plea, 'changes' | 'doors' | 'password'>,
  ) => {
    const { accountId = null, address = '' } = actor ?? {};
    await onPlea(tx, await recordPlea(tx, vault, { resource, rowId, accountId, address, ...what }));
  };

  const judge = async (tx: Tx, { type, body, personal, actor }: Change) => {
    if (!(await isCentres(tx, body))) return;
    if (type === 'row.deleted') throw refusal();
    const changes = { ...body.after, ...(personal?.after as object) };
    if (onlyRevokes(body.resource, changes)) return plead(tx, body, actor, { changes });
    const doors = await doorsChanged(tx, body);
    if (!doors) throw refusal();
    await plead(tx, body, actor, { doors });
  };

  /** An edge that has left may do as it likes. If it returns, its revocations stand. */
  const noteWhileAlone = async (tx: Tx, { type, body, actor }: Change) => {
    const changes =
      type === 'row.deleted'
        ? stopping(body.resource)
        : revokingPart(body.resource, body.after ?? {});
    if (!isEmpty(changes) && (await isCentres(tx, body))) await plead(tx, body, actor, { changes });
  };

  journal.first(['row.updated', 'row.deleted'], async (tx, entries) => {
    for (const entry of entries)
      if (!entry.body.synced) await (isJoined() ? judge : noteWhileAlone)(tx, entry);
  });
  journal.first(['device.secret-issued', 'district.boundary-changed'], async (tx, entries) => {
    for (const { body } of isJoined() ? entries : [])
      if (await isCentres(tx, { resource: 'districts', ...body })) throw refusal();
  });
  journal.first(ACCOUNT_CHANGES, async (tx, entries) => {
    for (const { type, body, actor } of isJoined() ? entries : []) {
      const about = { resource: 'accounts', id: body.accountId };
      if (body.synced || !(await isCentres(tx, about))) continue;
      const old = type === 'account.password-changed' && actor && oldPasswords.get(actor);
      if (!old) throw refusal();
      const account = tx.db
        .selectFrom('accounts')
        .select('passwordHash')
        .where('id', '=', about.id);
      const newHash = (await account.executeTakeFirstOrThrow()).passwordHash ?? '';
      await plead(tx, about, actor, { password: { old, newHash } });
    }
  });
}

const refusal = () => new ApiError('kept-elsewhere', { message: KEPT_AT_CENTRE });

async function isCentres({ db }: Tx, { resource, id }: About) {
  const table = tableOf(resource);
  if (!table) return false;
  const row = await untyped(db)
    .selectFrom<string>(table)
    .select('nodeId')
    .where('id', '=', id)
    .executeTakeFirst();
  return row?.nodeId === CENTRE;
}

/** A task loses a lock that leaves its door, and gains the one that replaces it. Undefined for any other edit. */
async function doorsChanged({ db }: Tx, { resource, before = {}, after = {} }: Change['body']) {
  if (resource !== 'authorizations' || Object.keys(after).join() !== 'lockIds') return undefined;
  const [had, has] = [before.lockIds as string[], after.lockIds as string[]];
  const [dropped, added] = [
    had.filter((id) => !has.includes(id)),
    has.filter((id) => !had.includes(id)),
  ];
  const successors = await db
    .selectFrom('locks')
    .select(['id', 'replacesId'])
    .where(isOneOf('id', added))
    .where(isOneOf('replacesId', dropped))
    .execute();
  if (successors.length !== added.length) return undefined;
  return Object.fromEntries(
    dropped.map((id) => [id, successors.find(({ replacesId }) => replacesId === id)?.id ?? null]),
  );
}
