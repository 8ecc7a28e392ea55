import { edges, setAsideRows } from '../../contract/resources/edges.ts';
import type { Core } from '../../core.ts';
import { ALWAYS, isOneOf } from '../../db/expressions.ts';
import { newId } from '../../db/ids.ts';
import type { Tables } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import type { ResourceStore } from '../../resources/store.ts';
import type { Vault } from '../../system/vault.ts';
import type { Rows } from '../protocol.ts';
import { upsertRows } from '../upserts.ts';

type Stored = Tables['set_aside_rows'];

export interface Refused extends Pick<Stored, 'rowKey' | 'cause' | 'detail'> {
  values: unknown[];
}

/** What tells a person which row it is. Any other column may hold a secret or personal data. */
const TELLING = [
  'id',
  'deviceNo',
  'code',
  'number',
  'type',
  'status',
  'siteId',
  'lockId',
  'deviceId',
  'openedAt',
  'raisedAt',
  'at',
];

const shown = (name: string, value: unknown) =>
  (/^at$|At$/.test(name) && typeof value === 'number' && new Date(value).toJSON()) ||
  String(value).slice(0, 100);

const excerptOf = (columns: string[], values: unknown[]) =>
  columns
    .flatMap((name, place) =>
      TELLING.includes(name) ? `${name}: ${shown(name, values[place])}` : [],
    )
    .join('\n');

/** The rows that an edge has sent, and was told are stored, and that are not in their tables yet. */
export class SetAside {
  constructor(
    private readonly core: Core,
    private readonly vault: Vault,
  ) {}

  /** A later version of a row takes the place of the one that was set aside, stored or not. */
  async update(
    tx: Tx,
    edgeId: string,
    { table: tableName, columns }: Rows,
    refused: Refused[],
    settled: string[],
  ) {
    const { core, vault } = this;
    const same = { edgeId, tableName };
    const any = tx.db
      .selectFrom('set_aside_rows')
      .select('id')
      .where((eb) => eb.and(same))
      .limit(1);
    if (refused.length === 0 && !(await any.executeTakeFirst())) return;
    const earlier = await tx.db
      .deleteFrom('set_aside_rows')
      .where((eb) => eb.and(same))
      .where(isOneOf('rowKey', [...settled, ...refused.map(({ rowKey }) => rowKey)]))
      .returning(['id', 'rowKey', 'attempts', 'receivedAt'])
      .execute();
    const known = new Map(earlier.map((row) => [row.rowKey, row]));
    const rows = new Map<string, Stored>();
    for (const { values, rowKey, cause, detail } of refused) {
      const { id = newId(), attempts = 0, receivedAt = core.clock.now() } = known.get(rowKey) ?? {};
      const content = vault.seal(JSON.stringify({ columns, rows: [values] }));
      rows.set(rowKey, {
        id,
        ...same,
        rowKey,
        content,
        excerpt: excerptOf(columns, values),
        cause,
        detail,
        attempts: attempts + 1,
        receivedAt,
      });
    }
    await upsertRows(tx.db, 'set_aside_rows', ['id'], [...rows.values()]);
    core.changes.changed(tx, setAsideRows.name, null);
    core.changes.changed(tx, edges.name, [edgeId]);
  }

  /** Undefined if the centre's key file is not the one that it was sealed with. */
  contentOf({ tableName, content }: Pick<Stored, 'tableName' | 'content'>): Rows | undefined {
    const opened = this.vault.open(content);
    return opened ? { table: tableName, ...JSON.parse(opened) } : undefined;
  }
}

export const setAsideStore = (): ResourceStore => ({
  resource: setAsideRows,
  table: 'set_aside_rows',
  local: true,
  joins: [['edges', 'edges.id', 'set_aside_rows.edgeId']],
  columns: { edgeName: 'edges.name' },
  search: ['edgeName', 'tableName', 'rowKey', 'detail'],
  inScope: () => ALWAYS,
});
