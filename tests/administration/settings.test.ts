import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startTestAppliance } from '../support/appliance.ts';
import { runSql } from '../support/folders.ts';
import { startMailServer } from '../support/mail.ts';

test('the configuration is changed in part by a multipart form, is logged, and outlasts a restart', async () => {
  const box = await startTestAppliance();
  const { admin, anonymous } = box;
  expect(await admin.read('/sys-config')).toMatchObject({
    titleEn: 'Sitewarden',
    previewS: 10,
    recordingS: 5,
    country: 'CN',
    logo: null,
  });
  await admin.post('/sys-config/modify', { name: 'Tower Co', timeZone: 'Europe/Berlin' });
  await admin
    .send('POST', '/sys-config/modify')
    .field({ titleZh: '铁塔门禁', refreshS: '６０' })
    .attach('logo', 'tests/fixtures/200.png');
  await box.restart();

  expect(await admin.read('/sys-config')).toMatchObject({
    name: 'Tower Co',
    titleZh: '铁塔门禁',
    refreshS: 60,
  });
  expect((await admin.addSite()).timeZone).toBe('Europe/Berlin');
  const { data: branding } = (
    await anonymous.send('POST', '/home/getTitle').set('language', 'zh-CN')
  ).body;
  expect(branding).toMatchObject({
    title: '铁塔门禁',
    titleEn: 'Sitewarden',
    mail: false,
    registration: true,
  });
  const logo = await anonymous.send('GET', branding.logo.replace('/api', ''));
  expect([logo.type, logo.body.equals(readFileSync('tests/fixtures/200.png'))]).toEqual([
    'image/png',
    true,
  ]);
  const [logged] = await admin.list('/operations?resource=sys-config');
  expect(logged.changes.slice(0, 2)).toMatchObject([
    { before: '站卫', after: '铁塔门禁' },
    { before: '30', after: '60' },
  ]);

  expect(await admin.post('/sys-config/modify', { removeLogo: true, titleZh: '' })).toMatchObject({
    logo: null,
    titleZh: '站卫',
  });
});

test('a setting out of its range is refused by name, and nothing beside it is saved', async () => {
  const { admin } = await startTestAppliance();
  const before = await admin.read('/sys-config');
  for (const [field, values] of Object.entries({
    previewS: [9, 301, 10.5],
    recordingS: [4, 121],
    refreshS: [0, 'often'],
    country: ['XX'],
    timeZone: ['Beijing'],
    phone: ['12'],
    publicAddress: [
      'https://doors.example.test/path',
      'javascript://x',
      'http://user@host',
      'two words',
    ],
  })) {
    for (const value of values)
      expect(
        await admin.outcome('POST', '/sys-config/modify', { name: 'Lost', [field]: value }),
        `${value}`,
      ).toBe(`422 invalid-fields ${field}`);
  }
  const { body } = await admin
    .send('POST', '/sys-config/modify')
    .field({ name: 'Lost' })
    .attach('logo', 'tests/fixtures/700.png');
  expect(body.message).toBe(
    'Upload failed: the picture is 700 × 700 px. It must be JPG or PNG, 200 × 200 px, at most 100 KB',
  );
  expect(await admin.read('/sys-config')).toEqual(before);
  expect(
    await admin.post('/sys-config/modify', {
      previewS: 300,
      recordingS: 120,
      publicAddress: '192.0.2.1:8080',
    }),
  ).toMatchObject({ publicAddress: 'http://192.0.2.1:8080' });
});

test.each([
  ['starttls', {}, {}, true],
  ['tls', { secure: true }, {}, true],
  ['none', { authOptional: true }, { username: '' }, false],
])(
  'a test mail goes out with the encryption "%s"',
  async (security, serverOptions, more, secure) => {
    const { admin } = await startTestAppliance();
    const mail = await startMailServer(serverOptions);
    await admin.post('/email-config/modify', {
      ...mail.settings,
      security,
      fromName: '值班 "Desk" <x@example.test>',
      ...more,
    });
    await admin.post('/email-config/test', { to: 'me@example.test' });
    expect(mail.inbox).toMatchObject([
      {
        to: ['me@example.test'],
        secure,
        subject: '[Sitewarden] Test message',
        from: { name: '值班 "Desk" <x@example.test>', address: 'doors@example.test' },
      },
    ]);
  },
);

test('a failed test names its cause', async () => {
  const { admin } = await startTestAppliance();
  const [mail, plain, gone] = [
    await startMailServer(),
    await startMailServer({ disabledCommands: ['STARTTLS'] }),
    await startMailServer(),
  ];
  await gone.close();
  const failure = async (settings, to = 'me@example.test') => {
    await admin.post('/email-config/modify', { ...mail.settings, ...settings });
    const { status, body } = await admin.send('POST', '/email-config/test', { to });
    return `${status} ${body.message}`;
  };
  expect(await admin.outcome('POST', '/email-config/test', { to: 'me@example.test' })).toBe(
    '409 mail-not-configured',
  );
  expect(await failure({ password: 'wrong' })).toMatch(
    /^502 The mail server refused the user name or password/,
  );
  expect(await failure({}, 'nobody@example.test')).toMatch(
    /^502 .*refused the sender or recipient.*No such user/,
  );
  expect(await failure({ port: gone.settings.port })).toMatch(
    /^502 The mail server cannot be reached/,
  );
  for (const settings of [
    { anyCertificate: false },
    { security: 'tls' },
    { port: plain.settings.port },
  ])
    expect(await failure(settings)).toMatch(/^502 An encrypted connection could not be made/);
  expect([mail.inbox, plain.inbox]).toEqual([[], []]);
});

test('the mail password is never shown or stored plain, and is kept only for the same server', async () => {
  const { admin, folder, logs } = await startTestAppliance();
  const mail = await startMailServer();
  const { password, ...rest } = mail.settings;
  await admin.post('/email-config/modify', mail.settings);
  const saved = await admin.post('/email-config/modify', { ...rest, fromName: 'Desk' });
  expect(saved).toMatchObject({ hasPassword: true, ready: true });
  await admin.post('/email-config/test', { to: 'me@example.test' });
  const stored = ['settings', 'journal', 'operations'].map((table) =>
    runSql(folder, `select * from ${table}`),
  );
  expect(JSON.stringify([saved, stored, logs])).not.toContain(password);

  expect(
    await admin.outcome('POST', '/email-config/modify', { ...rest, port: rest.port + 1 }),
  ).toBe('422 invalid-fields password');
  expect((await admin.post('/email-config/modify', { ...rest, enabled: false })).ready).toBe(false);
});

test('a dictionary feeds pickers and search, and records keep a deleted entry’s label', async () => {
  const { addUser, admin } = await startTestAppliance();
  const typeId = 'dictionary-fsu-brand';
  const entry = await admin.post('/dictionary-entries', {
    typeId,
    value: 'b7',
    label: '高新',
    labelEn: 'Gaoxin',
    sortNo: 0,
  });
  const brands = async () => (await reader.read('/dictionaries'))['fsu-brand'];
  const reader = await addUser({ marks: [] });
  expect((await brands())[0]).toEqual({
    value: 'b7',
    label: { 'en-US': 'Gaoxin', 'zh-CN': '高新' },
    retired: false,
  });
  expect(
    await admin.outcome('POST', '/dictionary-entries', { typeId, value: 'B7', label: 'Twin' }),
  ).toBe('409 duplicate value');
  expect(
    await admin.outcome('POST', '/dictionary-entries', {
      typeId: 'dictionary-open-reason',
      value: 'b7',
      label: 'Other',
    }),
  ).toBe('200');
  expect(await admin.outcome('PATCH', `/dictionary-entries/${entry.id}`, { value: 'b8' })).toBe(
    '422 invalid-fields value',
  );
  expect(await admin.outcome('DELETE', `/dictionary-types/${typeId}`)).toBe('409 built-in');

  await admin.addSite({ fsuBrand: 'b7' });
  await admin.addSite({ fsuBrand: 'Unlisted' });
  await admin.remove(`/dictionary-entries/${entry.id}`);
  expect((await brands())[0]).toMatchObject({ value: 'b7', retired: true });
  expect(await admin.list(`/sites?q=${encodeURIComponent('高新')}`)).toMatchObject([
    { fsuBrand: 'b7' },
  ]);
});
