import { sql } from 'kysely';
import { isUnlifted } from '../../alarms/store.ts';
import { text } from '../../contract/text.ts';
import type { Tx } from '../../db/write-queue.ts';
import { inParts } from '../../system/pacing.ts';
import { carried } from '../carried-tables.ts';
import { type DocumentTable, readDocuments } from '../documents.ts';
import type { Document } from '../protocol.ts';
import { type Edge, noteState } from './edges.ts';
import type { Parts } from './parts.ts';

/** Devices are not among them, since the centre has none of their secrets. */
const GIVEN_BACK: DocumentTable[] = [
  ...(['districts', 'customers', 'companies', 'menus', 'roles', 'sites'] as const),
  ...(['accounts', 'keys', 'tasks', 'lockdowns', 'work_orders'] as const),
];
/** Tasks and orders that have not changed for longer than this, and are over, stay history at the centre. */
const RECENT_MS = 90 * 86_400_000;
const DOCUMENTS_PER_REQUEST = 1000;

const DEEDS = {
  giveBack: text('Take back what the backup lacks', '取回备份中缺少的数据'),
  resend: text('Send the present state again', '重新上传当前状态'),
  resendAll: text(
    'Send everything again, for the centre lacks some',
    '中心平台数据不全，重新上传全部数据',
  ),
};
const WENT_BACK = text(
  'The centre keeps all that it had, and gives back sites, people, keys, tasks, lockdowns and orders. Devices that were added or changed since the backup must be set up again',
  '中心平台保留全部已有数据，并回传站点、人员、钥匙、任务、封控和工单。备份之后新增或修改的设备需重新配置',
);

/** For an edge that knows less than it has sent. Call it before storing anything more of it. */
export async function recoverFromRestore(parts: Parts, tx: Tx, edge: Edge) {
  const { core, alarms, requests } = parts;
  const { id: edgeId, state } = edge;
  if (state.restoredRun === state.run) return;
  const now = core.clock.now();
  await noteState(core, tx, edgeId, { restoredAt: now, restoredRun: state.run });
  for (const rows of inParts(await documentsOf(parts, tx, edgeId), DOCUMENTS_PER_REQUEST))
    await requests.add(tx, { edgeId, kind: 'rows', deed: DEEDS.giveBack, content: { rows } });
  await requests.add(tx, {
    edgeId,
    kind: 'resend',
    deed: DEEDS.resend,
    content: { resend: 'present' },
  });

  // Nothing would ever end those that the edge has forgotten. It sends the others again.
  await tx.db
    .updateTable('alarms')
    .set({ status: 'lifted', active: 0, latest: 0, liftedAt: now, escalatesAt: null })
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
  await alarms.raise(tx, edge, 'edge-restored', WENT_BACK);
}

/** Whether more has been confirmed than this centre has: it was restored, or another did the confirming. */
export async function askForWhatIsLost({ requests }: Parts, tx: Tx, edge: Edge, confirmed: number) {
  if (confirmed <= edge.state.applied) return false;
  const content = { resend: 'everything' } as const;
  await requests.add(tx, { edgeId: edge.id, kind: 'resend', deed: DEEDS.resendAll, content });
  return true;
}

/** Under their own names, where a clash has given them others. */
export async function withOwnNames({ db }: Tx, documents: Document[]) {
  const clashes = await db.selectFrom('clashes').select(['id', 'wanted']).execute();
  const wanted = new Map(clashes.map((clash) => [clash.id, clash.wanted]));
  for (const { table, id, row } of documents) {
    const [column, name] = [carried(table)?.unique, wanted.get(id)];
    if (column && name) row[column] = name;
  }
  return documents;
}

async function documentsOf({ core, vault }: Parts, tx: Tx, edgeId: string) {
  const since = core.clock.now() - RECENT_MS;
  const documents: Document[][] = [];
  for (const table of GIVEN_BACK) {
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
  return withOwnNames(tx, documents.flat());
}
