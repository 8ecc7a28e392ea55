import { isOneOf } from '../../db/expressions.ts';
import { type Db, untyped } from '../../db/tables.ts';
import { inParts } from '../../system/pacing.ts';
import { type Carried, NAMED_BY, PICTURE_KEY, PLACE_COLUMNS } from '../carried-tables.ts';
import type { Stored } from '../schema.ts';

const IDS_PER_QUERY = 5000;

/** By id, the node that owns each of these rows that is in one of these tables. */
export async function ownersOf(db: Db, tables: readonly string[], ids: Iterable<string>) {
  const owners = new Map<string, string>();
  let missing = [...new Set(ids)];
  for (const table of tables) {
    for (const part of inParts(missing, IDS_PER_QUERY)) {
      const rows = await untyped(db)
        .selectFrom<string>(table)
        .select(['id', 'nodeId'])
        .where(isOneOf('id', part))
        .execute();
      for (const { id, nodeId } of rows) owners.set(String(id), String(nodeId));
    }
    missing = missing.filter((id) => !owners.has(id));
  }
  return owners;
}

export interface Objection {
  cause: 'foreign' | 'orphan';
  detail: string;
}

/** Says why an edge may not write a row: it is another's, or part of another's, or names another's place. */
export async function objector(db: Db, edgeId: string, { partOf }: Carried, rows: Stored[]) {
  const columns = new Set([...(partOf ? [partOf] : []), ...PLACE_COLUMNS]);
  const namedIn = (row: Stored, column: string) => {
    const value = row[column];
    if (typeof value !== 'string') return undefined;
    return column === 'key' ? PICTURE_KEY.exec(value)?.[1] : value;
  };
  const owners = new Map<string, Map<string, string>>();
  for (const column of columns) {
    const ids = rows.flatMap((row) => namedIn(row, column) ?? []);
    if (ids.length > 0 || column === partOf)
      owners.set(column, await ownersOf(db, NAMED_BY[column] ?? [], ids));
  }
  return (row: Stored): Objection | undefined => {
    if ('nodeId' in row && row.nodeId !== edgeId) return { cause: 'foreign', detail: 'id' };
    for (const [column, known] of owners) {
      const owner = known.get(namedIn(row, column) ?? '');
      if (owner === undefined ? column === partOf : owner !== edgeId)
        return { cause: owner ? 'foreign' : 'orphan', detail: `${column} ${row[column]}` };
    }
    return undefined;
  };
}
