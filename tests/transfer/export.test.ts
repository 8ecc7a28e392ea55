import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { startTestAppliance } from '../support/appliance.ts';
import {
  csv,
  download,
  firstSheetRows,
  importInto,
  openWorkbook,
  resaved,
  rowsOf,
} from '../support/sheets.ts';

const csvRows = (bytes) => parse(bytes, { bom: true });

test('an export has the chosen columns of the selection or of all matches, in the list’s order', async () => {
  const { admin } = await startTestAppliance();
  const [a, , c] = [
    await admin.addSite({ code: 'A' }),
    await admin.addSite({ code: 'B', type: 'cross-box' }),
    await admin.addSite({ code: 'C' }),
  ];
  expect(
    await firstSheetRows(
      await download(
        admin,
        `/sites/export?ids=${a.id},${c.id}&columns=code,type,longitude&sort=-code`,
        'zh-CN',
      ),
    ),
  ).toEqual([
    ['站点编码', '站点类型', '经度'],
    ['C', '机房', 116.4],
    ['A', '机房', 116.4],
  ]);
  const file = await download(
    admin,
    '/sites/export?all=true&type=cross-box&columns=code&format=csv',
  );
  expect(file.toString()).toBe('\ufeffSite code\r\nB\r\n');
  expect(
    (await admin.list('/operations?action=exported')).map(({ changes }) => changes[0].after).sort(),
  ).toEqual(['1', '2']);

  const refusals = [
    '',
    '?all=true&columns=',
    '?all=true&columns=secret',
    '?all=true&colour=red',
    '?ids=none',
  ];
  expect(
    await Promise.all(refusals.map((query) => admin.outcome('GET', `/locks/export${query}`))),
  ).toEqual([
    '422 invalid-fields ids',
    '422 invalid-fields columns',
    '422 invalid-fields columns',
    '422 invalid-fields colour',
    '404 not-found',
  ]);
});

test('an export holds only what its reader’s list shows', async () => {
  const { admin, addUser, addAccount } = await startTestAppliance();
  const { id: districtId } = await admin.post('/districts', { name: 'Mine' });
  await admin.addSite({ code: 'MINE', districtId });
  await admin.addSite({ code: 'THEIRS' });
  await addAccount({ districtId, idNumber: '11010519491231002X' });
  const user = await addUser({
    dataScope: 'district',
    districtId,
    marks: ['sites:view', 'accounts:view', 'accounts:edit'],
  });
  expect(csvRows(await download(user, '/sites/export?all=true&columns=code&format=csv'))).toEqual([
    ['Site code'],
    ['MINE'],
  ]);

  expect((await admin.list('/operations?action=exported'))[0].changes[0].after).toBe('1');

  const people = await download(user, '/accounts/export?all=true&format=csv');
  expect([people.includes('110***********002X'), people.includes('19491231')]).toEqual([
    true,
    false,
  ]);
  expect(await importInto(admin, 'accounts', people)).toEqual({ created: 0, updated: 0 });
});

test('text that begins as a formula does stays text, as LibreOffice confirms', async () => {
  const { admin } = await startTestAppliance();
  const names = ['=1+1', '+1+1', '-1+1', '@SUM(1)', "'=1", 'a;=1+1'];
  for (const [code, name] of names.entries()) await admin.addSite({ name, code, longitude: -1.5 });
  const path = '/sites/export?all=true&sort=code&columns=name,code,longitude';

  const text = await download(admin, `${path}&format=csv`);
  expect(text.toString().split('\r\n').slice(1, -1)).toEqual([
    "'=1+1,0,-1.5",
    "'+1+1,1,-1.5",
    "'-1+1,2,-1.5",
    "'@SUM(1),3,-1.5",
    "''=1,4,-1.5",
    '"a;=1+1",5,-1.5',
  ]);
  const [calculated] = await resaved([await download(admin, path)], 'csv');
  expect(
    csvRows(calculated)
      .slice(1)
      .map(([name]) => name),
  ).toEqual(names);
});

test('more records than are sorted at once come whole and in order, ties included', async () => {
  const { admin, appliance, plainLock } = await startTestAppliance();
  const device = await plainLock(await admin.addLock());
  await device.event(1, 'unlocked', { ts: Date.UTC(2026, 0, 1) });
  const count = 20_500;
  await appliance.core.writes.run(async ({ db }) => {
    const first = await db.selectFrom('open_records').selectAll().executeTakeFirstOrThrow();
    for (let start = 2; start <= count; start += 500) {
      const numbers = Array.from(
        { length: Math.min(500, count + 1 - start) },
        (_, step) => start + step,
      );
      const copies = numbers.map((openSeq) => ({
        ...first,
        id: `copy${String(openSeq).padStart(6, '0')}`,
        openSeq,
        openedAt: first.openedAt + 1 + Math.floor(openSeq / 450),
      }));
      await db.insertInto('open_records').values(copies).execute();
    }
  });
  const rows = csvRows(
    await download(admin, '/open-records/export?all=true&format=csv&columns=openSeq'),
  );
  expect(rows.slice(1).map(Number)).toEqual(
    Array.from({ length: count }, (_, place) => count - place),
  );
});

test('times are dates in the named zone, and the hour that comes twice keeps its offset', async () => {
  const { admin } = await startTestAppliance();
  for (const [batch, shippedAt] of [
    ['A', '2026-07-01T10:00:00.500Z'],
    ['B', '2026-10-25T01:30:00Z'],
  ])
    await admin.post('/manifests', { batch, shippedAt });
  const file = await download(
    admin,
    '/manifests/export?all=true&sort=batch&columns=batch,shippedAt&timesIn=Europe/Berlin',
  );
  expect(await firstSheetRows(file)).toEqual([
    ['Batch', 'Shipping time (Europe/Berlin)'],
    ['A', new Date('2026-07-01T12:00Z')],
    ['B', '2026-10-25 02:30:00 +01:00'],
  ]);
  expect(await importInto(admin, 'manifests', file)).toEqual({ created: 0, updated: 0 });
});

test.each([
  ['en-US', 'Lock type *', ['Room lock A1901', 'Cabinet lock A1865']],
  ['zh-CN', '锁类型 *', ['机房锁 A1901', '机柜锁 A1865']],
])(
  'the template in %s has drop-downs and text columns, and imports once it is filled in',
  async (language, typeHeading, types) => {
    const { admin } = await startTestAppliance();
    await importInto(
      admin,
      'sites',
      csv('name,code,type,longitude,latitude', '东站,E,机房,116,39'),
    );
    const book = await openWorkbook(await download(admin, '/locks/template', language));
    const [sheet] = book.worksheets;
    const [headings, ...others] = rowsOf(sheet);
    const columnOf = (pattern) => headings.findIndex((heading) => pattern.test(heading)) + 1;
    const offered = (column) => {
      const [, letter, last] = /^Lists!\$(\w)\$1:\$\w\$(\d+)$/.exec(
        sheet.getCell(2000, column).dataValidation.formulae[0],
      );
      return book
        .getWorksheet('Lists')
        .getColumn(letter)
        .values.slice(1, Number(last) + 1);
    };
    const [typeColumn, siteColumn] = [headings.indexOf(typeHeading) + 1, columnOf(/^(Site|站点)/)];
    expect([others, offered(typeColumn), offered(siteColumn)]).toEqual([[], types, ['东站']]);
    expect(
      [1, columnOf(/SIM/), columnOf(/IMEI/)].map((column) => sheet.getColumn(column).numFmt),
    ).toEqual(['@', '@', '@']);

    for (const [column, value] of [
      [1, '00000001'],
      [typeColumn, types[1]],
      [siteColumn, '东站'],
      [columnOf(/SIM/), '89860012345678901234'],
    ])
      sheet.getCell(2, column).value = value;
    await importInto(admin, 'locks', Buffer.from(await book.xlsx.writeBuffer()));
    expect(await admin.list('/locks')).toMatchObject([
      { deviceNo: '00000001', type: 'A1865', siteName: '东站', sim: '89860012345678901234' },
    ]);
    const people = (await openWorkbook(await download(admin, '/accounts/template', language)))
      .worksheets[0];
    expect(
      people.getColumn(
        rowsOf(people)[0].findIndex((heading) => /ID number|证件号码/.test(heading)) + 1,
      ).numFmt,
    ).toBe('@');
  },
);
