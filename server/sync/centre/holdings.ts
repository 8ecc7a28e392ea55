import { type Db, untyped } from '../../db/tables.ts';
import type { Vault } from '../../system/vault.ts';
import { type DocumentTable, readDocuments } from '../documents.ts';
import type { Document } from '../protocol.ts';
import { Places } from './places.ts';

/** A task or a window that has been over for this long is no longer sent. An edge that has it keeps it. */
const RECENT_MS = 30 * 86_400_000;

/** Every edge gets all of the centre's. */
export const CATALOGUES = [
  ...([
    'menus',
    'roles',
    'dictionary_types',
    'dictionary_entries',
    'lock_models',
    'profiles',
  ] as const),
  ...(['parameter_configurations', 'alarm_types', 'firmware_images'] as const),
];
/** The same, and those of other edges that the centre's rows name. */
export const PLACES = ['districts', 'customers', 'companies'] as const;
const CHOSEN = ['accounts', 'keys', 'tasks', 'alarm_rules', 'maintenance_windows'] as const;
const OWNED = ['sites', 'locks', 'controllers', 'accounts', 'keys', 'menus', 'profiles', ...PLACES];

type Table = (typeof CATALOGUES | typeof PLACES | typeof CHOSEN)[number];

/** All that shares are made from, as of one moment. */
export interface Holdings {
  centreId: string;
  /** What was deleted before this is no news. */
  since: number;
  documents: Record<Table, Document[]>;
  /** By id, the node of every row that a document may name. */
  owners: Map<string, string>;
  places: Places;
  /** By edge, the accounts and keys that it has whatever their scope: those that requests have named, and keys with its passes. */
  guests: Map<string, Set<string>>;
}

export async function readHoldings(
  db: Db,
  vault: Vault,
  centreId: string,
  at: number,
): Promise<Holdings> {
  const since = at - RECENT_MS;
  const read = (table: DocumentTable) =>
    readDocuments(db, vault, table, (all) => {
      if (PLACES.some((name) => name === table)) return all;
      const own = all.where('nodeId', '=', centreId);
      if (table === 'profiles') return own.where('builtIn', '=', 0);
      if (table === 'alarm_rules') return own.where('deletedAt', 'is', null);
      if (table === 'maintenance_windows')
        return own.where('deletedAt', 'is', null).where('endsAt', '>', since);
      if (table !== 'tasks') return own;
      return own.where((eb) =>
        eb(eb.fn.coalesce('deletedAt', 'endedAt', 'endsAt'), '>', since).or(
          'updatedAt',
          '>',
          since,
        ),
      );
    });
  const documents = {} as Holdings['documents'];
  for (const table of [...CATALOGUES, ...PLACES, ...CHOSEN]) documents[table] = await read(table);
  for (const image of documents.firmware_images)
    if (image.row.deletedAt === null) image.file = true;

  const owners = new Map<string, string>();
  for (const table of OWNED) {
    for (const { id, nodeId } of await untyped(db)
      .selectFrom<string>(table)
      .select(['id', 'nodeId'])
      .execute())
      owners.set(String(id), String(nodeId));
  }
  const sites = await db
    .selectFrom('sites')
    .select(['id', 'nodeId', 'districtId', 'customerId', 'createdBy'])
    .where('deletedAt', 'is', null)
    .execute();

  const guests: Holdings['guests'] = new Map();
  const invited = await db.selectFrom('edge_guests').selectAll().execute();
  const served = await db
    .selectFrom('passes')
    .select(['nodeId as edgeId', 'keyId as rowId'])
    .distinct()
    .where('notAfter', '>', since)
    .where('keyId', 'is not', null)
    .$narrowType<{ edgeId: string; rowId: string }>()
    .execute();
  for (const { edgeId, rowId } of [...invited, ...served])
    guests.set(edgeId, (guests.get(edgeId) ?? new Set()).add(rowId));
  return {
    centreId,
    since,
    documents,
    owners,
    guests,
    places: new Places(sites, documents.districts, documents.roles),
  };
}
