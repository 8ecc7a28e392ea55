import type * as z from 'zod';
import type { LinkFault } from '../../contract/sync.ts';
import { text } from '../../contract/text.ts';
import { newId } from '../../db/ids.ts';
import { MIGRATIONS } from '../../db/migrations/index.ts';
import { updateRow } from '../../db/row-write.ts';
import type { Tx } from '../../db/write-queue.ts';
import { ApiError } from '../../http/api-error.ts';
import { type HelloReply, type hello, OLDEST_PROTOCOL, PROTOCOL } from '../protocol.ts';
import { noteContact, type Presented, requireEdge } from './contact.ts';
import { type Edge, FOR_EDGE, isListening, noteState } from './edges.ts';
import type { Parts } from './parts.ts';
import { askForWhatIsLost, recoverFromRestore } from './restores.ts';

type Hello = z.infer<typeof hello>;
type Refusal = Extract<LinkFault, ApiError['reason']>;

/** How long the present process has to show that it is alive, before another takes its place. */
const CHALLENGE_MS = 3000;

/** A refusal is stored for the edges screen before it is thrown. */
export async function greet(parts: Parts, presented: Presented, said: Hello): Promise<HelloReply> {
  const { core } = parts;
  const outcome = await core.writes.run(async (tx) => {
    const edge = await requireEdge(tx.db, presented);
    const reply =
      (await refusalOf(tx, edge, said)) ?? (await admit(parts, tx, edge, said, presented));
    if (typeof reply !== 'string') return reply;
    const version = reply.startsWith('upgrade') ? { version: said.version } : {};
    await noteState(core, tx, edge.id, { refusal: reply, ...version });
    return reply;
  });
  if (typeof outcome === 'string') throw new ApiError(outcome);
  return outcome;
}

async function refusalOf(
  { db }: Tx,
  edge: Edge,
  { protocol, format, node }: Hello,
): Promise<Refusal | undefined> {
  // A newer edge has columns that this centre would have to drop.
  if (protocol > PROTOCOL || format > Object.keys(MIGRATIONS).length) return 'upgrade-centre';
  if (protocol < OLDEST_PROTOCOL) return 'upgrade-edge';
  if (edge.boundTo !== null) return edge.boundTo === node ? undefined : 'other-appliance';
  if (edge.state.node === node) return undefined;
  const former = db
    .selectFrom('edge_states')
    .innerJoin('edges', 'id', 'edgeId')
    .select('id')
    .where('node', '=', node)
    .where('tokenHash', 'is', null);
  return (await former.executeTakeFirst()) && 'known-appliance';
}

/**
 * A new process must come back with a claim. So a hello that a proxy repeats late takes nothing
 * over, and the present process has time to show that the newcomer is a copy and no restart.
 */
async function admit(
  parts: Parts,
  tx: Tx,
  edge: Edge,
  said: Hello,
  { address }: Presented,
): Promise<HelloReply | Refusal> {
  const { core, alarms } = parts;
  const { id, name, state } = edge;
  const { run, node, version, confirmed } = said;
  if (state.run === run) {
    if (await askForWhatIsLost(parts, tx, edge, confirmed))
      await noteState(core, tx, id, { applied: confirmed });
    return { state: 'joined', name };
  }

  const isClaimant = state.claim?.startsWith(`${run} `);
  if (!isClaimant || said.claim !== state.claim) {
    const claim = (isClaimant && state.claim) || `${run} ${newId()}`;
    if (!isClaimant) await noteState(core, tx, id, { claim, contested: 0 });
    core.signals.send(tx, FOR_EDGE, id);
    const listener = tx.db.selectFrom('edge_states').select('edgeId').where('edgeId', '=', id);
    const isAlive = await listener.where(isListening(core)).executeTakeFirst();
    return { state: 'wait', claim, waitMs: isAlive ? CHALLENGE_MS : 0 };
  }
  if (state.contested) {
    await noteState(core, tx, id, { claim: null, contested: 0 });
    const detail = text(`The second calls from ${address}`, `第二台的来源地址为 ${address}`);
    if (state.refusal !== 'copy') await alarms.raise(tx, edge, 'edge-copy', detail);
    return 'copy';
  }

  await updateRow(tx.db, 'edges', id, { boundTo: node });
  await noteContact(parts, tx, edge, {
    run,
    node,
    version,
    address,
    applied: confirmed,
    attempt: 0,
    claim: null,
    poll: null,
    refusal: null,
  });
  await askForWhatIsLost(parts, tx, edge, confirmed);
  // One push may have been stored whose reply was lost.
  const hasGoneBack = confirmed < state.applied - 1 || (state.node !== null && state.node !== node);
  if (hasGoneBack) await recoverFromRestore(parts, tx, { ...edge, state: { ...state, run } });
  core.signals.send(tx, FOR_EDGE, id);
  return { state: 'joined', name };
}
