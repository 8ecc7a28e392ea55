import type { Row } from '../../contract/resource.ts';
import { type Text, text } from '../../contract/text.ts';
import { isOneOf } from '../../db/expressions.ts';
import type { Tx } from '../../db/write-queue.ts';
import { ApiError, invalidField } from '../../http/api-error.ts';
import type { Appended } from '../../journal/journal.ts';
import { targetsOf } from '../../operations/changes.ts';
import type { ResourceStore } from '../../resources/store.ts';
import { ACCOUNT_CHANGES } from '../account-changes.ts';
import { carried } from '../carried-tables.ts';
import { tableOf } from '../documents.ts';
import { takenAwayBy } from '../narrowing.ts';
import { isEmpty, revokingPart } from '../revoking.ts';
import { ownersOf } from './ownership.ts';
import type { Parts } from './parts.ts';

const FAULTS = {
  edges: text(
    'An edge keeps this, and it cannot be changed in this way at the centre. Choose the edge at the top of the page, or do it at the edge',
    '该数据由边缘节点管理，不能在中心平台以此方式修改。请在页面顶部选择节点，或到该节点上操作',
  ),
  confined: text(
    'Your account was made at an edge, so it cannot change what the centre keeps',
    '您的账号创建于边缘节点，不能修改中心平台管理的数据',
  ),
  madeAtEdge: text(
    'This was made at an edge. Choose one of the centre’s own',
    '该项创建于边缘节点，请选择中心平台的数据',
  ),
  stranger: text(
    'A person or key that was made at an edge can be given only that edge’s doors',
    '在边缘节点创建的人员或钥匙，只能授权该节点的门',
  ),
};

const REVOCATIONS: Record<string, Text> = {
  keys: text('Revoke a key', '撤销钥匙'),
  accounts: text('Revoke an account', '撤销账号'),
  companies: text('Suspend a company', '冻结单位'),
  authorizations: text('End a task', '终止任务'),
};
const NARROWING = text('Narrow a task', '缩小任务范围');
const RESET = text('Reset a password', '重置密码');

/** These decide rights or have no meaning at another edge, so the centre's rows name only its own. */
const OWN_ONLY: Record<string, [field: string, table: string] | undefined> = {
  accounts: ['roleId', 'roles'],
  'api-tokens': ['roleId', 'roles'],
  menus: ['parentId', 'menus'],
  'dictionary-entries': ['typeId', 'dictionary_types'],
};

/** What only an edge does. A route that ought to have been passed on fails here, and does not seem to work. */
const EDGES_OWN = [
  ...(['io.configured', 'parameters.ordered', 'lock.secret-issued', 'lock.replaced'] as const),
  ...([
    'broker.password-changed',
    'controller.set',
    'relay.switched',
    'fingerprint.changed',
  ] as const),
  ...(['upgrade.changed', 'rollout.steered', 'finding.checked', 'command.requested'] as const),
  ...(['command.reviewed', 'revocation.made'] as const),
];

/** Sees to it that a centre writes only its own rows, and that their edges hear of each change. */
export function keepCustody(
  parts: Parts,
  stores: readonly ResourceStore[],
  onRevocation: () => void,
) {
  const { core, shares, requests } = parts;
  const { journal, nodeId } = core;
  const requireOwn = async ({ db }: Tx, table: string, ids: string[], message = FAULTS.edges) => {
    const owners = await ownersOf(db, [table], ids);
    if ([...owners.values()].some((owner) => owner !== nodeId))
      throw new ApiError('kept-elsewhere', { message });
  };
  const awaitEdges = async (
    tx: Tx,
    shareVersion: number,
    store: ResourceStore,
    id: string,
    deed: Text,
    accountId?: string,
  ) => {
    const title =
      store.table === 'accounts' ? undefined : (await targetsOf(tx.db, store, [id])).get(id)?.title;
    const about = { resource: store.resource.name, targetId: id, targetName: title?.['en-US'] };
    await requests.add(tx, {
      edgeId: null,
      kind: 'share',
      deed,
      revokes: true,
      shareVersion,
      accountId,
      ...about,
    });
    tx.afterCommit(onRevocation);
  };

  journal.first(['row.created', 'row.updated', 'row.deleted'], async (tx, entries) => {
    const [{ body, actor } = { body: undefined }] = entries;
    const store = stores.find(({ resource }) => resource.name === body?.resource);
    if (!store || !body) return;
    const { resource } = body;
    const isShared =
      tableOf(resource) !== undefined && resource !== 'lockdowns' && resource !== 'work-orders';
    if (carried(store.table) && !isShared)
      throw new ApiError('kept-elsewhere', { message: FAULTS.edges });
    if (!body.pleaded) await requireOwn(tx, 'accounts', [actor?.accountId ?? ''], FAULTS.confined);
    if (!isShared) return;
    await requireOwn(
      tx,
      store.table,
      entries.map((entry) => entry.body.id),
    );
    const [field = '', table] = OWN_ONLY[resource] ?? [];
    const named =
      table &&
      (await ownersOf(
        tx.db,
        [table],
        entries.map((entry) => String(entry.body.after?.[field])),
      ));
    if (named && [...named.values()].some((owner) => owner !== nodeId))
      throw invalidField(field, FAULTS.madeAtEdge);
    if (resource === 'authorizations')
      for (const entry of entries)
        if (entry.type !== 'row.deleted' && !entry.body.after?.endedAt)
          await checkMembers(tx, nodeId, entry.body.id);

    const version = await shares.changed(tx);
    for (const entry of entries) {
      const deed = revocationIn(entry);
      if (deed) await awaitEdges(tx, version, store, entry.body.id, deed, actor?.accountId);
    }
  });

  journal.first(ACCOUNT_CHANGES, async (tx, entries) => {
    const changes = entries.filter(({ body }) => !body.synced);
    await requireOwn(
      tx,
      'accounts',
      changes.map(({ body }) => body.accountId),
    );
    const version = await shares.changed(tx);
    const store = stores.find(({ table }) => table === 'accounts');
    for (const { type, body, actor } of changes)
      if (store && type === 'account.password-reset')
        await awaitEdges(tx, version, store, body.accountId, RESET, actor?.accountId);
  });

  journal.first(['device.secret-issued', 'district.boundary-changed'], async (tx, entries) => {
    for (const { type, body } of entries)
      await requireOwn(tx, type === 'device.secret-issued' ? 'keys' : 'districts', [body.id]);
    await shares.changed(tx);
  });

  journal.first(EDGES_OWN, async () => {
    throw new ApiError('kept-elsewhere', { message: FAULTS.edges });
  });

  // A release may bring menus and other shipped rows of its own.
  journal.first('appliance.started', async (tx) => void (await shares.changed(tx)));
}

function revocationIn({ type, body }: Appended<'row.created' | 'row.updated' | 'row.deleted'>) {
  const { resource, before = {}, after = {} } = body;
  if (type === 'row.created') return undefined;
  if (type === 'row.deleted' || !isEmpty(revokingPart(resource, after)))
    return REVOCATIONS[resource];
  return body.pleaded || isEmpty(takenAwayBy(resource, before, after)) ? undefined : NARROWING;
}

async function checkMembers({ db }: Tx, centreId: string, taskId: string) {
  const nodesOf = async (
    kind: 'people' | 'keys' | 'sites' | 'locks',
    table: 'accounts' | 'keys' | 'sites' | 'locks',
    column: string,
  ) => {
    const listed = db
      .selectFrom(`task_${kind}`)
      .select(db.dynamic.ref(column))
      .where('taskId', '=', taskId)
      .$castTo<Row>();
    const rows = await db
      .selectFrom(table)
      .select('nodeId')
      .distinct()
      .where(
        isOneOf(
          'id',
          (await listed.execute()).map((row) => String(row[column])),
        ),
      )
      .execute();
    return rows.map((row) => row.nodeId).filter((node) => node !== centreId);
  };
  const doors = [
    ...(await nodesOf('sites', 'sites', 'siteId')),
    ...(await nodesOf('locks', 'locks', 'lockId')),
  ];
  const members = {
    userIds: await nodesOf('people', 'accounts', 'userId'),
    keyIds: await nodesOf('keys', 'keys', 'keyId'),
  };
  for (const [field, nodes] of Object.entries(members))
    if (nodes.some((node) => doors.some((door) => door !== node)))
      throw invalidField(field, FAULTS.stranger);
}
