import { type Expression, sql } from 'kysely';
import { isUnlifted } from '../../alarms/store.ts';
import { text } from '../../contract/text.ts';
import { isOneOf } from '../../db/expressions.ts';
import { newId } from '../../db/ids.ts';
import type { Tx } from '../../db/write-queue.ts';
import { inParts } from '../../system/pacing.ts';
import { Waker } from '../../system/waker.ts';
import { keyOf } from '../digests.ts';
import { tableOf } from '../documents.ts';
import { noteSilence } from './contact.ts';
import type { Copies } from './copies.ts';
import { edgeWith, SILENT_AFTER_MS } from './edges.ts';
import { edgesGiven } from './given.ts';
import type { Parts } from './parts.ts';
import { isPending } from './request-stores.ts';
import { forgetThePresent } from './restores.ts';
import { retryUnasked } from './retries.ts';

/** An edge tries again within 30 s. */
const RECONNECT_MS = 60_000;
/** The centre's own tries have come to nothing by then. */
const SET_ASIDE_FOR_MS = 5 * 60_000;
const ROUND_EVERY_MS = 20_000;
/** Nobody waits longer than this for an answer. */
const FLEETING_MS = 2 * 60_000;
const KEPT_MS = 400 * 86_400_000;

/** Looks for silent edges, tries what was set aside, and forgets old requests. */
export function edgeWatch(parts: Parts, copies: Copies): Waker {
  const { core } = parts;
  let [watchingSince, lastRoundAt] = [0, -Infinity];
  return new Waker(core, async () => {
    const now = core.clock.elapsed();
    // After a gap in its rounds, the centre or its database may have been the one that was away.
    if (now - lastRoundAt > 3 * ROUND_EVERY_MS) watchingSince = now;
    if (now - watchingSince >= RECONNECT_MS) await findSilent(parts);
    await retryUnasked(core, copies);
    await tellOfSetAside(parts);
    await forgetRequests(parts);
    lastRoundAt = now;
    return core.clock.now() + ROUND_EVERY_MS;
  });
}

function findSilent(parts: Parts) {
  const { core, alarms } = parts;
  return core.writes.run(async (tx) => {
    const silent = await tx.db
      .selectFrom('edge_states')
      .innerJoin('edges', 'id', 'edgeId')
      .select(['id', 'name'])
      .where('silent', '=', 0)
      .where('contactAt', '<=', core.clock.now() - SILENT_AFTER_MS)
      .execute();
    for (const edge of silent) {
      await noteSilence(parts, tx, edge.id, 1);
      await alarms.raise(tx, edge, 'edge-silent');
    }
  });
}

/** The edge has been told that they are stored, so only the centre can say that a record is missing. */
function tellOfSetAside({ core, alarms }: Parts) {
  return core.writes.run(async (tx) => {
    const edgesAmong = (ids: Expression<unknown>) =>
      tx.db.selectFrom('edges').select(['id', 'name']).where(sql<boolean>`id in ${ids}`).execute();
    const aside = tx.db.selectFrom('set_aside_rows').select('edgeId');
    const alarmed = tx.db
      .selectFrom('alarms')
      .select('deviceId')
      .where(isUnlifted)
      .where((eb) => eb.and({ type: 'edge-set-aside', active: 1 }));
    const lasting = aside.where('receivedAt', '<=', core.clock.now() - SET_ASIDE_FOR_MS);
    for (const edge of await edgesAmong(lasting.where('edgeId', 'not in', alarmed)))
      await alarms.raise(tx, edge, 'edge-set-aside');
    for (const edge of await edgesAmong(alarmed.where('deviceId', 'not in', aside)))
      await alarms.clear(tx, edge, 'edge-set-aside');
  });
}

/** A revoked edge's devices read unknown, under no alarm. */
export async function standDown(parts: Parts, tx: Tx, edgeId: string) {
  const edge = await edgeWith(tx.db, { id: edgeId });
  if (!edge?.state.node) return;
  await noteSilence(parts, tx, edgeId, 1);
  await parts.alarms.clear(tx, edge, 'edge-silent');
  await forgetThePresent(parts, tx, edgeId);
}

function forgetRequests({ core: { writes, clock } }: Parts) {
  return writes.run(async ({ db }) => {
    const [lately, longAgo] = [clock.now() - FLEETING_MS, clock.now() - KEPT_MS];
    await db
      .updateTable('edge_requests')
      .set({ reply: null })
      .where('reply', 'is not', null)
      .where('answeredAt', '<', lately)
      .execute();
    await db.deleteFrom('edge_requests').where('expiresAt', '<', lately).execute();
    await db
      .deleteFrom('edge_requests')
      .where('createdAt', '<', longAgo)
      .where('status', '!=', 'pending')
      .execute();
  });
}

/** Turns each revocation of the centre's own into one request for every edge that has what was revoked. */
export function revocationAddresser({ core, shares, requests }: Parts): Waker {
  const { reads, writes } = core;
  return new Waker(core, async () => {
    const unaddressed = await reads
      .selectFrom('edge_requests')
      .selectAll()
      .where(isPending)
      .where('edgeId', 'is', null)
      .execute();
    if (unaddressed.length === 0) return undefined;
    const edges = await reads
      .selectFrom('edges')
      .innerJoin('edge_states', 'edgeId', 'id')
      .select('id')
      .where('node', 'is not', null)
      .where('tokenHash', 'is not', null)
      .execute();
    const holders = new Map<string, Set<string>>();
    const keyIn = ({ resource, targetId }: (typeof unaddressed)[number]) =>
      keyOf({ table: tableOf(resource ?? '') ?? '', id: targetId ?? '' });
    const isLinked = (edgeId: string) => edges.some(({ id }) => id === edgeId);
    for (const key of new Set(unaddressed.map(keyIn)))
      holders.set(key, new Set((await edgesGiven(core, key)).filter(isLinked)));
    for (const { id } of edges)
      for (const { key } of await shares.of(id)) holders.get(key)?.add(id);
    for (const part of inParts(unaddressed, 20)) {
      await writes.run(async (tx) => {
        await tx.db
          .deleteFrom('edge_requests')
          .where(
            isOneOf(
              'id',
              part.map(({ id }) => id),
            ),
          )
          .execute();
        for (const request of part) {
          const { kind, resource, targetId, targetName, accountId, shareVersion } = request;
          const same = {
            kind,
            resource,
            targetId,
            targetName,
            accountId,
            shareVersion,
            revokes: true,
            deed: text(request.deedEn, request.deed),
          };
          for (const edgeId of holders.get(keyIn(request)) ?? [])
            await requests.add(tx, { ...same, id: newId(), edgeId });
        }
      });
    }
    return undefined;
  });
}
