import { expect, test } from 'vitest';
import { COUNTED_FOR, FIGURES } from '../../server/contract/figures.ts';
import { resourceNamed } from '../../server/contract/resources/index.ts';
import { equipmentOf } from '../support/equipment.ts';
import { runSql } from '../support/folders.ts';
import { startInsights } from '../support/insights.ts';
import { HOUR, iso } from '../support/manual-clock.ts';

const tally = (values) =>
  Object.fromEntries(
    [...new Set(values)].map((key) => [key, values.filter((value) => value === key).length]),
  );

test('the counts of the moment are those of the raw rows and of their lists, in each scope', async () => {
  const box = await startInsights('2030-06-10T08:00:00Z', 'UTC');
  const { admin, clock, folder } = box;
  const district = await admin.post('/districts', { name: 'Near' });
  const sites = [
    await admin.addSite({ districtId: district.id }),
    await admin.addSite({ secondApproval: true }),
  ];
  const technician = await box.addUser({ roleId: 'role-maintenance', districtId: district.id });
  const operator = await box.addUser({ roleId: 'role-operator' });
  // The second site has twice as much of everything.
  for (const { id: siteId } of [sites[0], sites[1], sites[1]]) {
    const [door, lost] = [await box.addDoor(siteId), await box.addDoor(siteId)];
    await lost.cut();
    await door.status({ power: siteId === sites[0].id ? 'on' : 'off' });
    await door.event('unlocked');
    await door.event('door-opened');
    for (const alarm of ['flood', 'tilt', 'smoke'])
      await door.event('alarm', { alarm, active: true });
    const [first, second] = await admin.list(`/alarms?deviceId=${door.id}`);
    await admin.post('/alarms/acknowledge', { ids: [first.id] });
    await admin.post('/alarms/transfer', { ids: [second.id], endsAt: iso(clock.now() + HOUR) });
    const lead =
      siteId === sites[0].id
        ? technician
        : await box.addUser({ roleId: 'role-maintenance', districtId: district.id });
    await lead.post(`/work-orders/${(await box.dispatch(siteId, lead, { hours: 1 })).id}/sign-in`);
    await admin.post('/reports', { siteId, type: 'other', content: 'A leak' });
    if (siteId === sites[1].id)
      await operator.post(`/locks/${door.id}/unlock`, { reason: 'Asked' });
  }
  await equipmentOf(box, sites[0].id).addDevice('reference-fsu-snmp');
  await admin.addSite();
  box.goTo(clock.now() + 2 * HOUR);
  await box.catchUp();

  const recounted = (siteIds) => {
    const rows = (query) =>
      runSql(folder, query).filter(({ siteId }) => siteIds?.includes(siteId) ?? true);
    const [alarms, orders] = [
      rows("select * from alarms where status != 'lifted'"),
      rows('select * from work_orders'),
    ];
    const locks = rows('select * from locks join lock_states on "lockId" = id');
    const statuses = tally(alarms.map(({ status }) => status));
    const current = alarms.filter(({ quiet }) => quiet !== 'root');
    const findings = rows('select * from findings');
    const present = rows('select * from sign_ins where "leftAt" is null').length;
    return {
      attention: {
        alarms: current.length,
        alarmLevels: tally(current.map(({ level }) => level)),
        pendingAlarms: current.filter(({ status }) => status === 'pending').length,
        overdueOrders: orders.filter(
          ({ status, endsAt }) => status === 'executing' && endsAt < clock.now(),
        ).length,
        doorsOpen: locks.filter(({ doorState }) => doorState === 'open').length,
        onSite: present,
        overstaying: present,
      },
      reviewing: {
        unlocksToApprove: rows("select * from commands where status = 'awaiting-approval'").length,
        reports: rows('select * from reports').length,
        ordersToApprove: orders.filter(({ status }) => status === 'pending').length,
        ...{
          ordersToConfirm: 0,
          applications: 0,
          registrations: 0,
          ownOrders: 0,
          findings: findings.length,
        },
      },
      fleet: {
        locks: tally(locks.map(({ online }) => (online ? 'online' : 'offline'))),
        gateways: {},
        controllers: { online: 1 },
        cameras: {},
      },
      statuses: { repairing: 0, ...statuses },
      rules: tally(findings.map(({ rule }) => rule)),
    };
  };
  const read = async (user) =>
    Object.fromEntries(
      await Promise.all(
        Object.keys(FIGURES).map(async (group) => [group, await user.read(`/figures/${group}`)]),
      ),
    );
  const [all, near] = [recounted(), recounted([sites[0].id])];
  expect([
    all.attention.doorsOpen,
    all.reviewing.unlocksToApprove,
    near.attention.overdueOrders,
  ]).toEqual([3, 2, 1]);
  expect(await read(admin)).toEqual({
    attention: { ...all.attention, ...all.reviewing },
    fleet: all.fleet,
    power: { power: { mains: 1, failed: 1, unknown: 1 } },
    anomalies: { ...all.statuses, rules: all.rules },
  });
  expect(await read(technician)).toEqual({
    attention: { ...near.attention, ownOrders: 1 },
    fleet: near.fleet,
    power: { power: { mains: 1 } },
    anomalies: near.statuses,
  });

  for (const user of [admin, technician]) {
    for (const [group, counts] of Object.entries(await read(user))) {
      for (const [name, count] of Object.entries(counts)) {
        const { resource, filters, by } = FIGURES[group][name];
        for (const [key, part] of by ? Object.entries(count) : [['', count]]) {
          const query = new URLSearchParams({ ...filters, ...(by && { [by]: key }) });
          expect((await user.read(`/${resource}?${query}`)).total, `${name} ${key}`).toBe(part);
        }
      }
    }
  }
});

test('each role gets the dashboard that suits it, and the checklist is ticked by what is stored', async () => {
  const box = await startInsights('2030-06-10T08:00:00Z', '');
  const { admin } = box;
  const left = async () =>
    Object.entries((await admin.read('/dashboard')).setup).flatMap(([step, isDone]) =>
      isDone ? [] : step,
    );
  expect(await left()).toEqual([
    'timeZone',
    'site',
    'lock',
    'connection',
    'people',
    'task',
    'notification',
  ]);
  const customer = await admin.post('/customers', { name: 'Tenant' });
  const site = await admin.addSite({ customerId: customer.id });
  await admin.addLock({ siteId: site.id });
  expect(await left()).toEqual(['timeZone', 'connection', 'people', 'task', 'notification']);
  await box.addDoor(site.id);
  await box.entitle([site]);
  await admin.post('/sys-config/modify', { timeZone: 'UTC' });
  expect(await left()).toEqual(['notification']);

  const { id: districtId } = await admin.post('/districts', { name: 'Empty' });
  const dashboardOf = async (fields) => (await box.addUser(fields)).read('/dashboard');
  expect(await dashboardOf({ roleId: 'role-operator' })).toEqual({
    suits: 'operator',
    hasSites: true,
    setup: {},
  });
  expect(await dashboardOf({ roleId: 'role-maintenance', districtId })).toEqual({
    suits: 'technician',
    hasSites: false,
    setup: {},
  });
  expect(await dashboardOf({ roleId: 'role-customer', customerId: customer.id })).toEqual({
    suits: 'customer',
    hasSites: true,
    setup: {},
  });
});

test('a serious alarm marks its site until it is lifted, and comes first in the feed however old', async () => {
  const box = await startInsights('2030-06-10T08:00:00Z', 'UTC');
  const { admin } = box;
  const site = await admin.addSite();
  const door = await box.addDoor(site.id);
  await door.event('alarm', { alarm: 'low-battery', active: true });
  const health = async () => (await admin.read(`/sites/${site.id}`)).health;
  expect(await health()).toBe('normal');
  await door.open({ keyNo: 'UNKNOWN1', ts: box.clock.now() - HOUR });
  const feed = await admin.list('/alarms?current=true&sort=-urgency');
  expect([await health(), ...feed.map(({ type }) => type)]).toEqual([
    'abnormal',
    'illegal-opening',
    'low-battery',
  ]);
  await admin.post('/alarms/process', { ids: [feed[0].id], opinion: 'A new key' });
  expect(await health()).toBe('normal');
});

test('a group of figures is asked for by just those who may read one of its lists', () => {
  for (const [group, figures] of Object.entries(FIGURES))
    expect(new Set(COUNTED_FOR[group]), group).toEqual(
      new Set(Object.values(figures).flatMap(({ resource }) => resourceNamed(resource).marks.view)),
    );
});
