import { sql } from 'kysely';
import type { Core } from '../core.ts';
import { bulkWriter } from '../db/bulk-write.ts';
import { isOneOf } from '../db/expressions.ts';
import { newId } from '../db/ids.ts';
import type { Tx } from '../db/write-queue.ts';
import { expectedOnline, LINK_ENTRIES, LINKED, linkedDevice } from '../devices/outages.ts';
import { inParts } from '../system/pacing.ts';
import type { RollupKeeper } from './rollups/keeper.ts';

const IDS_PER_QUERY = 2000;

const insertSpans = bulkWriter('service_spans');

const openSpans = ({ db }: Tx, deviceIds: string[]) =>
  db
    .selectFrom('service_spans')
    .select(['id', 'deviceId', 'siteId'])
    .where(isOneOf('deviceId', deviceIds))
    .where(sql`"endedAt" + 0`, 'is', null)
    .execute();

const begin = ({ db }: Tx, spans: { deviceId: string; siteId: string; startedAt: number }[]) =>
  insertSpans(
    db,
    spans.map((span) => ({ id: newId(), ...span, endedAt: null })),
  );

/** Where each device is, and whether it is in touch now. */
async function standingOf({ db }: Tx, ids: string[]) {
  const of = (table: string, states: string, key: string, isHeard = sql`state.online = 1`) =>
    sql`select device.id, device."siteId", case when ${isHeard} then 1 else 0 end as "isHeard"
      from ${sql.table(table)} as device left join ${sql.table(states)} as state on ${sql.ref(`state.${key}`)} = device.id
      where ${isOneOf('device.id', ids)}`;
  const { rows } = await sql<{ id: string; siteId: string; isHeard: number }>`
    ${of('locks', 'lock_states', 'lockId', sql`state.online = 1 or state."sleepsUntil" is not null`)}
    union all ${of('gateways', 'gateway_states', 'gatewayId')}
    union all ${of('controllers', 'controller_states', 'controllerId')}
    union all ${of('cameras', 'camera_states', 'cameraId')}`.execute(db);
  return rows;
}

/**
 * Keeps the time that availability is a share of. A device's span begins once it is both in service and
 * heard from, so one that has never connected is neither up nor down.
 */
export function recordServiceSpans({ journal, clock }: Core, keeper: RollupKeeper) {
  const forgetSince = (tx: Tx, time: number) =>
    keeper.forgetSpan(tx, 'availability', Math.min(time, clock.now()), Number.MAX_SAFE_INTEGER);

  journal.on(LINK_ENTRIES, async (tx, entries) => {
    const first = new Map(entries.toReversed().map((one) => [linkedDevice(one).deviceId, one]));
    for (const { deviceId } of await openSpans(tx, [...first.keys()])) first.delete(deviceId);
    const expected = first.size > 0 ? await expectedOnline(tx, [...first.keys()]) : new Set();
    await begin(
      tx,
      [...first].flatMap(([deviceId, { at: startedAt, body }]) =>
        expected.has(deviceId) ? { deviceId, siteId: body.siteId, startedAt } : [],
      ),
    );
    await forgetSince(tx, Math.min(...entries.map(({ at }) => at)));
  });

  journal.on(['row.updated', 'row.deleted'], async (tx, entries) => {
    const changed = entries.flatMap(({ body }) => (LINKED.includes(body.resource) ? body.id : []));
    const now = clock.now();
    for (const ids of inParts(changed, IDS_PER_QUERY)) {
      const expected = await expectedOnline(tx, ids);
      const open = new Map((await openSpans(tx, ids)).map((span) => [span.deviceId, span]));
      const [ended, begun]: [string[], Parameters<typeof begin>[1]] = [[], []];
      for (const { id: deviceId, siteId, isHeard } of await standingOf(tx, ids)) {
        const span = open.get(deviceId);
        if (expected.has(deviceId) && span?.siteId === siteId) continue;
        if (span) ended.push(span.id);
        if (expected.has(deviceId) && (span || isHeard))
          begun.push({ deviceId, siteId, startedAt: now });
      }
      if (ended.length > 0)
        await tx.db
          .updateTable('service_spans')
          .set({ endedAt: now })
          .where('id', 'in', ended)
          .execute();
      await begin(tx, begun);
      await forgetSince(tx, now);
    }
  });
}
