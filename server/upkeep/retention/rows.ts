import { sql } from 'kysely';
import { type Condition, isOneOf } from '../../db/expressions.ts';
import { untyped } from '../../db/tables.ts';
import { Lane } from '../../sync/carried-tables.ts';
import { withoutTellingCentre } from '../../sync/edge/capture.ts';
import { isUnconfirmed } from '../../sync/unconfirmed.ts';
import { EARLIEST_CREDIBLE } from '../../system/time-trust.ts';
import type { Needs } from '../parts.ts';
import type { Ageing } from './kinds.ts';

const ROWS_PER_COMMIT = 250;

/** Files go last, so while any waits, it may be part of an old row. */
const owesFiles: Condition = sql`(exists (select 1 from settings where key = 'link')
  and exists (select 1 from outbox where lane = ${Lane.files} and "tableName" in ('images', 'attachments')))`;

/** Returns how many went. A row from a clock that was not set has no known age, and stays. */
export async function removeOld(
  { core, keeper }: Needs,
  ageing: Ageing,
  end: number,
  goOn: () => Promise<boolean>,
) {
  const { table, column, counted, resource } = ageing;
  const id = sql.ref(`${table}.id`);
  let old = untyped(core.reads)
    .selectFrom<string>(table)
    .select(['id', sql.ref(column).as('time')])
    .where(column, '<', end)
    .where(column, '>=', EARLIEST_CREDIBLE)
    .orderBy(column)
    .limit(ROWS_PER_COMMIT);
  if (ageing.when) old = old.where(ageing.when(end));
  const owed = [
    isUnconfirmed(table, Lane.present, id),
    isUnconfirmed(table, Lane.history, id),
    owesFiles,
  ];
  for (const condition of owed) old = old.where((eb) => eb.not(condition));

  let removed = 0;
  while (await goOn()) {
    const rows = await core.slowReads.all(old.$castTo<{ id: string; time: number }>());
    if (rows.length === 0) break;
    const ids = rows.map((row) => row.id);
    await core.writes.run(async (tx) => {
      await withoutTellingCentre(tx, async () => {
        await ageing.parts?.(tx.db, ids);
        await untyped(tx.db).deleteFrom<string>(table).where(isOneOf('id', ids)).execute();
      });
      if (counted)
        await keeper.forget(
          tx,
          counted,
          rows.map(({ time }) => time),
        );
      if (resource) core.changes.changed(tx, resource, null);
    });
    removed += ids.length;
  }
  return removed;
}
