import { PHOTOS } from '../documents.ts';
import type { Columns, Document, Value } from '../protocol.ts';
import { CATALOGUES, type Holdings, PLACES } from './holdings.ts';

const DOORS = ['task_sites', 'task_locks', 'grant_sites', 'grant_locks'];
const NO_SECRETS = { passwordHash: null, generatedHash: null, totpSecret: null };

const partsOf = ({ parts = {} }: Document, tables = Object.keys(parts)) =>
  tables.flatMap((table) => parts[table] ?? []);
const memberOf = (part: Columns) =>
  part.siteId ?? part.lockId ?? part.userId ?? part.keyId ?? part.menuId;

/** The documents that concern one edge, in an order in which it can store them, and naming nothing of another's estate. */
export function shareOf(holdings: Holdings, edgeId: string): Document[] {
  const { documents, owners, places, centreId, since } = holdings;
  const isNews = (deletedAt: Value | undefined) => Number(deletedAt ?? Infinity) > since;
  const isTheirs = (id: Value | undefined) => owners.get(String(id)) === edgeId;
  const isKnown = (id: Value | undefined) => isTheirs(id) || owners.get(String(id)) === centreId;

  const tasks = documents.tasks.filter((task) =>
    partsOf(task, DOORS).some((door) => isTheirs(memberOf(door))),
  );
  const named = new Set<Value | undefined>(holdings.guests.get(edgeId));
  for (const task of tasks)
    for (const part of [task.row, ...partsOf(task)]) named.add(memberOf(part)).add(part.approverId);
  for (const account of documents.accounts) {
    const { kind, deletedAt, erasedAt } = account.row;
    // Wherever a person has been, their erasure must reach.
    if (
      erasedAt !== null ||
      (kind === 'person' && isNews(deletedAt) && places.ofAccount(account).has(edgeId))
    )
      named.add(account.id);
  }
  const keys = documents.keys.filter(({ id, row: { holderId, districtId, deletedAt } }) => {
    if (named.has(id) || !isNews(deletedAt)) return named.has(id);
    return holderId
      ? isTheirs(holderId) || named.has(holderId)
      : places.ofDistrict(districtId).has(edgeId);
  });
  for (const { row } of keys) named.add(row.holderId);
  const accounts = documents.accounts.filter(({ id }) => named.has(id));
  const rules = [...documents.alarm_rules, ...documents.maintenance_windows].filter(
    ({ row }) =>
      [row.siteId, row.controllerId].every((id) => !id || isTheirs(id)) &&
      (!row.profile || isKnown(row.profile)),
  );

  const placed = new Set<Value | undefined>();
  const ownPlaces = PLACES.flatMap((table) => documents[table]).filter(
    ({ id }) => owners.get(id) === centreId,
  );
  for (const { id, row } of [...ownPlaces, ...accounts, ...keys, ...rules])
    for (const place of [
      id,
      row.customerId,
      row.companyId,
      ...places.lineOf(row.districtId ?? row.parentId),
    ])
      placed.add(place);

  const keeps = (part: Columns) => {
    const member = memberOf(part);
    return (
      member === undefined || ((part.siteId ?? part.lockId) ? isTheirs(member) : isKnown(member))
    );
  };
  const withoutStrangers = (row: Columns): Columns => {
    const names = ['approverId', 'holderId'].filter((name) => row[name] && !isKnown(row[name]));
    const blanks = Object.fromEntries(names.map((name) => [name, null]));
    return names.length > 0 ? { ...row, ...blanks } : row;
  };
  const project = (document: Document): Document => {
    const all = partsOf(document);
    const isWhole = all.every(keeps);
    let row = withoutStrangers(document.row);
    // An account with none of its listed sites here must not become one that has no list.
    if (document.table === 'accounts' && !isWhole) row = { ...row, listedElsewhere: 1 };
    if (document.table === 'accounts' && row.deletedAt !== null) row = { ...row, ...NO_SECRETS };
    if (isWhole && row === document.row && all.every((part) => withoutStrangers(part) === part))
      return document;
    const parts = Object.entries(document.parts ?? {}).map(([table, rows]) => [
      table,
      rows.filter(keeps).map(withoutStrangers),
    ]);
    return { ...document, row, parts: Object.fromEntries(parts) };
  };

  const photos = accounts.flatMap(({ id, row: { photoAt = null, deletedAt } }): Document[] =>
    photoAt === null || deletedAt !== null
      ? []
      : [{ table: PHOTOS, id, row: { photoAt }, file: true }],
  );
  return [
    ...PLACES.flatMap((table) => documents[table]).filter(
      ({ id }) => placed.has(id) && !isTheirs(id),
    ),
    ...[...CATALOGUES.flatMap((table) => documents[table]), ...accounts, ...keys, ...tasks].map(
      project,
    ),
    ...rules,
    ...photos,
  ];
}
