import { expect, test } from 'vitest';
import { letBoltMove, startTestAppliance } from '../support/appliance.ts';
import { listenLive } from '../support/live.ts';
import { newPostgresDatabase } from '../support/postgres.ts';
import { startCentre } from '../support/sync.ts';

test('an edge that is linked to one process is reached, and seen live, from another', async () => {
  const database = await newPostgresDatabase();
  const linked = await startCentre({ database });
  const { clock, folder } = linked;
  const other = await startTestAppliance({ role: 'central', database, data: folder, clock });
  const edge = await linked.addEdge();
  const lock = await edge.onlineLock();
  await edge.synced();
  const live = await listenLive(other.appliance.port, other.admin.token);

  await other.admin.post(`/locks/${lock.id}/unlock`, { reason: 'Repair' });
  await letBoltMove(lock, clock);
  await expect.poll(() => live.idsOf('open-records')).not.toEqual([]);
  expect(await other.admin.list('/open-records')).toMatchObject([{ lockId: lock.id }]);

  const key = await linked.keyFor(edge);
  await edge.dock.sync(key);
  await other.admin.post(`/keys/${key.id}/report-lost`);
  await edge.until(`/keys/${key.id}`, { status: 'lost' });
  await other.until('/revocations', { items: [{ confirmedCount: 1 }] });
  expect(edge.tryAt(lock, key)).toBe('revoked');
});
