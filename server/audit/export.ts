import { buffer } from 'node:stream/consumers';
import type { Signer } from '../../drivers/lock/signing.ts';
import { membersOf } from '../access/tasks/members.ts';
import { text } from '../contract/text.ts';
import type { Tables } from '../db/tables.ts';
import { invalidField } from '../http/api-error.ts';
import type { Caller } from '../identity/sessions.ts';
import { listParserOf } from '../resources/list-query.ts';
import { countSelected, type Selection } from '../resources/selection.ts';
import { storeNamed } from '../resources/store.ts';
import { isoTime } from '../system/iso-time.ts';
import { rowsAsFile } from '../transfer/export.ts';
import type { Parts } from '../transfer/parts.ts';
import { packBundle } from './bundle.ts';

/** The files are held in memory to be signed. */
const MAX_ROWS = 20_000;

const TOO_MANY = text(
  `One of the lists would have more than ${MAX_ROWS.toLocaleString('en')} rows. Choose a shorter period`,
  `其中一个列表将超过 ${MAX_ROWS} 条，请缩短时间范围`,
);

/** All that shows who opened a site's doors within a period, and who could have. */
export async function exportAudit(
  parts: Parts,
  signer: Signer,
  caller: Caller,
  site: Pick<Tables['sites'], 'id' | 'code' | 'name' | 'timeZone'>,
  [from, to]: [number, number],
) {
  const { core, stores } = parts;
  const { reads, journal } = core;
  const siteId = site.id;
  const { timeZone } = site;
  const within = (field: string) => ({
    [`${field}From`]: isoTime(from),
    [`${field}To`]: isoTime(to),
    sort: field,
  });
  const versions = await core.slowReads.all(
    reads
      .selectFrom('grants')
      .select('id')
      .where(membersOf('grant').everCoveredSite(siteId))
      .where('validFrom', '<', to)
      .where('endsAt', '>', from)
      .where((eb) => eb('validTo', '>', from).or('validTo', 'is', null))
      .where((eb) => eb('change', '!=', 'ended').or('validFrom', '>=', from)),
  );
  if (versions.length > MAX_ROWS) throw invalidField('to', TOO_MANY);
  const lists: [resource: string, filters: Record<string, string>, ids?: string[]][] = [
    ['open-records', { siteId, ...within('openedAt') }],
    ['refusals', { siteId, ...within('at') }],
    ['commands', { siteId, ...within('sentAt') }],
    ['explanations', { siteId, ...within('openedAt') }],
    ['authorization-versions', { sort: 'validFrom' }, versions.map(({ id }) => id)],
    ['lockdowns', { siteId, createdAtTo: isoTime(to), sort: 'createdAt' }],
    ['outages', { siteId, ...within('startedAt') }],
    ['event-gaps', { siteId }],
  ];

  const files = new Map<string, Buffer>();
  for (const [name, filters, ids = null] of lists) {
    const store = storeNamed(stores, name);
    const selection: Selection = {
      ids,
      all: !ids,
      query: listParserOf(store.resource).parse(filters),
    };
    if ((await countSelected(core, store, caller, selection)) > MAX_ROWS)
      throw invalidField('to', TOO_MANY);
    const rows = await rowsAsFile(parts, store, caller, selection, {
      format: 'csv',
      columns: undefined,
      timeZone,
    });
    files.set(`${name}.csv`, await buffer(rows));
  }

  const head = await reads
    .selectFrom('journal_streams')
    .selectAll()
    .where('id', '=', journal.stream)
    .executeTakeFirstOrThrow();
  const { content, digest } = await packBundle(
    signer,
    {
      site: { id: siteId, code: site.code, name: site.name, timeZone },
      from: isoTime(from),
      to: isoTime(to),
      createdAt: isoTime(core.clock.now()),
      chain: { stream: head.id, position: head.headPosition, hash: head.headHash },
    },
    files,
  );
  const body = { siteId, from, to, digest };
  await core.writes.run((tx) =>
    journal.append(tx, [{ type: 'audit.exported', body, actor: caller.actor }]),
  );
  return content;
}
