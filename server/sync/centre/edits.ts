import type { Row } from '../../contract/resource.ts';
import { text } from '../../contract/text.ts';
import type { Db } from '../../db/tables.ts';
import { ApiError } from '../../http/api-error.ts';
import type { Values } from '../../http/validate.ts';
import type { ResourceStore } from '../../resources/store.ts';
import { carried } from '../carried-tables.ts';
import { onlyTakesAway, takenAwayBy } from '../narrowing.ts';
import type { Call } from '../protocol.ts';
import { isEmpty } from '../revoking.ts';
import { isPending } from './request-stores.ts';

const WAITING = text(
  'An earlier change of this is still waiting for its edge. Wait for that, or withdraw it',
  '该数据还有一条修改在等待节点确认，请等待或先撤回',
);

/** An edit names the revisions that its author saw, so that it loses to one made at the edge, but for what it takes away. */
export type Edit = Pick<Call, 'body' | 'takesAway' | 'revokes'>;

function changesOf({ resource }: ResourceStore, row: Row, values: Values): Values {
  const asRead = (name: string, value: unknown) => {
    if (Array.isArray(value)) return value.toSorted().join();
    return resource.fields[name]?.kind === 'time' && value ? Date.parse(String(value)) : value;
  };
  return Object.fromEntries(
    Object.entries(values).filter(
      ([name, value]) => asRead(name, value) !== asRead(name, row[name]),
    ),
  );
}

function takenFrom(store: ResourceStore, rows: Row[], values: Values): Omit<Edit, 'body'> {
  const { name } = store.resource;
  const edits = rows
    .map((row) => ({ row, changes: changesOf(store, row, values) }))
    .filter(({ changes }) => !isEmpty(changes));
  const taken = edits
    .map(({ row, changes }) => [row.id, takenAwayBy(name, row, changes)] as const)
    .filter(([, part]) => !isEmpty(part));
  if (taken.length === 0) return {};
  const revokes = edits.every(({ row, changes }) => onlyTakesAway(name, row, changes));
  return { takesAway: Object.fromEntries(taken), revokes };
}

export async function editOfOne(
  db: Db,
  store: ResourceStore,
  row: Row,
  given: Values,
): Promise<Edit> {
  const { revision, ...values } = given;
  if ((revision ?? row.revision) !== row.revision) throw new ApiError('changed-meanwhile');
  const taken = takenFrom(store, [row], values);
  const same = { targetId: row.id, kind: 'call', resource: store.resource.name } as const;
  const earlier = db.selectFrom('edge_requests').select('id').where(isPending);
  if (!taken.takesAway && (await earlier.where((eb) => eb.and(same)).executeTakeFirst()))
    throw new ApiError('wrong-state', { message: WAITING });
  // After a clash, the centre's name for it is not the edge's.
  const { unique = '' } = carried(store.table) ?? {};
  if (values[unique] === row[unique]) delete values[unique];
  return { body: { ...values, revision: row.revision }, ...taken };
}

export function editOfMany(store: ResourceStore, rows: Row[], body: Values): Edit {
  const seen = (body.revisions ?? {}) as Values;
  if (rows.some(({ id, revision }) => (seen[id] ?? revision) !== revision))
    throw new ApiError('changed-meanwhile');
  const revisions = Object.fromEntries(rows.map(({ id, revision }) => [id, revision]));
  return { body: { ...body, revisions }, ...takenFrom(store, rows, body.values as Values) };
}
