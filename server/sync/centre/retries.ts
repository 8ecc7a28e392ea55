import type { Core } from '../../core.ts';
import { isOneOf } from '../../db/expressions.ts';
import type { Route } from '../../http/route.ts';
import { bulkRoute } from '../../resources/bulk-routes.ts';
import type { ResourceStore } from '../../resources/store.ts';
import { inParts } from '../../system/pacing.ts';
import { CARRIED } from '../carried-tables.ts';
import type { Copies } from './copies.ts';
import { edgeWith } from './edges.ts';

const ROWS_PER_COMMIT = 100;
/** What a row lacks usually arrives within moments, or never without a person. */
const TRIES_UNASKED = 10;

/** Returns how many are stored now. */
async function retry({ writes, reads }: Core, copies: Copies, ids: string[]): Promise<number> {
  const order = Object.keys(CARRIED);
  const listed = await reads
    .selectFrom('set_aside_rows')
    .select(['id', 'tableName'])
    .where(isOneOf('id', ids))
    .execute();
  listed.sort((a, b) => order.indexOf(a.tableName) - order.indexOf(b.tableName));
  let stored = 0;
  for (const part of inParts(listed, ROWS_PER_COMMIT)) {
    await writes.run(async (tx) => {
      for (const { id } of part) {
        const row = await tx.db
          .selectFrom('set_aside_rows')
          .selectAll()
          .where('id', '=', id)
          .executeTakeFirst();
        const [edge, content] = row
          ? [await edgeWith(tx.db, { id: row.edgeId }), copies.setAside.contentOf(row)]
          : [];
        if (!edge || !content || (await copies.store(tx, edge, content)) > 0) continue;
        stored++;
        await tx.db.deleteFrom('set_aside_rows').where('id', '=', id).execute();
        // Its records were counted nowhere while it was missing.
        if (content.table === 'sites') await tx.db.deleteFrom('rollups').execute();
      }
    });
  }
  return stored;
}

export async function retryUnasked(core: Core, copies: Copies) {
  const due = await core.reads
    .selectFrom('set_aside_rows')
    .select('id')
    .where('cause', 'in', ['orphan', 'failed'])
    .where('attempts', '<', TRIES_UNASKED)
    .limit(5000)
    .execute();
  await retry(
    core,
    copies,
    due.map(({ id }) => id),
  );
}

export const retryRoute = (core: Core, store: ResourceStore, copies: Copies): Route =>
  bulkRoute(core, store, {
    name: 'retry',
    summary: 'Try to store rows that were set aside. It answers {stored, failed}',
    marks: ['sync:edit'],
    action: 'updated',
    names: ['cause'],
    async handle(rows, { caller: { actor } }) {
      const stored = await retry(
        core,
        copies,
        rows.map(({ id }) => id),
      );
      const body = { deed: 'rows-retried', rows: rows.length } as const;
      await core.writes.run((tx) =>
        core.journal.append(tx, [{ type: 'sync.handled', body, actor }]),
      );
      return { stored, failed: rows.length - stored };
    },
  });
