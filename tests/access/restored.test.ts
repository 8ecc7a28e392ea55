import { cpSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startAccess } from '../support/access.ts';
import { temporaryFolder } from '../support/folders.ts';
import { SECOND } from '../support/manual-clock.ts';
import { csv, importInto } from '../support/sheets.ts';

async function setUp() {
  // Only an edge has locks, and its whole backup is its folder.
  const box = await startAccess({}, { database: null });
  const lock = await box.onlineLock();
  const colleague = await box.addWorker();
  const task = await box.grant({ userIds: [box.worker.id, colleague.id] });
  /** Takes a backup, lets `meanwhile` happen, and puts the backup back. */
  const forget = async (meanwhile) => {
    const backup = temporaryFolder();
    await box.restart(() => cpSync(box.folder, backup, { recursive: true }));
    await lock.connect();
    await meanwhile();
    await box.restart(() => {
      rmSync(box.folder, { recursive: true });
      cpSync(backup, box.folder, { recursive: true });
      box.clock.skip(10 * SECOND);
    });
    await lock.connect();
  };
  return { ...box, lock, colleague, task, forget };
}

test('an appliance that is put back to a backup cannot revive a lost key, and its next revocation still arrives', async () => {
  const { admin, clock, colleague, dock, forget, lock, tryAt, until, worker } = await setUp();
  await forget(async () => {
    const many = Array.from({ length: 50 }, (_, number) => `MANYKEY${number}`);
    await importInto(admin, 'keys', csv('deviceNo', ...many));
    await admin.post('/keys/bulk-edit?q=MANYKEY', { all: true, values: { status: 'lost' } });
    await admin.post(`/keys/${worker.key.id}/report-lost`);
    await lock.until(({ guard }) => guard.listVersion === clock.now() + many.length);
  });
  for (const { key } of [worker, colleague]) await dock.sync(key);
  expect([worker.key.passes.length, tryAt(lock, worker.key)]).toEqual([1, 'revoked']);

  await admin.post(`/keys/${colleague.key.id}/report-lost`);
  await until('/revocations', { items: [{ state: 'confirmed' }] });
  expect(tryAt(lock, colleague.key)).toBe('revoked');
});

test('passes that it has forgotten are still their holders’, and can still be revoked', async () => {
  const { admin, dock, forget, lock, task, tryAt, until, worker } = await setUp();
  await forget(() => Promise.all([dock.sync(worker.key), worker.phone.refresh()]));
  expect(tryAt(lock, worker.phone.app)).toBe('opened');
  await until('/open-records', { items: [{ userId: worker.id, taskId: task.id, illegal: false }] });

  await admin.patch(`/accounts/${worker.id}`, { status: 'disabled' });
  await lock.until(({ guard }) => guard.listVersion > 0);
  expect([tryAt(lock, worker.key), tryAt(lock, worker.phone.app)]).toEqual(['revoked', 'revoked']);
});

test('a lockdown that it holds to be in force is ordered again, though the lock has since seen it lifted', async () => {
  const { admin, dock, forget, lock, site, tryAt, until, worker } = await setUp();
  await dock.sync(worker.key);
  const { id } = await admin.post('/lockdowns', { siteId: site.id, reason: 'Intrusion' });
  await lock.until(({ guard }) => guard.lockdown.active);
  await forget(async () => {
    await admin.post(`/lockdowns/${id}/lift`, { liftNote: 'All clear' });
    await lock.until(({ guard }) => !guard.lockdown.active);
  });
  await until(`/lockdowns/${id}`, { confirmedCount: 1 });
  expect(tryAt(lock, worker.key)).toBe('lockdown');
  await admin.post(`/lockdowns/${id}/lift`, { liftNote: 'All clear' });
  await lock.until(({ guard }) => !guard.lockdown.active);
});
