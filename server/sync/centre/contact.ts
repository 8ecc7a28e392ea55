import { edges } from '../../contract/resources/edges.ts';
import type { Db } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import { ApiError } from '../../http/api-error.ts';
import { type Edge, type EdgeState, edgeWith, noteState } from './edges.ts';
import type { Parts } from './parts.ts';

/** The lists whose rows read as unknown while their edge is silent. */
const DEVICE_LISTS =
  'sites locks gateways controllers site-readings air-conditioners relays cameras field-devices parameter-devices'.split(
    ' ',
  );

/** Who is calling on the link. It is looked up again in each transaction, so a revoked token stops at once. */
export interface Presented {
  tokenHash: string;
  address: string;
}

export async function requireEdge(db: Db, { tokenHash }: Presented): Promise<Edge> {
  const edge = await edgeWith(db, { tokenHash });
  if (!edge) throw new ApiError('edge-token');
  return edge;
}

/** Only the process that last said hello may speak for an edge. */
export async function requireRun(db: Db, presented: Presented, run: string): Promise<Edge> {
  const edge = await requireEdge(db, presented);
  if (edge.state.run !== run) throw new ApiError('say-hello');
  return edge;
}

export async function noteContact(parts: Parts, tx: Tx, edge: Edge, more: Partial<EdgeState>) {
  await noteState(parts.core, tx, edge.id, { ...more, contactAt: parts.core.clock.now() });
  if (!edge.state.silent) return;
  await noteSilence(parts, tx, edge.id, 0);
  await parts.alarms.clear(tx, edge, 'edge-silent');
}

export async function noteSilence({ core }: Parts, tx: Tx, edgeId: string, silent: 0 | 1) {
  await noteState(core, tx, edgeId, { silent });
  for (const name of [edges.name, ...DEVICE_LISTS]) core.changes.changed(tx, name, null);
}
