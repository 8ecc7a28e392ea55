import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startTestAppliance } from '../support/appliance.ts';

test('open records are found by their lock, door, site, opener, reason and any key’s number', async () => {
  const { admin, addUser, plainLock, settled } = await startTestAppliance();
  const site = await admin.addSite({ name: 'Hilltop' });
  const [front, back] = [
    await admin.addLock({ siteId: site.id, name: 'Front gate' }),
    await admin.addLock({ deviceNo: 'BACK0001' }),
  ];
  const [frontDevice, backDevice] = [await plainLock(front), await plainLock(back)];
  for (const [place, keyNo] of ['KEYA0001', 'KEYZ0009'].entries()) {
    await backDevice.event(2 * place + 1, 'unlocked', { method: 'key', keyNo });
    await backDevice.event(2 * place + 2, 'locked');
  }
  await frontDevice.status();
  const opener = await addUser({ name: 'Remote Opener' });
  const { id: commandId } = await opener.post(`/locks/${front.id}/unlock`, { reason: '100% damp' });
  await frontDevice.event(1, 'unlocked', { method: 'remote', commandId });
  await settled();

  const found = async (q, user = admin) =>
    (await user.list(`/open-records?q=${encodeURIComponent(q)}`))
      .map(({ method, keyNo }) => (method === 'key' ? keyNo : method))
      .sort();
  for (const q of ['hillTOP', 'front g', 'e opener', '0% d'])
    expect(await found(q), q).toEqual(['remote']);
  expect(await found('back0')).toEqual(['KEYA0001', 'KEYZ0009']);
  expect([
    await found('keya'),
    await found('Z0009'),
    await found('KEY_'),
    await found('nowhere'),
  ]).toEqual([['KEYA0001'], ['KEYZ0009'], [], []]);

  const neighbour = await addUser({ dataScope: 'sites', siteIds: [site.id] });
  expect([await found('key', neighbour), await found('gate', neighbour)]).toEqual([[], ['remote']]);
});

test.each([
  ['type=forced', 'type'],
  ['status=open', 'status'],
  ['illegal=true', 'illegal'],
  ['keyId=none', 'keyId'],
  ['userId=none', 'userId'],
  ['q=nowhere', 'keyNo'],
])(
  'open records with %s are read through the index of their %s, in any scope',
  async (filter, column) => {
    const { admin, addUser, appliance, folder } = await startTestAppliance({ database: null });
    const districtId = (await admin.post('/districts', { name: 'North' })).id;
    const db = new Sqlite(join(folder, 'sitewarden.db'), { readonly: true });
    onTestFinished(() => void db.close());
    const reading = vi.spyOn(appliance.core.slowReads, 'all');
    for (const user of [admin, await addUser({ dataScope: 'district', districtId })]) {
      await user.list(`/open-records?${filter}`);
      const { sql, parameters } = reading.mock.calls
        .map(([query]) => query.compile())
        .findLast((query) => query.sql.includes('"openSeq"'));
      const plan = db
        .prepare(`explain query plan ${sql}`)
        .all(parameters)
        .map(({ detail }) => detail);
      expect(plan).toContainEqual(
        expect.stringMatching(`^SEARCH open_records USING INDEX open_records_${column}_openedAt`),
      );
    }
  },
);
