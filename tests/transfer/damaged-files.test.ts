import { unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { startTestAppliance } from '../support/appliance.ts';
import { csv, importInto, resaved, xlsx } from '../support/sheets.ts';
import {
  CLEAN,
  editedXml,
  HEADINGS,
  ROWS,
  SHEET,
  TEXT,
  withCells,
} from '../support/site-sheets.ts';

const DAMAGED = [
  [
    'ditto marks that would swallow a row',
    () => csv([...HEADINGS, 'Remark'], [...ROWS[0], '"'], [...ROWS[1], '"']),
    2,
    null,
    /never closed/,
  ],
  [
    'two coordinate systems',
    () => csv(...withCells({ '03': '经度(GCJ-02)', '04': '纬度(BD-09)' })),
    1,
    null,
    /more than one coordinate system/,
  ],
  [
    'swapped coordinates',
    () => csv(...withCells({ 13: 39.9, 14: 116.4 })),
    2,
    'Latitude',
    /look swapped/,
  ],
  [
    'swapped in the far west',
    () => csv(...withCells({ 13: 43.8, 14: 87.6 })),
    2,
    'Latitude',
    /look swapped/,
  ],
  [
    'a longitude that is north',
    () => csv(...withCells({ 13: '39°N' })),
    2,
    'Longitude',
    /look swapped/,
  ],
  [
    'sixty-five minutes',
    () => csv(...withCells({ 13: '116°65′' })),
    2,
    'Longitude',
    /no coordinate/,
  ],
  [
    'a longitude out of range',
    () => csv(...withCells({ 13: 216 })),
    2,
    'Longitude',
    /between -180 and 180/,
  ],
  [
    'a number of 18 digits',
    () => xlsx(withCells({ 11: 1.1010519491231e17 })),
    2,
    'Site code',
    /rounded it.*as Text/,
  ],
  [
    'the same, saved as CSV',
    () => csv(...withCells({ 21: '1.10105E+17' })),
    3,
    'Site code',
    /rounded it/,
  ],
  [
    'a code that became a date',
    () => xlsx(withCells({ 11: new Date('2026-03-01') })),
    2,
    'Site code',
    /into a date/,
  ],
  [
    'an error in a cell',
    () => xlsx(withCells({ 10: { formula: 'X()', result: { error: '#N/A' } } })),
    2,
    'Site name',
    /#N\/A/,
  ],
  [
    'a formula never calculated',
    () => xlsx(withCells({ 10: { formula: 'A9' } })),
    2,
    'Site name',
    /no stored result/,
  ],
  [
    'decimal commas between commas',
    () => csv(...withCells({ 13: '11,5' })),
    2,
    null,
    /more cells than/,
  ],
  ['an open quotation mark', () => csv(...withCells({ 20: '"West' })), 3, null, /never closed/],
  [
    'a missing column',
    () => csv(...CLEAN.map((row) => row.slice(0, 4))),
    1,
    null,
    /headed “Latitude”/,
  ],
  ['headings alone', () => csv(HEADINGS), null, null, /no rows below/],
  [
    'two likely sheets',
    () => xlsx(CLEAN, (_, book) => book.addWorksheet('More').addRows(CLEAN)),
    null,
    null,
    /Data, More/,
  ],
  [
    'a Western code page',
    () => Buffer.from(TEXT.replace('朝阳机房', 'Estação São'), 'latin1'),
    null,
    null,
    /CSV UTF-8/,
  ],
  [
    'an error, saved as CSV',
    () => csv(...withCells({ 10: '#REF!' })),
    2,
    'Site name',
    /error #REF!/,
  ],
  [
    'a web page named .xls',
    () => Buffer.from('<html><table></table></html>'),
    null,
    null,
    /web page/,
  ],
  [
    'a workbook cut short',
    async () => (await xlsx(CLEAN)).subarray(0, 3000),
    null,
    null,
    /damaged or incomplete/,
  ],
  [
    'a sheet cut short',
    () => editedXml(xlsx(CLEAN), SHEET, (xml) => xml.slice(0, xml.lastIndexOf('<row'))),
    null,
    null,
    /damaged/,
  ],
  [
    'another kind of zip',
    () => Buffer.from(zipSync({ 'a.csv': csv(...CLEAN) })),
    null,
    null,
    /not an \.xlsx/,
  ],
  [
    'more rows than the limit',
    () => csv(HEADINGS, ...Array(20_001).fill(ROWS[0])),
    null,
    null,
    /20,000 rows/,
  ],
];

test('what is ambiguous or damaged gets a message that names the cause, and its row and column', async () => {
  const { admin } = await startTestAppliance();
  for (const [name, make, row, column, message] of DAMAGED) {
    const { errors } = await importInto(admin, 'sites', await make());
    expect(errors, name).toMatchObject([{ row, column, message: expect.stringMatching(message) }]);
  }
  expect((await admin.read('/sites')).total).toBe(0);
  const twoSheets = await xlsx(CLEAN, (_, book) =>
    book.addWorksheet('More').addRows(CLEAN.slice(0, 2)),
  );
  expect(await importInto(admin, 'sites', twoSheets, { sheet: 'More' })).toEqual({
    created: 1,
    updated: 0,
  });
});

test('an old .xls, as LibreOffice writes it, is named as such', async () => {
  const { admin } = await startTestAppliance();
  const [old] = await resaved([await xlsx(CLEAN)], 'xls');
  expect((await importInto(admin, 'sites', old)).errors[0].message).toMatch(
    /old \.xls.*save it as \.xlsx/,
  );
});

test('a workbook that unpacks past the limit is refused, also when it lies about its size', async () => {
  const { admin } = await startTestAppliance();
  const parts = unzipSync(await xlsx(CLEAN));
  const huge = Buffer.from(
    zipSync({ ...parts, [SHEET]: new Uint8Array(101 * 2 ** 20) }, { level: 1, mem: 4 }),
  );
  expect((await importInto(admin, 'sites', huge)).errors[0].message).toMatch(
    /unpacks to more than 100 MB/,
  );
  // The directory's record has the unpacked size 22 bytes before the name.
  huge.writeUInt32LE(1000, huge.lastIndexOf(SHEET) - 22);
  expect((await importInto(admin, 'sites', huge)).errors[0].message).toMatch(/damaged/);
});
