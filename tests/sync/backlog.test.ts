import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pruneHistory } from '../../server/equipment/readings/history.ts';
import { equipmentOf } from '../support/equipment.ts';
import { runSql } from '../support/folders.ts';
import { DAY, HOUR } from '../support/manual-clock.ts';
import { copiesDiffering, startPair, visits } from '../support/sync.ts';
import { addCamera } from '../support/video.ts';

const PHOTO = 'tests/fixtures/700.jpg';

test('after a long outage current alarms and state go first, then history, and files last', async () => {
  const { centre, edge, clock } = await startPair();
  const lock = await edge.addLock();
  const device = await edge.plainLock(lock);
  await edge.unplug();
  await edge.admin
    .send('POST', `/accounts/${edge.worker.id}/photo`)
    .attach('photo', PHOTO)
    .expect(200);
  await visits(device, 2500);
  await device.event(5001, 'alarm', { alarm: 'flood', active: true, ts: clock.now() });
  await device.event(5002, 'door-opened', { ts: clock.now() });
  expect(await edge.status()).toMatchObject({
    backlog: { files: 1 },
    lastError: { fault: 'unreachable' },
  });

  edge.link.calls.length = 0;
  edge.link.decide = ({ path }) =>
    path === '/push' && edge.link.sent(path).length > 0 ? 'stall' : 'pass';
  await edge.admin.post('/sync-link/retry');
  await centre.until('/alarms?type=flood', { items: [{ active: true, lockId: lock.id }] });
  expect(await centre.admin.read(`/locks/${lock.id}`)).toMatchObject({ doorState: 'open' });
  expect((await centre.admin.read('/open-records')).total).toBeLessThan(2500);
  expect((await centre.admin.read(`/edges/${edge.id}`)).backlog).toBeGreaterThan(3000);
  expect(edge.link.sent('/attachments')).toEqual([]);

  edge.link.cut();
  await edge.plugIn();
  expect(copiesDiffering(centre, edge)).toEqual([]);
  const photo = await centre.admin.send('GET', `/accounts/${edge.worker.id}/photo`);
  expect(photo.body.equals(readFileSync(PHOTO))).toBe(true);
});

test('readings and pictures arrive, and neither age nor quota removes one that the centre has not confirmed', async () => {
  const { centre, edge, clock } = await startPair();
  const { addDevice, poll } = equipmentOf(edge, edge.site.id);
  const sensor = await addDevice('xy-md02');
  const camera = await addCamera(edge.admin, edge.site.id);
  await edge.synced();
  expect(await centre.admin.list('/site-readings')).toEqual(
    (await edge.admin.list('/site-readings')).map((row) => expect.objectContaining(row)),
  );

  await edge.unplug();
  await poll(sensor);
  clock.jump(HOUR);
  await poll(sensor);
  const picture = await edge.admin.post(`/cameras/${camera.id}/capture`);
  await edge.until(`/media/${picture.id}`, { status: 'finished' });
  const hours = (box) => runSql(box.folder, 'select * from reading_hours order by at');
  await edge.admin.patch(sensor.path, { status: 'disabled' });
  await edge.admin.patch(`/cameras/${camera.id}`, { status: 'disabled' });
  // Years older and far larger, as if the outage had been that long.
  runSql(edge.folder, 'update reading_hours set at = at - ?', 3000 * DAY);
  const owed = hours(edge);
  expect(owed.length).toBeGreaterThan(0);
  const age = async () => {
    await edge.restart(() => runSql(edge.folder, 'update media set "diskBytes" = ?', 2 ** 40));
    await pruneHistory(edge.appliance.core, () => false);
    await edge.admin.post('/sys-config/modify', { mediaQuotaGb: 1 + hours(centre).length });
    await edge.admin.read('/video/status');
  };
  await age();
  expect(hours(edge)).toEqual(owed);
  expect(await edge.admin.read(`/media/${picture.id}`)).toMatchObject({ status: 'finished' });

  runSql(edge.folder, 'update media set "diskBytes" = bytes');
  edge.link.restore();
  await edge.reconnect();
  await expect.poll(() => hours(centre)).toEqual(expect.arrayContaining(owed));
  const fileAt = async ({ admin }) =>
    (await admin.send('GET', `/media/${picture.id}/file`).expect(200)).body;
  expect((await fileAt(centre)).equals(await fileAt(edge))).toBe(true);

  await edge.unplug();
  await age();
  expect(hours(edge)).toEqual([]);
  await edge.until(`/media/${picture.id}`, { status: 'removed' });
});
