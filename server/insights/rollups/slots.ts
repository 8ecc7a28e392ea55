import { sql } from 'kysely';
import type { Core } from '../../core.ts';
import type { Db } from '../../db/tables.ts';

/** Gives a slot to every site that has none. */
export async function assignSlots(db: Db, among?: string[]) {
  const last = sql<number>`(select coalesce(max(slot), 0) from site_slots)`;
  await db
    .insertInto('site_slots')
    .columns(['siteId', 'slot'])
    .expression(
      db
        .selectFrom('sites')
        .select(['id', sql<number>`${last} + row_number() over (order by id)`.as('slot')])
        .where(sql<boolean>`not exists (select 1 from site_slots where "siteId" = sites.id)`)
        .$if(!!among, (query) => query.where('id', 'in', among ?? [])),
    )
    .execute();
}

/** In the transaction that makes the site, so that no row can be at a site without one. */
export function keepSlots({ journal }: Core) {
  journal.on('row.created', async ({ db }, entries) => {
    const ids = entries.flatMap(({ body }) => (body.resource === 'sites' ? body.id : []));
    if (ids.length > 0) await assignSlots(db, ids);
  });
}
