import { DIMENSIONS, type Indicator, indicatorsOf, type Unit } from '../../contract/indicators.ts';
import {
  type Amounts,
  type Period,
  SECTIONS,
  type SectionName,
  type Statistics,
} from '../../contract/statistics.ts';
import { type Language, type Text, text } from '../../contract/text.ts';
import type { Format } from '../../contract/transfer.ts';
import type { Cell } from '../../sheets/cells.ts';
import { writeCsv } from '../../sheets/csv.ts';
import { writeXlsx } from '../../sheets/write-xlsx.ts';
import { inParts } from '../../system/pacing.ts';

const WORDS = {
  summary: text('Summary', '汇总'),
  figure: text('Figure', '指标'),
  value: text('Value', '数值'),
  section: text('Section', '类别'),
  breakdown: text('Breakdown', '统计维度'),
  item: text('Item', '项目'),
  day: text('Day', '日期'),
  period: text('Period', '统计周期'),
  previous: text('Period before', '上一周期'),
  timeZone: text('Time zone', '时区'),
};

/** Each is a number that a spreadsheet can go on with. */
const UNITS: Record<Unit, { suffix: Text; factor: number; decimals: number }> = {
  count: { suffix: text('', ''), factor: 1, decimals: 0 },
  share: { suffix: text(' (%)', '（%）'), factor: 100, decimals: 4 },
  duration: { suffix: text(' (min)', '（分钟）'), factor: 1 / 60, decimals: 2 },
  kWh: { suffix: text(' (kWh)', '（kWh）'), factor: 1, decimals: 3 },
};

const ROWS_PER_PAGE = 200;

type Figure = Indicator<SectionName>;
type Line = [breakdown: string, item: string, amounts: Amounts<SectionName>];

const headingOf = ({ label, unit }: Figure, language: Language) =>
  label[language] + UNITS[unit].suffix[language];

function cellOf(figure: Figure, amounts: Amounts<SectionName> | undefined): Cell {
  const value = amounts ? figure.value(amounts) : null;
  const { factor, decimals } = UNITS[figure.unit];
  return value === null ? null : Number((value * factor).toFixed(decimals));
}

const datesOf = (period: Period | undefined) =>
  period ? `${period.firstDay} – ${period.lastDay}` : '';

function linesOf({ days, by }: Statistics, language: Language): Line[] {
  return [
    ...days.map((day): Line => [WORDS.day[language], day.day, day]),
    ...Object.entries(by).flatMap(([dimension, shares]) =>
      shares.map((share): Line => [DIMENSIONS[dimension]?.[language] ?? '', share.name, share]),
    ),
  ];
}

/** `about` names what the figures were narrowed to. A CSV has one row for each figure, since it has no sheets. */
export function statisticsFile(
  format: Format,
  sections: Statistics[],
  about: [label: Text, name: string][],
  language: Language,
): AsyncIterable<Uint8Array> {
  const say = (words: Text) => words[language];
  const facts = [[WORDS.timeZone, sections[0]?.timeZone ?? ''] as const, ...about];
  if (format === 'csv') {
    const rows = sections.flatMap((sums) => {
      const lines: Line[] = [[say(WORDS.period), datesOf(sums.period), sums.total]];
      if (sums.previous)
        lines.push([say(WORDS.previous), datesOf(sums.previous.period), sums.previous.total]);
      return [...lines, ...linesOf(sums, language)].flatMap(([breakdown, item, amounts]) =>
        indicatorsOf(sums.section).map((figure) => [
          ...[say(SECTIONS[sums.section].title), breakdown, item],
          ...[headingOf(figure, language), cellOf(figure, amounts)],
        ]),
      );
    });
    const headings = [WORDS.section, WORDS.breakdown, WORDS.item, WORDS.figure, WORDS.value];
    const stated = facts.map(([label, name]) => [say(WORDS.summary), say(label), name, '', '']);
    return writeCsv(inParts<Cell[]>([headings.map(say), ...stated, ...rows], ROWS_PER_PAGE));
  }

  const sheet = (name: Text, headings: string[], rows: Cell[][]) => ({
    name: say(name),
    headerRow: 1,
    columns: headings.map(() => ({ width: 32 })),
    pages: [
      [headings.map((cell) => ({ cell, look: 'heading' as const }))],
      ...inParts(rows, ROWS_PER_PAGE),
    ],
  });
  const totals = sections.flatMap(({ section, total, previous }) =>
    indicatorsOf(section).map((figure) => [
      headingOf(figure, language),
      cellOf(figure, total),
      cellOf(figure, previous?.total),
    ]),
  );
  const periods = [datesOf(sections[0]?.period), datesOf(sections[0]?.previous?.period)];
  return writeXlsx([
    sheet(
      WORDS.summary,
      [say(WORDS.figure), ...periods],
      [...totals, [], ...facts.map(([label, name]) => [say(label), name])],
    ),
    ...sections.map((sums) => {
      const figures = indicatorsOf(sums.section);
      return sheet(
        SECTIONS[sums.section].title,
        [say(WORDS.breakdown), say(WORDS.item), ...figures.map((one) => headingOf(one, language))],
        linesOf(sums, language).map(([breakdown, item, amounts]) => [
          ...[breakdown, item],
          ...figures.map((figure) => cellOf(figure, amounts)),
        ]),
      );
    }),
  ]);
}
