import { t } from 'i18next';
import { DIMENSIONS, INDICATORS, type Indicator } from '../../../server/contract/indicators.ts';
import type { SectionName, Statistics } from '../../../server/contract/statistics.ts';
import type { Language } from '../../../server/contract/text.ts';
import { startPdf } from '../../kit/pdf.ts';
import { comparisonOf, formatDay, formatFigure } from '../format.ts';
import { COLOURS, MARGIN, ROW, Sheet, WIDTH } from './sheet.ts';

export interface Report {
  sender: string;
  customer: string;
  isDemo: boolean;
  language: Language;
  /** Those that its maker may read, each with every site. */
  sections: Statistics[];
}

type Figure = [SectionName, Indicator<SectionName>];

const { openings, availability, alarms, orders, energy } = INDICATORS;

const HEADLINES: Figure[] = [
  ['availability', availability.availability],
  ['openings', openings.openings],
  ['openings', openings.illegal],
  ['energy', energy.energy],
  ['alarms', alarms.alarms],
  ['alarms', alarms.timeToAcknowledge],
  ['alarms', alarms.timeToRepair],
  ['orders', orders.completion],
];
const CHARTS: Figure[] = [
  ['availability', availability.availability],
  ['openings', openings.openings],
  ['alarms', alarms.alarms],
  ['energy', energy.energy],
];
const OF_SITES: Figure[] = [
  ...CHARTS.slice(0, 3),
  ['orders', orders.orders],
  ['energy', energy.energy],
];

const GAP = 10;

export async function reportPdf(report: Report): Promise<File> {
  const { sender, customer, language, sections, isDemo } = report;
  const [first] = sections;
  if (!first) throw new Error('a report needs a section');
  const { period, timeZone, asOf } = first;
  const month = formatDay(period.firstDay, language, { year: 'numeric', month: 'long' });
  const title = `${t('report.heading')} ${month}`;
  const pdf = await startPdf({
    bufferPages: true,
    lang: language,
    info: { Title: `${title} ${customer}`, Author: sender },
  });
  const sheet = new Sheet(pdf);
  const readable = (figures: Figure[]) =>
    figures.flatMap(([name, indicator]) => {
      const sums = sections.find(({ section }) => section === name);
      return sums ? { sums, indicator } : [];
    });

  pdf.document.rect(0, 0, WIDTH + 2 * MARGIN, 6).fill(COLOURS.ink);
  await sheet.text(sender, MARGIN, MARGIN - 8, { colour: 'dim', width: WIDTH - 90 });
  if (isDemo)
    await sheet.text(t('shell.demo'), MARGIN, MARGIN - 8, { colour: 'ink', alignRight: true });
  await sheet.text(title, MARGIN, MARGIN + 10, { size: 20 });
  await sheet.text(customer, MARGIN, MARGIN + 40, { size: 13, colour: 'ink' });
  const dates = { first: period.firstDay, last: period.lastDay, zone: timeZone };
  await sheet.text(
    t(period.to > asOf ? 'report.datesSoFar' : 'report.dates', dates),
    MARGIN,
    MARGIN + 61,
    { colour: 'dim' },
  );
  sheet.y = MARGIN + 86;

  await headlines(sheet, readable(HEADLINES), language);
  await charts(sheet, readable(CHARTS), language);
  for (const { sums } of readable([['alarms', alarms.alarms]]))
    await breakdown(sheet, sums, 'type', Object.values(alarms), language);
  for (const { sums } of readable([['openings', openings.openings]]))
    await breakdown(sheet, sums, 'method', Object.values(openings), language);
  await siteTable(sheet, readable(OF_SITES), language);
  await sheet.heading(t('report.method'), 40);
  for (const { section } of sections) await sheet.paragraph(t(`statistics.about.${section}`));

  const made = new Date(asOf).toLocaleString('sv-SE', {
    timeZone,
    dateStyle: 'short',
    timeStyle: 'short',
  });
  await sheet.feet(`${customer} / ${month} / ${t('report.made', { time: made })}`);
  return pdf.finish(`${t('report.file')}-${period.firstDay.slice(0, 7)}-${customer}.pdf`);
}

type Shown = { sums: Statistics; indicator: Indicator<SectionName> };

const figureOf = (
  { unit, value }: Indicator<SectionName>,
  amounts: Statistics['total'] | undefined,
  language: Language,
) => formatFigure(unit, amounts && value(amounts), language);

async function headlines(sheet: Sheet, figures: Shown[], language: Language) {
  const [across, height] = [4, 58];
  const width = (WIDTH - (across - 1) * GAP) / across;
  for (const [place, { sums, indicator }] of figures.entries()) {
    const [x, y] = [
      MARGIN + (place % across) * (width + GAP),
      sheet.y + Math.floor(place / across) * (height + GAP),
    ];
    const inside = { width: width - 14 };
    sheet.pdf.document.roundedRect(x, y, width, height, 4).fill(COLOURS.panel);
    await sheet.text(indicator.label[language], x + 8, y + 7, {
      ...inside,
      size: 7.5,
      colour: 'dim',
    });
    await sheet.text(figureOf(indicator, sums.total, language), x + 8, y + 20, {
      ...inside,
      size: 15,
    });
    const before = t('report.before', {
      value: formatFigure(indicator.unit, comparisonOf(indicator, sums)?.before, language),
    });
    await sheet.text(before, x + 8, y + 43, { ...inside, size: 7, colour: 'dim' });
  }
  sheet.y += Math.ceil(figures.length / across) * (height + GAP);
}

/** A bar for each day. A share is a line, on an axis that begins just under its worst day. */
async function charts(sheet: Sheet, figures: Shown[], language: Language) {
  const [width, height, plotHeight] = [(WIDTH - 2 * GAP) / 2, 112, 62];
  await sheet.heading(t('report.byDay'), height);
  for (const [place, { sums, indicator }] of figures.entries()) {
    const [x, y] = [
      MARGIN + (place % 2) * (width + 2 * GAP),
      sheet.y + Math.floor(place / 2) * height,
    ];
    const { unit, label, value } = indicator;
    const values = sums.days.map(value);
    const known = values.filter((one) => one !== null);
    const top = unit === 'share' ? 1 : Math.max(1, Math.ceil(Math.max(...known)));
    const bottom =
      unit === 'share' ? Math.max(0, Math.floor(100 * Math.min(1, ...known) - 0.5) / 100) : 0;
    const [left, base] = [x + 30, y + 20 + plotHeight];
    const step = (x + width - left) / Math.max(28, values.length);
    await sheet.text(label[language] + (unit === 'kWh' ? ' (kWh)' : ''), x, y, {
      size: 8.5,
      width,
    });
    for (const [level, at] of [
      [top, base - plotHeight],
      [bottom, base],
    ] as const) {
      sheet.rule(at, left, x + width - left);
      const words = formatFigure(unit === 'share' ? unit : 'count', level, language);
      await sheet.text(words, x - 8, at - 4, {
        size: 6.5,
        colour: 'dim',
        width: 35,
        alignRight: true,
      });
    }
    const lengthOf = (amount: number) => (plotHeight * (amount - bottom)) / (top - bottom);
    for (const [day, amount] of values.entries()) {
      const length = amount === null ? 0 : lengthOf(amount);
      const middle = left + (day + 0.5) * step;
      const last = values[day - 1] ?? null;
      if (unit === 'share' && amount !== null) {
        const from =
          last === null
            ? ([middle, base - length] as const)
            : ([middle - step, base - lengthOf(last)] as const);
        sheet.pdf.document
          .moveTo(...from)
          .lineTo(middle, base - length)
          .lineWidth(1.2)
          .lineCap('round')
          .stroke(COLOURS.ink);
      } else if (length > 0)
        sheet.pdf.document
          .rect(left + (day + 0.15) * step, base - length, 0.7 * step, length)
          .fill(COLOURS.ink);
      if (day % 7 === 0)
        await sheet.text(String(day + 1), left + (day + 0.15) * step, base + 3, {
          size: 6.5,
          colour: 'dim',
        });
    }
  }
  sheet.y += Math.ceil(figures.length / 2) * height - 16;
}

async function breakdown(
  sheet: Sheet,
  sums: Statistics,
  by: string,
  figures: Indicator<SectionName>[],
  language: Language,
) {
  const [lead] = figures;
  const sizeOf = (share: Statistics['total']) => lead?.value(share) ?? 0;
  const shares = (sums.by[by] ?? []).filter(sizeOf).sort((a, b) => sizeOf(b) - sizeOf(a));
  const dimension = DIMENSIONS[by]?.[language] ?? '';
  if (shares.length === 0) return;
  await sheet.heading(
    t('statistics.by', { label: lead?.label[language], dimension: dimension.toLowerCase() }),
    ROW * (shares.length + 1),
  );
  await sheet.table(
    [dimension, ...figures.map(({ label }) => label[language])],
    shares.map((share) => [
      share.name,
      ...figures.map((figure) => figureOf(figure, share, language)),
    ]),
    180,
  );
}

async function siteTable(sheet: Sheet, figures: Shown[], language: Language) {
  const bySite = figures.map(
    ({ sums }) => new Map(sums.by.site?.map((share) => [share.key, share])),
  );
  const names = new Map(
    bySite.flatMap((shares) => [...shares.values()].map(({ key, name }) => [key, name])),
  );
  const rows = [...names]
    .sort(([, a], [, b]) => a.localeCompare(b, language))
    .map(([id, name]) => [
      name,
      ...figures.map(({ indicator }, place) => {
        const share = bySite[place]?.get(id);
        return !share && indicator.unit === 'count' ? '0' : figureOf(indicator, share, language);
      }),
    ]);
  await sheet.heading(t('report.sites'), 3 * ROW);
  if (rows.length === 0) return sheet.paragraph(t('insights.nothing'), 9);
  const headings = [
    DIMENSIONS.site?.[language] ?? '',
    ...figures.map(({ indicator }) => indicator.label[language]),
  ];
  const total = [
    t('report.total'),
    ...figures.map(({ sums, indicator }) => figureOf(indicator, sums.total, language)),
  ];
  await sheet.table(headings, [...rows, total], 190);
}
