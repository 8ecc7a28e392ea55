import { expect, test } from 'vitest';
import { SCREENS } from '../../server/contract/screens.ts';
import { startTestAppliance } from '../support/appliance.ts';

const ALWAYS = ['login', '403', 'data_dictionary'];
const titles = (menu) =>
  menu.map(({ title, children }) =>
    children.length > 0 ? [title['en-US'], titles(children)] : title['en-US'],
  );

test('the shipped roles have what their names say', async () => {
  const { addUser, admin } = await startTestAppliance();
  const place = {
    districtId: (await admin.post('/districts', { name: 'North' })).id,
  };
  const rights = {};
  for (const { id: roleId, identifier, customersOnly } of await admin.list('/roles')) {
    const customerId = customersOnly
      ? (await admin.post('/customers', { name: 'Tenant' })).id
      : null;
    rights[identifier] = await (await addUser({ roleId, customerId, ...place })).read(
      '/login/menu',
    );
  }
  expect(Object.keys(rights)).toEqual([
    'administrator',
    'operator',
    'maintenance',
    'customer',
    'auditor',
    'visitor',
    'dock',
  ]);
  const actions = (role) => rights[role].marks.filter((mark) => !mark.endsWith(':view'));
  expect(Object.keys(rights).slice(1).map(actions)).toEqual([
    [
      'findings:check',
      'locks:unlock',
      'locks:approve',
      'doors:open',
      'lockdowns:create',
      'controllers:operate',
      'air-conditioners:set',
      'relays:switch',
      'video:watch',
      'video:capture',
      'alarms:handle',
      'alarms:shelve',
      'maintenance-windows:edit',
      'notifications:retry',
      'work-orders:create',
      'work-orders:review',
      'reports:create',
      'reports:process',
    ],
    [
      'locks:commission',
      'doors:open',
      'controllers:operate',
      'video:watch',
      'video:capture',
      'alarms:handle',
      'work-orders:work',
      'reports:create',
    ],
    [],
    [],
    ['doors:open'],
    ['keys:dock'],
  ]);
  const screens = Object.keys(SCREENS);
  const closedTo = (role) => screens.filter((screen) => !rights[role].routes.includes(screen));
  expect(['administrator', 'auditor'].map(closedTo)).toEqual([[], ['configuration_files']]);
  expect(rights.customer.routes).toEqual([
    'alarm_record',
    'dashboard',
    'real_time_status',
    'site_administration',
    'base_station',
    'records_query',
    'two_data_statistics',
    'Off_linere_cording',
    'Collection_management',
    'View_details',
    ...ALWAYS,
  ]);
});

test('menus decide the navigation, the permitted routes and the marks', async () => {
  const { addUser, admin } = await startTestAppliance();
  const catalog = await admin.post('/menus', {
    type: 'catalog',
    name: '室外机柜',
    nameEn: 'Outdoor cabinet',
    sortNo: 1,
  });
  const menu = await admin.post('/menus', {
    type: 'menu',
    parentId: catalog.id,
    name: 'Cabinet locks',
    route: '/Electronic_lock_management?type=A1865',
  });
  const button = await admin.post('/menus', {
    type: 'button',
    parentId: menu.id,
    name: 'Open',
    mark: 'locks:unlock',
  });
  const user = await addUser({ marks: [] });
  await admin.patch(`/roles/${user.roleId}`, {
    menuIds: [menu.id, button.id, 'menu-records_query'],
  });

  const given = await user.read('/login/menu');
  expect(titles(given.menu)).toEqual([
    ['Outdoor cabinet', ['Cabinet locks']],
    ['Operations', ['Open records']],
  ]);
  expect(given.routes.toSorted()).toEqual(
    ['Electronic_lock_management', 'records_query', ...ALWAYS].sort(),
  );
  expect(given.marks).toEqual(['locks:view', 'locks:unlock', 'open-records:view']);

  await admin.remove(`/menus/${button.id}`);
  await admin.patch(`/menus/${menu.id}`, { route: '/site_administration', visible: false });
  const changed = await user.read('/login/menu');
  expect(changed.marks).toEqual(['sites:view', 'open-records:view']);
  expect(changed.menu[0].children).toMatchObject([
    { route: '/site_administration', visible: false },
  ]);
  expect(await user.outcome('GET', '/locks')).toBe('403 forbidden');
});

test('a menu that could not work is refused by the field at fault', async () => {
  const { admin } = await startTestAppliance();
  const inner = await admin.post('/menus', {
    type: 'catalog',
    name: 'Inner',
    parentId: 'catalog-system',
  });
  for (const [fields, field] of [
    [{ type: 'menu' }, 'route'],
    [{ type: 'menu', route: '/no_such_screen' }, 'route'],
    [{ type: 'menu', route: '//example.test/records_query' }, 'route'],
    [{ type: 'menu', route: '/records_query', mark: 'locks:unlock' }, 'mark'],
    [{ type: 'menu', route: '/records_query', parentId: 'menu-Limit_set' }, 'parentId'],
    [{ type: 'button', parentId: 'menu-Limit_set' }, 'mark'],
    [{ type: 'button', parentId: 'menu-Limit_set', mark: 'made:up' }, 'mark'],
    [{ type: 'button', mark: 'locks:unlock' }, 'parentId'],
    [{ type: 'catalog', mark: 'locks:unlock' }, 'mark'],
  ])
    expect(
      await admin.outcome('POST', '/menus', { name: 'New', ...fields }),
      JSON.stringify(fields),
    ).toBe(`422 invalid-fields ${field}`);
  expect(await admin.outcome('PATCH', '/menus/catalog-system', { parentId: inner.id })).toBe(
    '422 invalid-fields parentId',
  );
  expect(await admin.outcome('PATCH', '/menus/button-sites-edit', { mark: 'locks:unlock' })).toBe(
    '422 invalid-fields mark',
  );
  expect(await admin.outcome('DELETE', '/menus/menu-menu_management')).toBe('409 built-in');
});

test('what was changed of the shipped roles, menus and dictionaries stays changed after a restart', async () => {
  const box = await startTestAppliance();
  const { admin } = box;
  await admin.patch('/roles/role-operator', { menuIds: ['menu-records_query'] });
  await admin.patch('/menus/menu-Limit_set', { nameEn: 'Regions' });
  await admin.remove('/dictionary-entries/dictionary-fsu-brand-zte');
  const state = () =>
    Promise.all(['/roles', '/menus?pageSize=500', '/dictionary-entries'].map(admin.list));
  const before = await state();
  await box.restart();
  expect(await state()).toEqual(before);
});
