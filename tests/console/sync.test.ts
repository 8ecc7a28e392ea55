import { expect, test } from 'vitest';
import { useConsole } from '../support/browser.ts';
import { runSql } from '../support/folders.ts';
import { startCentre, startPair, visits } from '../support/sync.ts';

const openConsole = useConsole();

async function consoleOf({ appliance }, path) {
  const page = await openConsole(appliance.port);
  await page.enter(path);
  return Object.assign(page, {
    press: (name) => page.button(name, page.dialog()).click(),
    tab: (name) => page.getByRole('tab', { name }),
    accessible: async () => expect(await page.seriousAccessibilityFindings()).toEqual([]),
  });
}

test('a key is revoked at the centre, is pending while its edge is away, and then the lock confirms', async () => {
  const { centre, edge } = await startPair();
  const lock = await edge.onlineLock();
  const key = await centre.keyFor(edge);
  await edge.dock.sync(key);
  expect(edge.tryAt(lock, key)).toBe('opened');
  await edge.synced();
  await edge.unplug();

  const page = await consoleOf(centre, `/Electronic_Management?open=${key.id}`);
  await page.press('Report lost');
  await page.see(/goes on honouring the key until then/);
  await page.press('Report lost');
  const pending = page.dialog().getByText('Revoke a key · pending until “Edge 1” confirms');
  await pending.waitFor();
  expect(edge.tryAt(lock, key)).toBe('opened');

  await edge.plugIn();
  await pending.waitFor({ state: 'detached' });
  await page.see('1 of 1', page.getByRole('region', { name: 'Revocations' }));
  await page.getByRole('link', { name: 'Key lost' }).click();
  await page.see(/^Every lock concerned has confirmed/);
  await page.see(lock.deviceNo, page.dialog());
  expect(edge.tryAt(lock, key)).toBe('revoked');
});

test('an edge is added, joins from its own console, settles a clash, and says so when it is revoked', async () => {
  const centre = await startCentre();
  const edge = await centre.newEdge({ code: 'SHARED' });
  await centre.admin.addSite({ code: 'SHARED', name: 'Planned' });
  const page = await consoleOf(centre, '/central_sync');
  await page.button('Add edge').click();
  await page.input('Edge name').fill('<i>North</i>');
  await page.press('Save');
  const token = await page.locator('.secret').innerText();
  const address = await page.dialog().locator('dd code').innerText();
  await page.accessible();
  await page.dialog().getByRole('button').last().click();
  await page.see('Not joined yet', page.row('<i>North</i>'));

  const own = await consoleOf(edge, '/central_sync');
  await own.button('Join a centre').click();
  await own.input('Centre’s address').fill(address);
  await own.input('Token').fill(token);
  await own.press('Join');
  await own.see('<i>North</i>');
  await page.see('Connected', page.row('<i>North</i>'));
  expect(await own.getByLabel('Edge shown').count()).toBe(0);

  await page.tab(/Clashes.*1/).click();
  await page.button('Rename', page.row('SHARED')).click();
  await page.input('Site code').fill('NORTH-1');
  await page.accessible();
  await page.press('Rename');
  await page.row('SHARED').waitFor({ state: 'detached' });
  expect(await edge.admin.read(`/sites/${edge.site.id}`)).toMatchObject({ code: 'NORTH-1' });

  await page.tab('Edges').click();
  await page.button('Details', page.row('North')).click();
  await page.see('What it gets from the centre');
  await page.accessible();
  await page.press('Revoke');
  await page.see(/It is cut off at once/);
  await page.press('Revoke');
  await own.see('The centre does not know this token, or has revoked it');
  await own.getByRole('link', { name: 'Not syncing' }).waitFor();
  await own.accessible();
  await own.button('Leave').click();
  await own.press('Leave');
  await own.see('This appliance has no centre');
});

test('an edit for an edge that is away is pending, can be withdrawn, and says so when it is overtaken', async () => {
  const { centre, edge } = await startPair();
  await edge.unplug();
  const page = await consoleOf(centre, '/site_administration');
  const row = page.row('E1-SITE');
  const indicator = page.button('1 request of yours is pending');
  const rename = async (name) => {
    await page.button('Edit', row).click();
    await page.input('Site name').fill(name);
    await page.press('Save');
    await page.see('Pending until “Edge 1” confirms');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await page.see('Pending', row);
  };

  await rename('A slip');
  await indicator.click();
  await page.button('Withdraw').waitFor();
  await page.accessible();
  await page.button('Withdraw').click();
  await row.getByText('Pending').waitFor({ state: 'detached' });

  await rename('Named at the centre');
  expect(await page.getByText('Saved').count()).toBe(0);
  // The outcome comes while the console is closed.
  await page.goto('/api/health');
  await edge.admin.patch(`/sites/${edge.site.id}`, { name: 'Named at the edge' });
  await edge.plugIn();
  await page.goto('/central_sync?tab=requests');
  await page.see(/^Not done, because something at “Edge 1” came first: Edit: site/);
  await page.see('Overtaken', page.locator('tbody'));
  await page.see('Withdrawn', page.locator('tbody'));
  expect(await indicator.count()).toBe(0);
  expect(await centre.admin.list('/sites')).toMatchObject([{ name: 'Named at the edge' }]);
});

test('the edge filter narrows the screens, is remembered, and is asked for where a call needs it', async () => {
  const { centre, edge: first } = await startPair();
  const second = await centre.addEdge();
  await centre.admin.addSite({ code: 'PLANNED', name: 'Planned' });
  const page = await consoleOf(centre, '/site_administration?sort=code');
  const codes = () => page.column(3);
  await page.see('Edge 1', page.row('E1-SITE'));
  await page.see('No edge yet', page.row('PLANNED'));
  await page.row('PLANNED').getByRole('checkbox').check();
  await page.button('Hand to an edge').click();
  await page.choose(page.input('Edge'), 'Edge 2');
  await page.press('Hand over');
  await page.see('Edge 2', page.row('PLANNED'));
  await second.until('/sites', { total: 2 });

  await page.choose(page.getByRole('combobox', { name: 'Edge shown' }), 'Edge 1');
  await expect.poll(codes).toEqual(['E1-SITE']);
  await page.reload();
  await expect.poll(codes).toEqual(['E1-SITE']);
  await page.accessible();
  const lock = await second.plainLock(await second.addLock());
  await lock.event(1, 'alarm', { alarm: 'flood', active: true });
  await page.see(/^Critical: Flood at Site of Edge 2/);
  await page.button('Show all edges').click();
  await expect.poll(codes).toEqual(['E1-SITE', 'E2-SITE', 'PLANNED']);

  await page.menuLink('Locks').click();
  await page.button('Add lock').click();
  await page.input('Device number').fill('NEWLOCK1');
  await page.choose(page.input('Lock type'), /A1901/);
  await page.choose(page.input('Site'), /Site of Edge 1/);
  await page.press('Save');
  await page.see((await first.admin.read('/locks/setup')).publicKey);
  await page.dialog().getByRole('button').last().click();

  await page.menuLink('Manifests').click();
  await page.button('Add manifest').click();
  await page.input('Batch').fill('B-1');
  await page.press('Save');
  await page.see(/^Which edge is this for/);
  await page.choose(page.dialog().getByRole('combobox', { name: 'Edge shown' }), 'Edge 2');
  await page.press('Save');
  await page.row('B-1').waitFor();
  expect(await second.admin.list('/manifests')).toMatchObject([{ batch: 'B-1' }]);
  expect(await first.admin.list('/manifests')).toEqual([]);
});

test('an edge offers only to revoke what is the centre’s', async () => {
  const { centre, edge } = await startPair();
  const key = await centre.keyFor(edge);
  const page = await consoleOf(edge, `/Electronic_Management?open=${key.id}`);
  await page.see(/^From the centre, and changed only there/);
  expect(await page.locator('.details-actions button').allInnerTexts()).toEqual([
    'Hand back',
    'Report lost',
    'Disable',
  ]);
  await page.press('Disable');
  await page.see(/^Disable key/);
  await page.press('Disable');
  await centre.until(`/keys/${key.id}`, { status: 'disabled' });
  await page.button('Disable').waitFor({ state: 'detached' });
  expect(await page.button('Enable').count()).toBe(0);
});

test('a row that the centre could not store is shown, and tried again', async () => {
  const centre = await startCentre({ database: null });
  const edge = await centre.addEdge();
  runSql(
    centre.folder,
    `create trigger bad before insert on open_records begin select raise(abort, 'no room'); end`,
  );
  await visits(await edge.plainLock(await edge.addLock()), 1);
  await edge.synced();
  const page = await consoleOf(centre, '/central_sync');
  await page.tab(/Set aside.*1/).click();
  const retry = page.button('Try again', page.row('no room'));
  await retry.click();
  await page.see('Stored: 0. Still set aside: 1');
  await page.accessible();
  runSql(centre.folder, 'drop trigger bad');
  await retry.click();
  await page.see('Nothing is set aside');
  expect((await centre.admin.read('/open-records')).total).toBe(1);
});

test('a lockdown and a revocation that wait for their edge are shown where they will be listed', async () => {
  const { centre, edge } = await startPair();
  const key = await centre.keyFor(edge);
  await edge.unplug();
  await centre.admin
    .send('POST', '/lockdowns', { siteId: edge.site.id, reason: 'Storm' })
    .expect(202);
  await centre.admin.post(`/keys/${key.id}/report-lost`);
  const page = await consoleOf(centre, '/authorization_management?tab=lockdowns');
  await page.see('Lock down · Site of Edge 1 · pending until “Edge 1” confirms');
  await page.getByRole('tab', { name: 'Revocations' }).click();
  const waiting = page.getByText(
    `Revoke a key · ${key.deviceNo} · pending until “Edge 1” confirms`,
  );
  await waiting.waitFor();
  await edge.plugIn();
  await waiting.waitFor({ state: 'detached' });
});
