import type { Fields } from '../contract/fields.ts';
import { text } from '../contract/text.ts';
import { type Format, formatFields, timeZoneFields } from '../contract/transfer.ts';
import { type Route, route } from '../http/route.ts';
import { validate } from '../http/validate.ts';
import { listParserOf } from '../resources/list-query.ts';
import { selectionFields, selectionOf } from '../resources/selection.ts';
import type { ResourceStore } from '../resources/store.ts';
import { isoTime } from '../system/iso-time.ts';
import { inParts } from '../system/pacing.ts';
import { type FileSender, MIME } from './files.ts';
import type { Parts } from './parts.ts';

const OPTIONS = {
  ...formatFields,
  columns: { kind: 'text', max: 5000, input: 'optional', label: text('Columns', '列') },
  // Not `timeZone`, which is a filter of sites.
  timesIn: timeZoneFields.timeZone,
  ids: selectionFields.ids,
  all: selectionFields.all,
} as const satisfies Fields;

/** The code for files is loaded on first use, since it would slow the start. */
const exporting = () => import('./export.ts');

export function exportRoutes(parts: Parts, files: FileSender, store: ResourceStore): Route[] {
  const { resource } = store;
  const parser = listParserOf(resource);
  const description = {
    path: `/${resource.name}/export`,
    access: resource.marks.view,
    replyType: MIME.xlsx,
    attempt: { action: 'exported' },
    query: { ...OPTIONS, ...parser.parameters },
  } as const;
  const send: Parameters<typeof route>[0]['handle'] = (request) => {
    const { caller, query, body } = request;
    const given = validate(OPTIONS, query);
    const filters = Object.entries(query).filter(([name]) => !Object.hasOwn(OPTIONS, name));
    const ids = (body.ids ?? given.ids) as string[] | null;
    const selection = selectionOf(parser, Object.fromEntries(filters), {
      ids,
      all: given.all === true,
      except: body.except as string[] | null,
    });
    const format = given.format as Format;
    const options = { format, columns: query.columns, timeZone: given.timesIn as string | null };
    const day = isoTime(parts.core.clock.now()).slice(0, 10);
    const own = caller.language === 'zh-CN' ? resource.noun['zh-CN'] : resource.name;
    return files.send(request, format, [`${own}-${day}`, `${resource.name}-${day}`], async () =>
      (await exporting()).exportFile(parts, store, caller, selection, options),
    );
  };
  return [
    route({
      ...description,
      method: 'GET',
      summary:
        'Export the rows in ids, or with all=true those that match the filters, as xlsx or CSV',
      handle: send,
    }),
    route({
      ...description,
      method: 'POST',
      summary: 'The same export, for more ids than an address can hold',
      body: { ids: selectionFields.ids, except: selectionFields.except } as Fields,
      handle: send,
    }),
  ];
}

export function downloadRoute({ downloads }: Parts, files: FileSender): Route {
  return route({
    method: 'GET',
    path: '/downloads/:id',
    summary: 'Secrets that the caller has just issued, as xlsx or CSV. It answers once',
    access: 'own-session',
    query: formatFields,
    replyType: MIME.xlsx,
    handle(request) {
      const { accountId, language } = request.caller;
      const format = validate(formatFields, request.query).format as Format;
      return files.send(
        request,
        format,
        [language === 'zh-CN' ? '密钥' : 'secrets', 'secrets'],
        async () => {
          const { tableFile } = await exporting();
          const { name, headings, rows } = await downloads.take(accountId, request.id);
          const columns = headings.map(() => ({ width: 38, format: 'text' as const }));
          return tableFile(
            format,
            name[language],
            headings.map((heading) => heading[language]),
            columns,
            inParts(rows, 500),
          );
        },
      );
    },
  });
}
