import { createPublicKey, generateKeyPairSync, verify } from 'node:crypto';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSigner } from '../../drivers/lock/signing.ts';
import { readSigner } from '../../server/system/signing-key.ts';
import { startAccess } from '../support/access.ts';
import { letBoltMove } from '../support/appliance.ts';
import { MINUTE } from '../support/manual-clock.ts';

test('locks follow a new key, online, after an absence or by a carrier, and old passes last unless the key has leaked', async () => {
  const box = await startAccess();
  const { admin, clock, worker } = box;
  const [online, away, passive] = [
    await box.onlineLock(),
    await box.onlineLock(),
    await box.passiveLock(),
  ];
  const late = await box.addWorker();
  await box.grant({ userIds: [worker.id, late.id] });
  await box.dock.sync(late.key);
  await box.cut(away);
  const first = readSigner(join(box.folder, 'signing-key.pem'));
  await admin.post('/signing-key/rotate');
  const { kid } = await admin.post('/signing-key/rotate');
  await online.until(({ keys }) => keys.kid === kid);
  expect(await admin.read('/locks/setup')).toMatchObject({ kid });
  await box.until('/signing-key', { locks: { current: 1, behind: 2, unable: 0 } });

  const command = await admin.post(`/locks/${online.id}/unlock`, { reason: 'Repair' });
  await letBoltMove(online, clock);
  await box.until(`/commands/${command.id}`, { status: 'confirmed' });
  clock.advance(MINUTE / 2);
  await box.dock.sync(worker.key);
  expect([box.tryAt(passive, worker.key), box.tryAt(passive, late.key)]).toEqual([
    'opened',
    'opened',
  ]);
  await away.connect();
  await away.until(({ keys }) => keys.kid === kid);

  // The first key can neither command a lock nor name another.
  const { kid: otherId, publicKey } = createSigner(generateKeyPairSync('ed25519').privateKey);
  online.firmware.receive(
    first.seal({ type: 'key', key: { kid: otherId, publicKey }, passesUntil: 0 }),
  );
  online.firmware.receive(
    first.seal({ type: 'lockdown', deviceNo: online.deviceNo, order: 9, active: true }),
  );
  expect([online.firmware.keys.kid, online.firmware.guard.lockdown.active]).toEqual([kid, false]);

  const leaked = await admin.post('/signing-key/rotate', { leaked: true });
  await online.until(({ keys }) => keys.kid === leaked.kid);
  expect([box.tryAt(online, late.key), box.tryAt(online, worker.key)]).toEqual([
    'unknown-key',
    'unknown-key',
  ]);
  await box.dock.sync(worker.key);
  expect(box.tryAt(online, worker.key)).toBe('opened');
});

test('a lock that has never named its key stops a rotation until it is insisted on, and a crash in one loses no key', async () => {
  const box = await startAccess();
  const { admin, folder } = box;
  const { kid: firstId, publicKey: x } = box.appliance.trustedKey;
  const device = await box.plainLock(await box.addLock());
  expect(await admin.outcome('POST', '/signing-key/rotate')).toBe('422 invalid-fields anyway');
  const file = join(folder, 'signing-key.pem');
  const old = readFileSync(file);
  const { kid, publicKey } = await admin.post('/signing-key/rotate', { anyway: true });

  // As a kill between the commit and the renaming leaves it.
  await box.restart(() => {
    renameSync(file, `${file}.next`);
    writeFileSync(file, old);
  });
  device.client.end(true);
  const returned = await box.plainLock(await box.addLock());
  await returned.status({ kid: firstId });
  const { signed, sig } = (await returned.drained()).find(({ type }) => type === 'key');
  const [bytes, key] = [
    Buffer.from(signed, 'base64url'),
    createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x }, format: 'jwk' }),
  ];
  expect([verify(null, bytes, key, Buffer.from(sig, 'base64url')), JSON.parse(bytes).key]).toEqual([
    true,
    { kid, publicKey },
  ]);

  // And as one before the commit does.
  await box.restart(() => writeFileSync(`${file}.next`, old));
  expect(await admin.read('/signing-key')).toMatchObject({ kid });
});
