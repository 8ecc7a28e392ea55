import { expect, test } from 'vitest';
import { startTestAppliance } from '../support/appliance.ts';
import { csv, importInto, previewOf, xlsx } from '../support/sheets.ts';
import {
  CLEAN,
  editedXml,
  HEADINGS,
  joined,
  matching,
  ROWS,
  SHEET,
  TEXT,
  withCells,
} from '../support/site-sheets.ts';

const ORDINARY = {
  'UTF-8': () => Buffer.from(TEXT),
  'UTF-8 with a mark': () => Buffer.from(`\ufeff${TEXT}`),
  GBK: () =>
    Buffer.from(
      TEXT.replace('朝阳机房', Buffer.from('b3afd1f4bbfab7bf', 'hex').toString('latin1')),
      'latin1',
    ),
  'UTF-16 with tabs': () => Buffer.from(`\ufeff${joined(CLEAN, '\t', '\r\n')}`, 'utf16le'),
  'UTF-16, big-endian, with no mark': () => Buffer.from(TEXT, 'utf16le').swap16(),
  'semicolons and decimal commas': () =>
    Buffer.from(`sep=;\r\n${joined(CLEAN, ';').replaceAll('.', ',')}`),
  'carriage returns alone, and quotes after spaces': () =>
    Buffer.from(
      joined(
        CLEAN.map((row) => row.map((cell) => `"${cell}"`)),
        ', ',
        '\r',
      ),
    ),
  'a title with commas above semicolons': () =>
    Buffer.from(`Sites, north, 2026, draft, two, three\n\n${joined(CLEAN, ';')}\n;;;;\n`),
  'digits guarded for Excel': () => csv(...withCells({ 11: '="0012"', 21: "'0013" })),
  'Chinese headings in another order': () =>
    csv(
      ['纬度', '＊经度（度）', '站点类型', ' 站点 编码 ', '站点名称'],
      ...ROWS.map((row) => row.toReversed().with(2, '机房')),
    ),
  'field names in another case': () => csv(['NAME', 'site_code', 'Type', 'LNG', 'lat'], ...ROWS),
  'both languages in a heading, and in two rows': () =>
    xlsx([
      ['站点名称\nSite name', '站点编码 Site code', 'Site type/站点类型', '经度', '纬度'],
      HEADINGS,
      ...ROWS,
    ]),
  'stray and full-width spaces and digits': () =>
    csv(
      ...withCells({
        10: '\u3000朝阳机房\u00a0',
        11: '００１２\u200b',
        12: 'SERVER  ROOM',
        13: ' １１６．５ ',
        23: '－0.125',
      }),
    ),
  'degrees, minutes and seconds': () =>
    xlsx(withCells({ 13: '116°30′0″E', 14: '北纬39度55分30秒', 23: `0°7'30" W`, 24: 'N 51 30' })),
  'a title, empty rows, extra columns and sheets': () =>
    xlsx(
      [
        ['Rollout 2026'],
        [],
        ['No.', ...HEADINGS, 'Checked by'],
        [],
        [1, ...ROWS[0], 'x'],
        [2],
        [3, ...ROWS[1]],
      ],
      (sheet, book) => {
        sheet.mergeCells('A1:G1');
        sheet.orderNo = 5;
        book.addWorksheet('Notes').addRows([
          ['Site name', 'Visited'],
          ['West', 'yes'],
        ]);
        book
          .addWorksheet('Old', { state: 'hidden' })
          .addRows([HEADINGS, ['Gone', '1', 'Server room', 1, 1]]);
      },
    ),
  'merged cells, in the rows and in a heading of two': () =>
    xlsx(
      [[...HEADINGS.slice(0, 3), 'Position'], [null, null, null, 'Longitude', 'Latitude'], ...ROWS],
      (sheet) => {
        for (const range of ['A1:A2', 'B1:B2', 'C1:C2', 'D1:E1', 'C3:C4']) sheet.mergeCells(range);
      },
    ),
  'formulas, rich text and links': () =>
    xlsx(
      withCells({
        10: { richText: [{ text: '朝阳', font: { bold: true } }, { text: '机房' }] },
        11: { formula: '"00"&12', result: '0012' },
        13: { formula: '116+0.5', result: 116.5 },
        20: { text: 'West', hyperlink: 'http://127.0.0.1/' },
      }),
    ),
  'a synonym beside the real heading, an exponent and a total': () =>
    csv(
      [...HEADINGS, 'Lon'],
      [...ROWS[0].with(3, '1.165E+02'), 1],
      [...ROWS[1], 2],
      ['合计', '2个'],
    ),
  'numbers that a format pads with zeros': () =>
    xlsx(withCells({ 11: 12, 21: 13 }), (sheet) => {
      sheet.getColumn(2).numFmt = '0000';
    }),
  'XML with prefixes and no addresses': () =>
    editedXml(xlsx(CLEAN), SHEET, (xml) =>
      xml
        .replace(/<(\/?)(?=[a-z])/g, '<$1x:')
        .replace('xmlns=', 'xmlns:x=')
        .replace(/ r="\w+"/g, ''),
    ),
};

test('files as people really save them give the same result as a clean one', async () => {
  const { admin } = await startTestAppliance();
  expect(await importInto(admin, 'sites', await xlsx(CLEAN))).toEqual({ created: 2, updated: 0 });
  expect(
    (await admin.list('/sites?sort=code')).map((site) => [
      site.name,
      site.code,
      site.longitude,
      site.latitude,
    ]),
  ).toEqual(ROWS.map((row) => row.toSpliced(2, 1)));
  for (const [name, make] of Object.entries(ORDINARY)) {
    const { created, updated, unchanged, errors } = await previewOf(admin, 'sites', await make());
    expect({ created, updated, unchanged, errors }, name).toEqual({
      created: 0,
      updated: 0,
      unchanged: 2,
      errors: [],
    });
  }
});

test('a stray cell in the last row and column of a sheet costs nothing', async () => {
  const { admin } = await startTestAppliance();
  const stray = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>';
  const file = await editedXml(xlsx(CLEAN), SHEET, (xml) => xml.replace('</sheetData>', stray));
  expect(await importInto(admin, 'sites', file)).toEqual({ created: 2, updated: 0 });
});

test('identifiers of digits lose the grouping that people and programs give them', async () => {
  const { admin } = await startTestAppliance();
  const { code } = await admin.addSite();
  const rows = [
    ['LOCK0001', '8986 0012 3456 7890 1234', '860000000100001.0'],
    ['LOCK0002', '无', '"860,000,000,100,002"'],
  ];
  await importInto(
    admin,
    'locks',
    csv('deviceNo,sim,imei,type,site', ...rows.map((row) => [...row, 'A1901', code])),
  );
  expect((await admin.list('/locks?sort=deviceNo')).map(({ sim, imei }) => [sim, imei])).toEqual([
    ['89860012345678901234', '860000000100001'],
    [null, '860000000100002'],
  ]);
});

test('a prefix that a format adds, and a hemisphere that a heading names, are part of the value', async () => {
  const { admin } = await startTestAppliance();
  const headings = [...HEADINGS.slice(0, 3), 'Longitude (W)', '纬度（南纬）'];
  const file = await xlsx([headings, ['Santiago', 7, 'Server room', 70.6, '33°24′']], (sheet) => {
    sheet.getColumn(2).numFmt = '"HZ-"0000';
  });
  await importInto(admin, 'sites', file);
  expect(await admin.list('/sites')).toMatchObject([
    { code: 'HZ-0007', longitude: -70.6, latitude: -33.4 },
  ]);
});

test('what only looks wrong is told and let through', async () => {
  const { admin } = await startTestAppliance();
  const near = [1, 2, 3].map((code) => ['Berlin', code, 'Server room', 13.4, 52.5, '']);
  const file = csv([...HEADINGS, 'Colour'], ...near, [
    '????',
    '110105194912310000',
    'Server room',
    52.5,
    13.4,
    '',
  ]);
  expect(await previewOf(admin, 'sites', file)).toMatchObject({
    created: 4,
    warnings: [
      /left out: Colour/,
      /^Row 5: .*garbled/,
      /^Row 5: .*15th digit/,
      /^Row 5: .*exchanged/,
    ].map(matching),
  });
});

test('the usual spellings of a date are read, and one that could be two is not guessed', async () => {
  const { admin } = await startTestAppliance();
  const read = async (cells, heading = 'Shipping time') => {
    const file = await xlsx([
      ['Batch', heading],
      ...cells.map((cell, index) => [`B${index}`, cell]),
    ]);
    const { rows, errors } = await previewOf(admin, 'manifests', file, {
      timeZone: 'Asia/Shanghai',
    });
    return [
      ...rows.created.map(({ changes }) => changes[0].after),
      ...errors.map(({ message }) => message),
    ];
  };
  const days = [
    '2026-03-04',
    '2026/3/4',
    '2026.3.4',
    '２０２６年３月４日',
    '20260304',
    20260304,
    46085,
    '4 March 2026',
    'Mar 4th, 2026',
    '4-Mar-26',
    '04.03.2026',
    'Wed, 4 Mar 2026',
    new Date('2026-03-04'),
  ];
  expect(await read(days)).toEqual(days.map(() => '2026-03-04 00:00:00'));
  const times = [
    '2026-03-04 14:05',
    '2026/3/4 2:05 PM',
    '2026年3月4日下午2点05分',
    '2026-03-04T06:05:00.000Z',
    '2026-03-04 07:05 +01:00',
    new Date('2026-03-04T14:05Z'),
  ];
  expect(await read(times)).toEqual(times.map(() => '2026-03-04 14:05:00'));
  expect(await read(['2026-03-04 06:05'], 'Shipping time (UTC)')).toEqual(['2026-03-04 14:05:00']);

  expect(await read(['04/03/2026', '25/03/2026'])).toEqual([
    '2026-03-04 00:00:00',
    '2026-03-25 00:00:00',
  ]);
  expect(await read(['04/03/2026', '03/25/2026'])).toEqual([
    '2026-04-03 00:00:00',
    '2026-03-25 00:00:00',
  ]);
  expect(await read(['04/03/2026', '2026-02-30', 'soon'])).toEqual(
    [/day or the month first/, /no date/, /no date/].map(matching),
  );
  expect(
    await read(['2026-03-04 07:05', '2026-03-04 9:00-11:30'], '发货时间（UTC+01:00）'),
  ).toEqual(['2026-03-04 14:05:00', matching(/no date/)]);
  expect(
    (await previewOf(admin, 'manifests', csv('Batch,Shipping time (CST)', 'B,2026-03-04')))
      .errors[0].message,
  ).toMatch(/not clear/);
  expect(await read(['2026-10-25 02:30'], 'Shipping time (Europe/Berlin)')).toEqual([
    expect.stringMatching(/Add its offset/),
  ]);
});
