import { text } from '../../contract/text.ts';
import { bulkWriter } from '../../db/bulk-write.ts';
import type { Db, Tables } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import { CHAIN_START, entryHash, type StoredEntry, streamNameOf } from '../../journal/chain.ts';
import { uncheckedCheckpoint } from '../../journal/checkpoint.ts';
import { personalHashOf } from '../../journal/personal.ts';
import type { Chain } from '../protocol.ts';
import type { Edge } from './edges.ts';
import type { Parts } from './parts.ts';
import { recoverFromRestore } from './restores.ts';

/*
 * Nothing that has been stored is ever replaced. Where an edge's history parts from what it has sent,
 * the new one is stored beside the old, as a branch called `<stream>~<number>`.
 */

type Branch = Tables['journal_streams'];

const insert = bulkWriter('journal');

export interface Rebuilt {
  chain: Chain;
  entries: StoredEntry[];
  /** The position of the first entry whose hash is not what its content and its predecessor give. */
  brokenAt?: number;
}

/** Works out the hashes that were not sent. Undefined if they do not lead to the last one. */
export function rebuild(chain: Chain): Rebuilt | undefined {
  const { stream, proofs } = chain;
  let [position, hash] = [chain.after, chain.afterHash];
  let brokenAt: number | undefined;
  const entries = chain.entries.map(([at, type, version, actorId, personal, body], place) => {
    const personalHash = personal && personalHashOf(personal);
    const entry = {
      stream,
      position: ++position,
      at,
      type,
      version,
      actorId,
      body,
      personal,
      personalHash,
      hash,
    };
    entry.hash = entryHash(hash, entry);
    const proof = proofs?.[place];
    if (proof && (proof[1] !== entry.hash || proof[0] !== position)) {
      brokenAt ??= position;
      [entry.position, entry.hash, entry.personalHash] = [
        Math.max(position, proof[0]),
        proof[1],
        proof[2],
      ];
    }
    [position, hash] = [entry.position, entry.hash];
    return entry;
  });
  return hash === chain.lastHash ? { chain, entries, brokenAt } : undefined;
}

/** Another edge's count too: a copy that joins as an edge of its own has the same beginning. */
export async function branchesOf(db: Db, stream: string): Promise<Branch[]> {
  const named = db.selectFrom('journal_streams').selectAll();
  const branches = await named
    .where((eb) => eb('id', '=', stream).or('id', 'like', `${stream}~%`))
    .execute();
  return branches.filter(({ id }) => streamNameOf(id) === stream);
}

export async function storeChain(
  parts: Parts,
  tx: Tx,
  edge: Edge,
  { chain, entries, brokenAt }: Rebuilt,
) {
  const { stream, after, afterHash, cursor, begins } = chain;
  const branches = await branchesOf(tx.db, stream);
  const own = branches.filter(({ edgeId }) => edgeId === edge.id);
  const furthest = Math.max(0, ...branches.map(({ headPosition }) => headPosition));
  if (after > furthest && !begins) return 'send-from-start';

  const known = await hashesIn(tx.db, branches, after, entries.at(-1)?.position ?? after);
  // What retention has removed, on either side, cannot be compared.
  const cutAt = await cutOf(tx.db, own);
  const isBeyondComparing = (begins && after > furthest) || after < cutAt;
  const isKnown =
    isBeyondComparing || (after === 0 ? afterHash === CHAIN_START : known.has(afterHash));
  // It was confirmed by another centre, whose copy this one need not have.
  if (!isKnown && own.length === 0 && after > 0 && !begins) return 'send-from-start';
  const skipped = entries.findIndex(({ position, hash }) => position > cutAt && !known.has(hash));
  const fresh = skipped < 0 ? [] : entries.slice(skipped);
  const base = entries[skipped - 1] ?? { position: after, hash: afterHash };
  let branch = own.find(
    ({ headPosition, headHash }) => headPosition === base.position && headHash === base.hash,
  );

  const rewrittenAt = !isKnown ? after : cursor === undefined ? fresh[0] && brokenAt : after + 1;
  if (rewrittenAt !== undefined && (fresh.length > 0 || entries.length === 0)) {
    const detail = text(
      `Its journal is no longer what it was, at or before entry ${rewrittenAt}. The centre keeps what it was sent`,
      `其日志在第 ${rewrittenAt} 条或之前已被改动，中心平台保留了原先收到的内容`,
    );
    await parts.alarms.raise(tx, edge, 'edge-history', detail);
  } else if (fresh.length > 0 && !branch && own.length > 0 && after <= furthest)
    await recoverFromRestore(parts, tx, edge);
  if (fresh.some(({ type, body }) => type === 'chain.checked' && body.includes('"intact":false'))) {
    const detail = text('Its own check found its journal altered', '节点自检发现日志被改动');
    await parts.alarms.raise(tx, edge, 'edge-history', detail);
  }

  const last = fresh.at(-1);
  if (!last) return 'stored';
  const head = { headPosition: last.position, headHash: last.hash };
  if (branch)
    await tx.db.updateTable('journal_streams').set(head).where('id', '=', branch.id).execute();
  else {
    const id = branches.length === 0 ? stream : `${stream}~${branches.length}`;
    branch = { id, edgeId: edge.id, basePosition: base.position, baseHash: base.hash, ...head };
    await tx.db.insertInto('journal_streams').values(branch).execute();
  }
  for (const entry of fresh) entry.stream = branch.id;
  await insert(tx.db, fresh);
  return 'stored';
}

/** How far this centre's retention has removed these branches. */
async function cutOf(db: Db, branches: Branch[]): Promise<number> {
  if (!branches.some(({ basePosition }) => basePosition)) return 0;
  const { streams } = await uncheckedCheckpoint(db);
  return Math.max(0, ...branches.map(({ id }) => streams[id]?.[0] ?? 0));
}

async function hashesIn(
  db: Db,
  branches: Branch[],
  from: number,
  to: number,
): Promise<Set<string | null>> {
  const known = new Set(branches.flatMap(({ headHash, baseHash }) => [headHash, baseHash]));
  for (const { id, headPosition } of branches) {
    if (headPosition <= from) continue;
    const stored = db.selectFrom('journal').select('hash').where('stream', '=', id);
    for (const { hash } of await stored
      .where('position', '>=', from)
      .where('position', '<=', to)
      .execute())
      known.add(hash);
  }
  return known;
}

/** Takes an edge's erasure of personal data, which leaves the hash of that data as it was. */
export async function eraseInChain({ db }: Tx, edgeId: string, rows: Record<string, unknown>[]) {
  for (const { stream, position, personal } of rows) {
    if (typeof personal !== 'string') continue;
    const own = (await branchesOf(db, String(stream))).filter((branch) => branch.edgeId === edgeId);
    for (const { id } of own) {
      const place = {
        stream: id,
        position: Number(position),
        personalHash: personalHashOf(personal),
      };
      const stored = await db
        .selectFrom('journal')
        .select('personal')
        .where((eb) => eb.and(place))
        .executeTakeFirst();
      // A line that has been erased here stays erased.
      const lines = stored?.personal?.split('\n') ?? [];
      const erased = personal
        .split('\n')
        .map((line, at) => (lines[at]?.startsWith('{') ? line : (lines[at] ?? line)));
      if (stored)
        await db
          .updateTable('journal')
          .set({ personal: erased.join('\n') })
          .where((eb) => eb.and(place))
          .execute();
    }
  }
}
