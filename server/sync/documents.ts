import { isOneOf } from '../db/expressions.ts';
import { type Db, untyped } from '../db/tables.ts';
import { inParts } from '../system/pacing.ts';
import type { Vault } from '../system/vault.ts';
import { carried, type TableName } from './carried-tables.ts';
import type { Columns, Document } from './protocol.ts';

interface Kind {
  resource: string;
  /** Each table of its parts, and the column that names it or, for `grantId`, one of its versions. */
  parts?: Record<string, string>;
  /** Each node has its own values in these. */
  local?: string[];
}

const membersOf = (owner: 'task' | 'grant') =>
  Object.fromEntries(
    ['people', 'keys', 'sites', 'locks'].map((kind) => [`${owner}_${kind}`, `${owner}Id`]),
  );

/** The rows that go down to an edge, each with its parts, in an order in which they can be stored. */
export const KINDS = {
  districts: { resource: 'districts', parts: { district_boundaries: 'districtId' } },
  customers: { resource: 'customers' },
  companies: { resource: 'companies' },
  menus: { resource: 'menus' },
  roles: { resource: 'roles', parts: { role_menus: 'roleId' } },
  dictionary_types: { resource: 'dictionary-types' },
  dictionary_entries: { resource: 'dictionary-entries' },
  lock_models: { resource: 'lock-models' },
  profiles: { resource: 'profiles' },
  parameter_configurations: { resource: 'parameter-configurations' },
  alarm_types: { resource: 'alarm-types' },
  firmware_images: { resource: 'firmware-images' },
  sites: { resource: 'sites' },
  accounts: {
    resource: 'accounts',
    parts: { account_sites: 'accountId' },
    local: ['totpStep', 'signedInAt', 'erasedHere'],
  },
  keys: { resource: 'keys', local: ['syncedAt', 'battery'] },
  tasks: {
    resource: 'authorizations',
    parts: { ...membersOf('task'), grants: 'taskId', ...membersOf('grant') },
  },
  alarm_rules: { resource: 'alarm-rules' },
  maintenance_windows: { resource: 'maintenance-windows' },
  lockdowns: { resource: 'lockdowns' },
  work_orders: {
    resource: 'work-orders',
    parts: { work_order_crew: 'orderId', work_order_steps: 'orderId' },
  },
} satisfies Partial<Record<TableName, Kind>>;

export type DocumentTable = keyof typeof KINDS;

export const kindOf = (table: string): Kind | undefined =>
  Object.hasOwn(KINDS, table) ? KINDS[table as DocumentTable] : undefined;

/** The table of a resource whose rows are documents. */
export const tableOf = (resource: string): string | undefined =>
  resource === 'api-tokens'
    ? 'accounts'
    : Object.entries(KINDS).find(([, kind]) => kind.resource === resource)?.[0];

/** A person's photo is a document too, with no row and a file. */
export const PHOTOS = 'photos';

const IDS_PER_QUERY = 2000;

type Select = (query: ReturnType<typeof everyRow>) => ReturnType<typeof everyRow>;

const everyRow = (db: Db, table: string) => untyped(db).selectFrom<string>(table).selectAll();

/** Parents come before their children. Sealed values are opened, since the receiver has another key. */
export async function readDocuments(
  db: Db,
  vault: Vault,
  table: DocumentTable,
  which: Select,
): Promise<Document[]> {
  const { parts = {}, local = [] }: Kind = KINDS[table];
  const rows = (await which(everyRow(db, table)).orderBy('id').execute()) as Columns[];
  const documents = parentsFirst(rows).map((row): Document => {
    for (const name of ['nodeId', ...local]) delete row[name];
    for (const name of carried(table)?.sealed ?? [])
      if (row[name] !== null) row[name] = vault.open(String(row[name])) ?? '';
    const empty = Object.fromEntries(Object.keys(parts).map((name) => [name, []]));
    return { table, id: String(row.id), row, parts: empty };
  });
  const owners = new Map(documents.map((document) => [document.id, document]));
  const grants = new Map<string, Document>();
  for (const [name, column] of Object.entries(parts)) {
    const named = column === 'grantId' ? grants : owners;
    for (const ids of inParts([...named.keys()], IDS_PER_QUERY)) {
      let query = everyRow(db, name).where(isOneOf(column, ids));
      for (const keyColumn of carried(name)?.key ?? []) query = query.orderBy(keyColumn);
      for (const { nodeId, ...row } of (await query.execute()) as Columns[]) {
        const owner = named.get(String(row[column]));
        owner?.parts?.[name]?.push(row);
        if (owner && name === 'grants') grants.set(String(row.id), owner);
      }
    }
  }
  return documents;
}

function parentsFirst(rows: Columns[]): Columns[] {
  const parents = new Map(rows.map(({ id, parentId }) => [id, parentId]));
  const depthOf = (row: Columns) => {
    let depth = 0;
    for (let id = row.parentId; id && depth < rows.length; id = parents.get(id)) depth++;
    return depth;
  };
  return rows[0] && 'parentId' in rows[0] ? rows.sort((a, b) => depthOf(a) - depthOf(b)) : rows;
}
