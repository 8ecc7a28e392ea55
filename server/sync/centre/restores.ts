import { sql } from 'kysely';
import { isUnlifted } from '../../alarms/store.ts';
import { text } from '../../contract/text.ts';
import { type Db, untyped } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import { inParts } from '../../system/pacing.ts';
import { carried, DEVICE_TABLES } from '../carried-tables.ts';
import { type DocumentTable, readDocuments } from '../documents.ts';
import type { Columns, Document } from '../protocol.ts';
import { type Edge, noteState } from './edges.ts';
import type { Parts } from './parts.ts';
import { isPending } from './request-stores.ts';

const ESTATE: DocumentTable[] = [
  ...(['districts', 'customers', 'companies', 'menus', 'roles', 'dictionary_types'] as const),
  ...(['dictionary_entries', 'lock_models', 'profiles', 'parameter_configurations'] as const),
  ...(['sites', 'accounts', 'keys'] as const),
];
/** These may name devices. */
const AT_DEVICES: DocumentTable[] = [
  'tasks',
  'alarm_rules',
  'maintenance_windows',
  'lockdowns',
  'work_orders',
];
/** Tasks and orders that have not changed for longer than this, and are over, stay history at the centre. */
const RECENT_MS = 90 * 86_400_000;
const DOCUMENTS_PER_REQUEST = 1000;
/** In the place of a request's resource. */
const EVERYTHING = 'everything';

const DEEDS = {
  estate: text('Take back sites, people and keys', '取回站点、人员和钥匙'),
  tasks: text('Take back tasks, lockdowns and orders', '取回任务、封控和工单'),
  devices: text('Name the devices that must be set up again', '列出需要重新配置的设备'),
  resend: text('Send the present state again', '重新上传当前状态'),
  resendAll: text(
    'Send everything again, for the centre lacks some',
    '中心平台数据不全，重新上传全部数据',
  ),
};
const WENT_BACK = text(
  'The centre keeps all that it had, and gives back sites, people, keys, tasks, lockdowns and orders. Devices that were added or changed since the backup must be set up again: see Requests',
  '中心平台保留全部已有数据，并回传站点、人员、钥匙、任务、封控和工单。备份之后新增或修改的设备需重新配置，详见“下发请求”',
);

/** For an edge that knows less than it has sent. Call it before storing anything more of it. */
export async function recoverFromRestore(parts: Parts, tx: Tx, edge: Edge) {
  const { core, alarms, requests } = parts;
  const { id: edgeId, state } = edge;
  if (state.restoredRun === state.run) return;
  const now = core.clock.now();
  await noteState(core, tx, edgeId, { restoredAt: now, restoredRun: state.run });
  const given = [
    [DEEDS.estate, await documentsOf(parts, tx, edgeId, ESTATE)],
    [DEEDS.devices, await devicesOf(tx, edgeId)],
    [DEEDS.tasks, await documentsOf(parts, tx, edgeId, AT_DEVICES)],
  ] as const;
  for (const [deed, documents] of given)
    for (const rows of inParts(await withOwnNames(tx, documents), DOCUMENTS_PER_REQUEST))
      await requests.add(tx, { edgeId, kind: 'rows', deed, content: { rows } });
  await forgetThePresent(parts, tx, edgeId);
  await alarms.raise(tx, edge, 'edge-restored', WENT_BACK);
}

/** Nothing would end the alarms of an edge that has forgotten them, or is revoked. It sends again those that it has. */
export async function forgetThePresent({ core, requests }: Parts, tx: Tx, edgeId: string) {
  await requests.add(tx, {
    edgeId,
    kind: 'resend',
    deed: DEEDS.resend,
    content: { resend: 'present' },
  });
  await tx.db
    .updateTable('alarms')
    .set({ status: 'lifted', active: 0, latest: 0, liftedAt: core.clock.now(), escalatesAt: null })
    .where('nodeId', '=', edgeId)
    .where(isUnlifted)
    .execute();
  for (const [table, column] of [
    ['lock', 'lockId'],
    ['gateway', 'gatewayId'],
    ['controller', 'controllerId'],
    ['camera', 'cameraId'],
  ]) {
    await sql`update ${sql.table(`${table}_states`)} set online = 0 where ${sql.ref(column ?? '')}
      in (select id from ${sql.table(`${table}s`)} where "nodeId" = ${edgeId})`.execute(tx.db);
  }
  core.changes.changed(tx, 'alarms', null);
}

/** Whether more has been confirmed than this centre has: it was restored, or another did the confirming. */
export async function askForWhatIsLost({ requests }: Parts, tx: Tx, edge: Edge, confirmed: number) {
  if (confirmed <= edge.state.applied) return false;
  const content = { resend: 'everything' } as const;
  await requests.add(tx, {
    edgeId: edge.id,
    kind: 'resend',
    resource: EVERYTHING,
    deed: DEEDS.resendAll,
    content,
  });
  return true;
}

/** From `askForWhatIsLost` until the edge has answered, which it does only after it has fetched its share. */
export async function lacksWhatWasSent(db: Db, edgeId: string) {
  const asked = db.selectFrom('edge_requests').select('id').where(isPending);
  return !!(await asked.where((eb) => eb.and({ edgeId, resource: EVERYTHING })).executeTakeFirst());
}

/** Under their own names, where a clash has given them others. */
async function withOwnNames({ db }: Tx, documents: Document[]) {
  const clashes = await db.selectFrom('clashes').select(['id', 'wanted']).execute();
  const wanted = new Map(clashes.map((clash) => [clash.id, clash.wanted]));
  for (const { table, id, row } of documents) {
    const [column, name] = [carried(table)?.unique, wanted.get(id)];
    if (column && name) row[column] = name;
  }
  return documents;
}

async function documentsOf(
  { core, vault }: Parts,
  tx: Tx,
  edgeId: string,
  tables: DocumentTable[],
) {
  const since = core.clock.now() - RECENT_MS;
  const documents: Document[][] = [];
  for (const table of tables) {
    const ends = table === 'tasks' || table === 'work_orders';
    documents.push(
      await readDocuments(tx.db, vault, table, (all) => {
        const theirs = all.where('nodeId', '=', edgeId);
        return ends
          ? theirs.where((eb) => eb('updatedAt', '>', since).or('endsAt', '>', since))
          : theirs;
      }),
    );
  }
  return documents.flat();
}

async function devicesOf({ db }: Tx, edgeId: string): Promise<Document[]> {
  const documents: Document[][] = [];
  for (const table of DEVICE_TABLES) {
    const rows = await untyped(db)
      .selectFrom<string>(table)
      .selectAll()
      .where('nodeId', '=', edgeId)
      .execute();
    documents.push(
      (rows as Columns[]).map(({ nodeId, ...row }) => ({ table, id: String(row.id), row })),
    );
  }
  return documents.flat();
}
