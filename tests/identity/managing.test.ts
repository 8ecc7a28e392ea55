import { expect, test } from 'vitest';
import { startTestAppliance } from '../support/appliance.ts';

const MANAGING = [
  'sites:view',
  'accounts:view',
  'accounts:create',
  'accounts:edit',
  'accounts:delete',
  'accounts:reset',
  'accounts:erase',
  'api-tokens:create',
];

/** A manager of the district North, which has Hills below it, and South beside it. */
async function setUp(more = {}) {
  const box = await startTestAppliance();
  const { admin, addRole } = box;
  const north = await admin.post('/districts', { name: 'North' });
  const hills = await admin.post('/districts', { name: 'Hills', parentId: north.id });
  const south = await admin.post('/districts', { name: 'South' });
  const [near, far] = [
    await admin.addSite({ districtId: north.id }),
    await admin.addSite({ districtId: south.id }),
  ];
  const manager = await box.addUser({
    marks: MANAGING,
    dataScope: 'district-and-below',
    districtId: north.id,
    ...more,
  });
  const viewer = async (dataScope, marks = ['sites:view']) =>
    (await addRole({ marks, dataScope, manages: false })).id;
  let made = 0;
  const create = (fields, path = '/accounts') =>
    manager.outcome('POST', path, {
      username: `new${++made}`,
      name: 'New',
      districtId: north.id,
      ...fields,
    });
  return { ...box, north, hills, south, near, far, manager, viewer, create };
}

test.each(['/accounts', '/api-tokens'])(
  'in %s a manager grants what they hold, within their scope, and nothing more',
  async (path) => {
    const { create, far, hills, near, south, viewer } = await setUp();
    const cases = [
      [{ roleId: await viewer('district'), districtId: hills.id }, '200'],
      [{ roleId: await viewer('district-and-below') }, '200'],
      [{ roleId: await viewer('sites'), siteIds: [near.id] }, '200'],
      [{ roleId: await viewer('all'), siteIds: [near.id] }, '200'],
      [{ roleId: await viewer('self') }, '200'],
      [{ roleId: await viewer('all') }, '403 beyond-own-rights roleId'],
      [{ roleId: await viewer('district', ['locks:unlock']) }, '403 beyond-own-rights roleId'],
      [
        { roleId: await viewer('all', ['settings:edit']), siteIds: [near.id] },
        '403 beyond-own-rights roleId',
      ],
      [{ roleId: 'role-administrator', siteIds: [near.id] }, '403 beyond-own-rights roleId'],
      [{ roleId: await viewer('district'), districtId: south.id }, '422 invalid-fields districtId'],
      [{ roleId: await viewer('sites'), siteIds: [near.id, far.id] }, '422 invalid-fields siteIds'],
      [{ roleId: await viewer('sites') }, '422 invalid-fields siteIds'],
      [{ roleId: await viewer('self'), districtId: null }, '403 beyond-own-rights'],
    ];
    for (const [index, [fields, outcome]] of cases.entries())
      expect(await create(fields, path), `case ${index}`).toBe(outcome);
  },
);

test('a manager of one district alone cannot grant the districts below it', async () => {
  const { create, viewer } = await setUp({ dataScope: 'district' });
  expect(await create({ roleId: await viewer('district-and-below') })).toBe(
    '403 beyond-own-rights roleId',
  );
  expect(await create({ roleId: await viewer('district') })).toBe('200');
});

test('a manager cannot raise themselves, nor widen an account by emptying its sites', async () => {
  const { addAccount, manager, near, north, viewer } = await setUp();
  const limited = await addAccount({
    roleId: await viewer('all'),
    districtId: north.id,
    siteIds: [near.id],
  });
  expect(
    await manager.outcome('PATCH', `/accounts/${manager.id}`, { roleId: 'role-administrator' }),
  ).toBe('403 beyond-own-rights roleId');
  expect(await manager.outcome('PATCH', `/accounts/${limited.id}`, { siteIds: [] })).toBe(
    '403 beyond-own-rights roleId',
  );
  const offered = await manager.list('/roles/choices');
  expect(
    offered
      .filter(({ unavailable }) => !unavailable)
      .map(({ id }) => id)
      .sort(),
  ).toEqual([limited.roleId, manager.roleId].sort());
});

test('a superior in the manager’s own district can be seen and not touched, even while disabled', async () => {
  const { addAccount, far, manager, north, viewer } = await setUp();
  for (const grant of [
    { roleId: 'role-administrator' },
    { roleId: 'role-operator', status: 'disabled' },
    { roleId: await viewer('sites'), siteIds: [far.id] },
  ]) {
    const { id } = await addAccount({ ...grant, districtId: north.id });
    expect(await manager.read(`/accounts/${id}`)).toMatchObject({ manageable: false });
    for (const [method, path, body] of [
      ['PATCH', `/accounts/${id}`, { email: 'mine@example.test' }],
      ['PATCH', `/accounts/${id}`, { roleId: manager.roleId, siteIds: [] }],
      ['POST', `/user/reset/${id}`],
      ['DELETE', `/accounts/${id}/totp`],
      ['DELETE', `/accounts/${id}/photo`],
      ['POST', `/accounts/${id}/erase`],
      ['DELETE', `/accounts/${id}`],
    ])
      expect(await manager.outcome(method, path, body), `${method} ${path}`).toBe(
        '403 beyond-own-rights',
      );
  }
});

test('a contractor’s manager can keep no account outside the company', async () => {
  const { addAccount, addUser, admin, create, manager, north, viewer } = await setUp();
  const [own, rival] = [
    await admin.post('/companies', { name: 'Own' }),
    await admin.post('/companies', { name: 'Rival' }),
  ];
  await admin.patch(`/accounts/${manager.id}`, { companyId: own.id });
  const roleId = await viewer('district');
  const other = await addAccount({ roleId, districtId: north.id, companyId: rival.id });

  expect(await create({ roleId, username: 'hand' })).toBe('200');
  expect(await admin.list('/accounts?username=hand')).toMatchObject([{ companyName: 'Own' }]);
  expect(await create({ roleId, companyId: rival.id })).toBe('422 invalid-fields companyId');
  expect(await manager.list('/companies')).toMatchObject([{ name: 'Own' }]);
  expect(await manager.outcome('PATCH', `/accounts/${manager.id}`, { companyId: null })).toBe(
    '403 beyond-own-rights companyId',
  );
  expect(await manager.outcome('POST', `/user/reset/${other.id}`)).toBe('404 not-found');
  const wide = await addUser({ companyId: own.id });
  expect(await wide.outcome('PATCH', `/accounts/${wide.id}`, { companyId: null })).toBe(
    '403 beyond-own-rights companyId',
  );
});

test('a role cannot be given a mark that its flag or scope would void', async () => {
  const { admin } = await startTestAppliance();
  const save = (fields) =>
    admin.outcome('POST', '/roles', {
      name: 'R',
      identifier: 'r',
      dataScope: 'all',
      manages: true,
      ...fields,
    });
  for (const fields of [
    { manages: false, menuIds: ['button-accounts-edit'] },
    { dataScope: 'district', menuIds: ['button-roles-edit'] },
    { customersOnly: true, menuIds: ['menu-system_configuration'] },
    { menuIds: ['button-mail-edit'] },
  ])
    expect(await save(fields)).toBe('422 invalid-fields menuIds');
  expect(await save({ menuIds: ['button-accounts-edit', 'button-roles-edit'] })).toBe('200');
});

test('an editor of roles, menus, companies and settings cannot reach a right through them', async () => {
  const { addAccount, addUser, admin } = await startTestAppliance();
  const editor = await addUser({
    marks: [
      'roles:create',
      'roles:edit',
      'menus:create',
      'menus:edit',
      'companies:edit',
      'settings:edit',
    ],
  });
  const button = await editor.post('/menus', {
    type: 'button',
    name: 'Mine',
    parentId: 'menu-Limit_set',
    mark: 'roles:edit',
  });
  const { menuIds } = await admin.read(`/roles/${editor.roleId}`);
  await editor.patch(`/roles/${editor.roleId}`, { menuIds: [...menuIds, button.id] });
  const company = await admin.post('/companies', { name: 'Head office' });
  await addAccount({ roleId: 'role-administrator', companyId: company.id });

  for (const [method, path, body] of [
    ['PATCH', `/roles/${editor.roleId}`, { menuIds: [...menuIds, 'button-locks-unlock'] }],
    [
      'POST',
      '/roles',
      { name: 'R', identifier: 'r', dataScope: 'all', menuIds: ['button-locks-unlock'] },
    ],
    ['PATCH', '/roles/role-operator', { menuIds: [] }],
    ['PATCH', '/roles/role-administrator', { requireTotp: true }],
    ['PATCH', `/menus/${button.id}`, { mark: 'locks:unlock' }],
    ['POST', '/menus', { type: 'menu', name: 'People', route: '/account_management' }],
    ['PATCH', `/companies/${company.id}`, { status: 'suspended' }],
    ['POST', '/sys-config/modify', { publicAddress: 'https://elsewhere.example.test' }],
  ])
    expect(await editor.outcome(method, path, body), `${method} ${path}`).toMatch(
      /^403 beyond-own-rights/,
    );
  expect((await editor.read('/login/userinfo')).marks).not.toContain('locks:unlock');
});

test('the last administrator cannot be removed in any way, and can be once there is another', async () => {
  const { addAccount, admin } = await startTestAppliance();
  const { id } = (await admin.read('/login/userinfo')).user;
  const company = await admin.post('/companies', { name: 'Head office' });
  const closed = await admin.post('/companies', { name: 'Closed', status: 'suspended' });
  await admin.patch(`/accounts/${id}`, { companyId: company.id });
  // None of these could take over.
  await admin.post('/api-tokens', { name: 'Program', roleId: 'role-administrator' });
  await addAccount({ roleId: 'role-administrator', status: 'disabled' });

  for (const [method, path, body] of [
    ['DELETE', `/accounts/${id}`],
    ['POST', '/accounts/bulk-delete', { ids: [id] }],
    ['POST', `/accounts/${id}/erase`],
    ['PATCH', `/accounts/${id}`, { status: 'disabled' }],
    ['PATCH', `/accounts/${id}`, { roleId: 'role-operator' }],
    ['PATCH', `/accounts/${id}`, { siteIds: [(await admin.addSite()).id] }],
    [
      'PATCH',
      `/accounts/${id}`,
      { customerId: (await admin.post('/customers', { name: 'Tenant' })).id },
    ],
    ['PATCH', `/accounts/${id}`, { companyId: closed.id }],
    ['PATCH', `/companies/${company.id}`, { status: 'suspended' }],
  ])
    expect(await admin.outcome(method, path, body), JSON.stringify([method, body])).toBe(
      '409 last-administrator',
    );
  expect(await admin.outcome('DELETE', '/roles/role-administrator')).toBe('409 built-in');
  for (const change of [
    { menuIds: [] },
    { manages: false },
    { dataScope: 'self' },
    { customersOnly: true },
  ])
    expect(await admin.outcome('PATCH', '/roles/role-administrator', change)).toMatch(/^422/);

  await addAccount({ roleId: 'role-administrator' });
  expect(await admin.outcome('DELETE', `/accounts/${id}`)).toBe('200');
});

test('two administrators who disable each other at once leave one', async () => {
  const { addUser, admin } = await startTestAppliance();
  const other = await addUser({ roleId: 'role-administrator' });
  const { id } = (await admin.read('/login/userinfo')).user;
  const outcomes = await Promise.all([
    admin.outcome('PATCH', `/accounts/${other.id}`, { status: 'disabled' }),
    other.outcome('PATCH', `/accounts/${id}`, { status: 'disabled' }),
  ]);
  expect(outcomes.filter((outcome) => outcome === '200')).toHaveLength(1);
});

test('changing someone’s address takes the right to reset their password, since reset links go there', async () => {
  const { addAccount, addUser } = await startTestAppliance();
  const { id } = await addAccount({ marks: [] });
  const editor = await addUser({ marks: ['accounts:edit'] });
  const change = (user, target) =>
    user.outcome('PATCH', `/accounts/${target}`, { email: 'mine@example.test' });
  const resetter = await addUser({ marks: ['accounts:edit', 'accounts:reset'] });
  expect(await change(editor, id)).toBe('403 beyond-own-rights email');
  expect([await change(resetter, id), await change(resetter, resetter.id)]).toEqual([
    '200',
    '422 invalid-fields email',
  ]);
});

test('a site that a self-scoped account adds lands in its district, so it stays its manager’s', async () => {
  const { addUser, manager, north } = await setUp({
    marks: [...MANAGING, 'sites:create', 'sites:edit'],
  });
  const hand = await addUser({
    marks: ['sites:create', 'sites:edit'],
    dataScope: 'self',
    districtId: north.id,
  });
  expect(await hand.list('/districts/choices')).toMatchObject([{ title: 'North' }]);
  const { id } = await hand.addSite({ code: 'THEIRS' });
  await hand.patch(`/sites/${id}`, { districtId: null });
  expect((await manager.read(`/sites/${id}`)).districtName).toBe('North');
  expect(await manager.outcome('PATCH', `/accounts/${hand.id}`, { status: 'disabled' })).toBe(
    '200',
  );
});

test('an API token stops while its issuer is stopped, so it cannot let them back in', async () => {
  const { admin, anonymous, manager, north } = await setUp();
  const { id, token } = await manager.post('/api-tokens', {
    name: 'Spare key',
    roleId: manager.roleId,
    districtId: north.id,
  });
  const enable = (caller) =>
    caller.outcome('PATCH', `/accounts/${manager.id}`, { status: 'normal' });
  await admin.patch(`/accounts/${manager.id}`, { status: 'disabled' });
  expect(await enable(anonymous.withToken(token))).toBe('401 session-ended');
  expect((await admin.read(`/api-tokens/${id}`)).state).toBe('issuer-gone');
  expect([await enable(admin), await enable(anonymous.withToken(token))]).toEqual(['200', '200']);
});

test('an API token stops when its issuer is demoted or narrowed, so it cannot promote them again', async () => {
  const { addUser, admin, anonymous, near } = await setUp();
  for (const demotion of [{ roleId: 'role-auditor' }, { siteIds: [near.id] }]) {
    const issuer = await addUser({ roleId: 'role-administrator' });
    const { id, token } = await issuer.post('/api-tokens', {
      name: 'Kept',
      roleId: 'role-administrator',
    });
    await admin.patch(`/accounts/${issuer.id}`, demotion);
    const { status, body } = await anonymous
      .withToken(token)
      .send('PATCH', `/accounts/${issuer.id}`, { roleId: 'role-administrator', siteIds: [] });
    expect([status, body.message]).toEqual([401, expect.stringMatching(/^This API token/)]);
    expect((await admin.read(`/api-tokens/${id}`)).state).toBe('issuer-gone');
  }
});
