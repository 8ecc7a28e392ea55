import type { Fields } from '../../contract/fields.ts';
import { holdsAny } from '../../contract/marks.ts';
import {
  periodFields,
  placeFilters,
  SECTION_NAMES,
  SECTIONS,
  type Statistics,
  statisticsFields,
} from '../../contract/statistics.ts';
import { type Text, text } from '../../contract/text.ts';
import { type Format, formatFields } from '../../contract/transfer.ts';
import type { Core } from '../../core.ts';
import { type Route, route } from '../../http/route.ts';
import { validate } from '../../http/validate.ts';
import type { Caller } from '../../identity/sessions.ts';
import { refuseUnknown } from '../../resources/list-query.ts';
import { requireRow } from '../../resources/reading.ts';
import { type ResourceStore, storeNamed } from '../../resources/store.ts';
import { readSetting } from '../../system/settings.ts';
import { type FileSender, MIME } from '../../transfer/files.ts';
import { type Question, statisticsOf } from './statistics.ts';

const DEMO = text('Demo data', '演示数据');

const exportFields = { ...periodFields, ...formatFields };

function parse(fields: Fields, query: Record<string, string>) {
  refuseUnknown(fields, query);
  return validate(fields, query);
}

export function statisticsRoutes(core: Core, stores: ResourceStore[], files: FileSender): Route[] {
  const namesIn = async (caller: Caller, question: Question) => {
    const names: [Text, string][] = [];
    for (const [name, { label, resource }] of Object.entries(placeFilters)) {
      const id = question[name as keyof typeof placeFilters];
      const row = id && (await requireRow(core.reads, storeNamed(stores, resource), caller, id));
      if (row) names.push([label, String(row.name)]);
    }
    if (await readSetting(core.reads, 'demo'))
      names.push([text('Data', '数据'), DEMO[caller.language]]);
    return names;
  };

  return [
    ...SECTION_NAMES.map((section) =>
      route({
        method: 'GET',
        path: `/statistics/${section}`,
        summary: `${SECTIONS[section].title['en-US']} in a period and the one before: in all, by day, and broken down`,
        // Whoever may read a list may have it added up.
        access: SECTIONS[section].resource.marks.view,
        query: statisticsFields,
        handle: ({ caller, query }) =>
          statisticsOf(core, section, caller, parse(statisticsFields, query) as Question),
      }),
    ),
    route({
      method: 'GET',
      path: '/statistics/export',
      summary: 'Every section that the caller may read, with every site, as xlsx or CSV',
      access: ['statistics:view'],
      attempt: { action: 'exported' },
      query: exportFields,
      replyType: MIME.xlsx,
      async handle(request) {
        const { caller, query } = request;
        const { format, ...asked } = parse(exportFields, query);
        const question = { ...asked, compare: true, allSites: true } as Question;
        const about = await namesIn(caller, question);
        const sections: Statistics[] = [];
        for (const section of SECTION_NAMES)
          if (holdsAny(caller.marks, SECTIONS[section].resource.marks.view))
            sections.push(await statisticsOf(core, section, caller, question));
        const { firstDay, lastDay } = sections[0]?.period ?? {};
        const named = (stem: string) => `${stem}-${firstDay}-${lastDay}`;
        const own = named(caller.language === 'zh-CN' ? '统计' : 'statistics');
        return files.send(request, format as Format, [own, named('statistics')], async () => {
          const { statisticsFile } = await import('./workbook.ts');
          await core.writes.run((tx) =>
            core.journal.append(tx, [
              { type: 'statistics.exported', body: {}, actor: caller.actor },
            ]),
          );
          return statisticsFile(format as Format, sections, about, caller.language);
        });
      },
    }),
  ];
}
