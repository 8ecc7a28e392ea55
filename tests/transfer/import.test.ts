import { expect, test } from 'vitest';
import { startTestAppliance } from '../support/appliance.ts';
import {
  csv,
  download,
  firstSheetRows,
  importInto,
  openWorkbook,
  previewOf,
  upload,
  xlsx,
} from '../support/sheets.ts';

const SITE_HEADINGS = ['name', 'code', 'type', 'longitude', 'latitude'];
const site = (code, name = `Site ${code}`) => [name, code, 'server-room', 116.4, 39.9];
const places = ({ errors }) => errors.map(({ row, column }) => `${row} ${column}`);
const operationsOf = async (admin) => (await admin.read('/operations')).total;

test('a preview tells new, changed, unchanged and refused rows apart, and writes nothing', async () => {
  const { admin } = await startTestAppliance();
  await importInto(admin, 'sites', csv(SITE_HEADINGS, site('A'), site('B')));
  const logged = await operationsOf(admin);

  const file = csv(SITE_HEADINGS, site('A'), site('B', 'Renamed'), site('C'), [
    'Bad',
    'D',
    'tent',
    116,
    '',
  ]);
  const preview = await previewOf(admin, 'sites', file);
  expect(preview).toMatchObject({ created: 1, updated: 1, unchanged: 1, refused: 1 });
  expect(preview.rows.updated).toEqual([
    { row: 3, title: 'B', changes: [{ label: 'Site name', before: 'Site B', after: 'Renamed' }] },
  ]);
  expect(preview.errors).toEqual([
    {
      row: 5,
      column: 'type',
      field: 'type',
      cell: 'C5',
      value: 'tent',
      message: 'The site type must be one of: Server room, Optical cross-box',
    },
    {
      row: 5,
      column: 'latitude',
      field: 'latitude',
      cell: 'E5',
      value: '',
      message: 'Please enter the latitude',
    },
  ]);
  expect((await admin.list('/sites?sort=code')).map(({ name }) => name)).toEqual([
    'Site A',
    'Site B',
  ]);
  expect(await operationsOf(admin)).toBe(logged);
});

test('one bad row in a thousand means that none is written, be it bad in a cell or by a rule', async () => {
  const { admin } = await startTestAppliance();
  const { code } = await admin.addSite();
  await admin.post('/lock-models', { name: 'Small', type: 'A1865' });
  const good = Array.from({ length: 1000 }, (_, index) => [
    `LOCK${10_000 + index}`,
    'A1901',
    code,
    '',
  ]);
  const headings = ['deviceNo', 'type', 'site', 'model'];

  for (const [last, column] of [
    [['SHORT', 'A1901', code, ''], 'deviceNo'],
    [['LOCK99999', 'A1901', code, 'Small'], 'model'],
  ]) {
    const { status, body } = await upload(admin, '/locks/import', csv(headings, ...good, last));
    expect([status, body.message, places(body.data)]).toEqual([
      422,
      '1 row needs correcting. Nothing was imported',
      [`1002 ${column}`],
    ]);
    expect((await admin.read('/locks')).total).toBe(0);
  }
  expect(await importInto(admin, 'locks', csv(headings, ...good))).toEqual({
    created: 1000,
    updated: 0,
  });
});

test('the same file a second time changes nothing, and each row of the first is in the log', async () => {
  const { admin } = await startTestAppliance();
  const file = csv(SITE_HEADINGS, site('A'), site('B'));
  expect(await importInto(admin, 'sites', file, { coordinateSystem: 'gcj02' })).toEqual({
    created: 2,
    updated: 0,
  });
  const [rows, logged] = [
    await admin.list('/sites'),
    await admin.list('/operations?resource=sites&sort=position'),
  ];
  expect(logged.map(({ action, targetName }) => [action, targetName])).toEqual([
    ['created', 'Site A'],
    ['created', 'Site B'],
    ['imported', null],
  ]);

  expect(await importInto(admin, 'sites', file, { coordinateSystem: 'gcj02' })).toEqual({
    created: 0,
    updated: 0,
  });
  expect(await admin.list('/sites')).toEqual(rows);
  expect(await admin.list('/operations?resource=sites&sort=position')).toEqual(logged);
});

test('an empty cell keeps what is stored unless clearing is asked for, and never resets a state', async () => {
  const { admin } = await startTestAppliance();
  const { id } = await admin.addSite({ code: 'A', location: 'Roof', status: 'maintenance' });
  const file = csv(['code', 'location', 'status'], ['a', '', '']);
  expect(
    await previewOf(admin, 'sites', csv(['code', 'location', 'status'], ['A', '', ''])),
  ).toMatchObject({ unchanged: 1, emptied: 1 });
  await importInto(admin, 'sites', file, { clearEmpty: true });
  expect(await admin.read(`/sites/${id}`)).toMatchObject({
    code: 'A',
    location: null,
    status: 'maintenance',
  });
});

test('a reference goes by name or code, and a name that two rows share is never guessed', async () => {
  const { admin } = await startTestAppliance();
  const east = await admin.addSite({ name: '东站', code: 'E-1' });
  const twin = await admin.addSite({ name: 'Tower', code: 'T-1' });
  await admin.addSite({ name: 'Tower', code: 'T-2' });
  const locks = (...sites) =>
    csv(
      ['deviceNo', 'type', 'Site'],
      ...sites.map((name, index) => [`LOCK000${index}`, 'A1901', name]),
    );

  expect(
    (await importInto(admin, 'locks', locks('Tower', 'Nowhere'))).errors.map(
      ({ message }) => message,
    ),
  ).toEqual([
    '“Tower” could mean more than one. Write it as: “Tower (T-1)” or “Tower (T-2)”',
    'There is no site “Nowhere” that you can see. Correct the name or code, or add the site first',
  ]);
  await importInto(admin, 'locks', locks('东 站', 'ｅ-１', 'Tower (T-1)', east.id));
  expect((await admin.list('/locks?sort=deviceNo')).map(({ siteId }) => siteId)).toEqual([
    east.id,
    east.id,
    twin.id,
    east.id,
  ]);

  const both = (name, code) =>
    csv(['设备编号', '锁类型', '站点名称', '站点编码'], ['LOCK0009', '机房锁', name, code]);
  expect(places(await importInto(admin, 'locks', both('东站', 'T-1')))).toEqual(['2 站点名称']);
  expect(await importInto(admin, 'locks', both('Tower', 'T-1'))).toEqual({
    created: 1,
    updated: 0,
  });
});

test('a tree imports in any order, with namesakes told apart by their paths, and a loop is refused', async () => {
  const { admin } = await startTestAppliance();
  const file = csv(
    ['区域名称', '上级区域'],
    ['朝阳', '长春'],
    ['望京', '北京/朝阳'],
    ['吉林', '吉林'],
    ['长春', '/吉林'],
    ['朝阳', '北京'],
    ['北京', ''],
    ['吉林', ''],
  );
  expect(await importInto(admin, 'districts', file)).toEqual({ created: 7, updated: 0 });
  const all = await admin.list('/districts');
  const path = (row) =>
    row ? `${path(all.find(({ id }) => id === row.parentId))}/${row.name}` : '';
  expect(all.map(path).sort()).toEqual([
    '/北京',
    '/北京/朝阳',
    '/北京/朝阳/望京',
    '/吉林',
    '/吉林/吉林',
    '/吉林/长春',
    '/吉林/长春/朝阳',
  ]);
  expect(await importInto(admin, 'districts', file)).toEqual({ created: 0, updated: 0 });
  expect(places(await importInto(admin, 'districts', csv('name,parent', 'A,B', 'B,A')))).toEqual([
    '2 parent',
    '3 parent',
  ]);
});

test('a row that is in the file twice names the other, and a mistyped key among edits names only itself', async () => {
  const { admin } = await startTestAppliance();
  const { errors } = await importInto(
    admin,
    'sites',
    csv(SITE_HEADINGS, site('A'), site('B'), site('a')),
  );
  expect(errors).toMatchObject([
    { row: 4, message: expect.stringContaining('Row 2 has this too') },
  ]);
  await admin.addSite({ code: 'A' });
  expect(places(await importInto(admin, 'sites', csv('code,remark', 'A,x', 'Z,y')))).toEqual([
    '3 code',
  ]);
});

test('the marked workbook keeps every row in its place, and imports once it is corrected', async () => {
  const { admin } = await startTestAppliance();
  const file = await xlsx([
    ['Our sites'],
    [],
    [...SITE_HEADINGS, 'Ours'],
    [...site('A'), '=1+1'],
    ['B', 'B', 'tent', 116, 39],
  ]);
  const { body } = await upload(admin, '/sites/import/marked', file, {}, 'zh-CN');
  const book = await openWorkbook(body);
  const [sheet] = book.worksheets;
  expect([sheet.getCell('A1').value, sheet.getCell('F4').value, sheet.getCell('G3').value]).toEqual(
    ['Our sites', '=1+1', '问题'],
  );
  expect(sheet.getCell('G5').value).toBe('[type] 站点类型必须是以下之一：机房、光交箱');
  expect(['C4', 'C5'].map((cell) => sheet.getCell(cell).fill.fgColor?.argb)).toEqual([
    undefined,
    'FFFFC7CE',
  ]);

  sheet.getCell('C5').value = '光交箱';
  expect(await importInto(admin, 'sites', Buffer.from(await book.xlsx.writeBuffer()))).toEqual({
    created: 2,
    updated: 0,
  });
});

test('an import is refused if someone has edited one of its rows since the preview', async () => {
  const { admin } = await startTestAppliance();
  const { id } = await admin.addSite({ code: 'A' });
  const file = csv('code,remark', 'A,From the file');
  const { digest } = await previewOf(admin, 'sites', file);
  await admin.patch(`/sites/${id}`, { remark: 'Typed meanwhile' });
  expect((await upload(admin, '/sites/import', file, { digest })).status).toBe(409);
  expect((await admin.read(`/sites/${id}`)).remark).toBe('Typed meanwhile');
});

test('an export that has gone out of date does not bring back a lock or an account that was stopped since', async () => {
  const { admin, addAccount, clock } = await startTestAppliance();
  const [lock, account] = [await admin.addLock(), await addAccount()];
  for (const [name, id, status] of [
    ['locks', lock.id, 'retired'],
    ['accounts', account.id, 'disabled'],
  ]) {
    const file = await download(admin, `/${name}/export?ids=${id}&format=csv`);
    const undated = await download(
      admin,
      `/${name}/export?ids=${id}&columns=${name === 'locks' ? 'deviceNo' : 'username'},status`,
    );
    clock.advance(61_000);
    await admin.patch(`/${name}/${id}`, { status });
    expect((await importInto(admin, name, file)).errors).toMatchObject([
      {
        row: 2,
        field: 'updatedAt',
        message: expect.stringContaining('changed after the file was exported'),
      },
    ]);
    expect((await previewOf(admin, name, undated)).warnings).toEqual([
      expect.stringMatching(/^Row 2: this is disabled/),
    ]);
    expect((await admin.read(`/${name}/${id}`)).status).toBe(status);
  }
});

test('issued secrets come once, to their issuer alone, and factory ones work as given', async () => {
  const { admin, addUser, plainLock, clock, until } = await startTestAppliance();
  const { code } = await admin.addSite();
  const factory = 'factory-0123456789abcdef';
  const locks = (first, secret = factory) =>
    csv(
      'deviceNo,type,site,secret',
      [first, 'A1901', code, ''],
      ['FACTORY01', 'A1901', code, secret],
    );
  const { download: path } = await importInto(admin, 'locks', locks('00000001'), {
    issueSecrets: true,
  });

  expect(await (await addUser()).outcome('GET', path)).toBe('409 link-expired');
  const [, issued, ...others] = await firstSheetRows(await download(admin, path));
  expect([issued[0], others]).toEqual(['00000001', []]);
  expect(await admin.outcome('GET', path)).toBe('409 link-expired');
  await plainLock({ deviceNo: issued[0], secret: issued[1] });
  await plainLock({ deviceNo: 'FACTORY01', secret: factory });
  await until('/locks?online=true', { total: 2 });

  expect(await importInto(admin, 'locks', locks('00000001'), { issueSecrets: true })).toEqual({
    created: 0,
    updated: 0,
  });
  const { errors } = await importInto(
    admin,
    'locks',
    locks('00000001', 'another-0123456789abcdef'),
  );
  expect(errors).toEqual([
    {
      row: 3,
      column: 'secret',
      field: 'secret',
      cell: 'D3',
      message: expect.stringContaining('never replaces'),
    },
  ]);
  const told =
    JSON.stringify([await admin.list('/operations'), await admin.list('/locks')]) +
    (await download(admin, '/locks/export?all=true&format=csv'));
  expect([told.includes(factory), told.includes(issued[1])]).toEqual([false, false]);

  const late = await importInto(admin, 'locks', locks('00000002'), { issueSecrets: true });
  clock.advance(15 * 60_000);
  expect(await admin.outcome('GET', late.download)).toBe('409 link-expired');
});

test('imported people can sign in with their generated passwords, and must change them', async () => {
  const { admin, anonymous } = await startTestAppliance();
  const { download: path } = await importInto(
    admin,
    'accounts',
    csv('姓名,用户名,角色', '演示甲,jia,值班员'),
    { issueSecrets: true },
  );
  const [, [username, password]] = await firstSheetRows(await download(admin, path));
  expect((await anonymous.post('/login', { username, password })).user).toMatchObject({
    roleName: 'Operator',
    mustChangePassword: true,
  });
});

test('an import is held to its author’s marks, scope and rights, row by row', async () => {
  const { admin, addUser } = await startTestAppliance();
  const { id: districtId } = await admin.post('/districts', { name: 'Mine' });
  const other = await admin.post('/districts', { name: 'Theirs' });
  await admin.addSite({ code: 'MINE', districtId });
  await admin.addSite({ code: 'THEIRS', name: 'Hidden', districtId: other.id });
  const scoped = await addUser({ dataScope: 'district', districtId });
  const headings = [...SITE_HEADINGS, 'district'];
  const refused = await previewOf(
    scoped,
    'sites',
    csv(headings, [...site('THEIRS'), ''], [...site('X'), 'Theirs'], [...site('Y'), '']),
  );
  expect([places(refused), refused.created, JSON.stringify(refused).includes('Hidden')]).toEqual([
    ['2 code', '3 district'],
    1,
    false,
  ]);
  expect(
    places(
      await importInto(scoped, 'accounts', csv('name,username,role', 'Boss,boss,Administrator')),
    ),
  ).toEqual(['2 role']);

  const file = csv(SITE_HEADINGS, site('MINE'), site('NEW'));
  expect(
    places(await importInto(await addUser({ marks: ['sites:create'] }), 'sites', file)),
  ).toEqual(['2 code']);
  expect(places(await importInto(await addUser({ marks: ['sites:edit'] }), 'sites', file))).toEqual(
    ['3 code'],
  );
  const accepted = csv('deviceNo,type,site,installState', 'LOCK0001,A1901,MINE,in-service');
  expect(
    places(await importInto(await addUser({ marks: ['locks:create'] }), 'locks', accepted)),
  ).toEqual(['2 installState']);
});

test('a lock import over 200 KB is refused with the way to raise the limit, and records cannot be imported', async () => {
  const { admin } = await startTestAppliance();
  const { code } = await admin.addSite();
  const file = Buffer.concat([
    csv('deviceNo,type,site', ['LOCK0001', 'A1901', code]),
    Buffer.alloc(200 * 1024, '\n'),
  ]);
  const { status, body } = await upload(admin, '/locks/import', file);
  expect([status, body.message]).toEqual([
    413,
    expect.stringMatching(/200 KB.*administrator raise the limit/),
  ]);
  await admin.post('/sys-config/modify', { deviceImportKb: 201 });
  expect(await importInto(admin, 'locks', file)).toEqual({ created: 1, updated: 0 });
  expect((await upload(admin, '/open-records/import', csv('a'))).status).toBe(404);
});
