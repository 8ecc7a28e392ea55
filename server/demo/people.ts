import type { Appliance } from '../appliance.ts';
import { newPerson } from '../identity/accounts/account-store.ts';
import { setPassword } from '../identity/accounts/credentials.ts';
import { APPLIANCE, activeAccounts } from '../identity/rights.ts';
import { buttonIdOf, menuIdOf } from '../identity/roles/built-in-menus.ts';
import { storeNamed } from '../resources/store.ts';
import { DISTRICTS, type District } from './districts.ts';
import { creatorFor, type Estate } from './seed.ts';

/** By user name: what each of the demo's accounts shows. */
const ABOUT = {
  supervisor: 'a second administrator, who granted the tasks',
  operator: 'watches and unlocks every door',
  fitter: 'opens DEMO0011 by its label, at /m',
  inspector: 'has lost a key',
  contractor: 'maintenance in one district; installs DEMO0131 at /m',
  foreman: 'manages that contractor’s accounts, and accepts locks',
  tenant: 'a customer, who sees only its own sites',
  auditor: 'reads everything, changes nothing',
};

export const VISITOR = 'visitor';

/** Two for each district, each with a key and a phone. */
export const TECHNICIANS = (Object.keys(DISTRICTS) as District[])
  .flatMap((district) => [district, district])
  .map((district, place) => {
    const number = String(place + 1).padStart(2, '0');
    const name = `演示维护员 ${number} Demo technician ${number}`;
    return { username: `tech${number}`, keyNo: `DEMOKEY1${number}`, name, district };
  });

const PRINTED = {
  ...ABOUT,
  [VISITOR]: 'applied for a visit, and opens that site’s doors at /m',
  tech01: `one of ${TECHNICIANS.length} district technicians, up to ${TECHNICIANS.at(-1)?.username}`,
};

const FOREMAN_MENUS = [
  ...['real_time_status', 'records_query', 'site_administration', 'Electronic_lock_management'].map(
    menuIdOf,
  ),
  ...[
    'dashboard',
    'base_station',
    'commissioning',
    'device_diagnostics',
    'account_management',
    'operation_log',
  ].map(menuIdOf),
  ...[
    'locks:unlock',
    'locks:commission',
    'locks:accept',
    'accounts:create',
    'accounts:edit',
    'accounts:reset',
  ].map(buttonIdOf),
];

/** The accounts' ids, by user name. */
export type People = Map<string, string>;

export async function seedPeople(
  appliance: Appliance,
  { districtIds, customerIds }: Estate,
  passwordHash: string,
) {
  const { core, stores, writer } = appliance;
  const create = creatorFor(appliance);
  const crew = {
    companyId: await create('companies', { name: '演示代维公司 Demo contractor' }),
    districtId: districtIds.get('binjiang'),
  };
  const cityWide = { roleId: 'role-maintenance', districtId: districtIds.get('city') };
  const foremanRole = await create('roles', {
    name: '演示代维主管',
    nameEn: 'Demo foreman',
    identifier: 'demo-foreman',
    dataScope: 'district-and-below',
    manages: true,
    menuIds: FOREMAN_MENUS,
  });
  const accounts: Record<keyof typeof ABOUT, object> = {
    supervisor: { name: '演示安全主管 Demo supervisor', roleId: 'role-administrator' },
    fitter: { name: '演示装维员 Demo fitter', ...cityWide },
    inspector: { name: '演示巡检员 Demo inspector', ...cityWide },
    operator: { name: '演示值班员 Demo operator', roleId: 'role-operator' },
    contractor: {
      name: '演示代维员 Demo contractor’s technician',
      roleId: 'role-maintenance',
      ...crew,
    },
    foreman: { name: '演示主管 Demo foreman', roleId: foremanRole, ...crew },
    tenant: { name: '演示客户 Demo tenant', roleId: 'role-customer', customerId: customerIds[0] },
    auditor: { name: '演示审计员 Demo auditor', roleId: 'role-auditor' },
  };
  const ids: People = new Map();
  const add = async (username: string, account: object) =>
    ids.set(
      username,
      await create('accounts', { username, ...account }, newPerson(passwordHash, false)),
    );
  for (const [username, account] of Object.entries(accounts)) await add(username, account);
  for (const { username, name, district } of TECHNICIANS)
    await add(username, {
      name,
      roleId: 'role-maintenance',
      districtId: districtIds.get(district),
    });

  const application = {
    username: 'applicant',
    name: '演示申请人 Demo applicant',
    company: '演示代维公司 Demo contractor',
    reason: '演示数据 Demo data',
    status: 'pending',
  };
  const issued = { columns: { passwordHash, language: 'en-US' } };
  await core.writes.run((tx) =>
    writer.createIn(tx, storeNamed(stores, 'registrations'), APPLIANCE, application, issued),
  );
  return ids;
}

const USERNAMES = [...Object.keys(ABOUT), VISITOR, ...TECHNICIANS.map(({ username }) => username)];

/** The demo's accounts share one password, and a new one each run, since none is kept. */
export function givePassword({ core }: Appliance, passwordHash: string, usernames = USERNAMES) {
  return core.writes.run(async (tx) => {
    const accounts = await tx.db
      .selectFrom('accounts')
      .select('id')
      .where('username', 'in', usernames)
      .where('deletedAt', 'is', null)
      .execute();
    const change = { passwordHash, event: 'password-reset', call: 'sitewarden demo' } as const;
    for (const { id } of accounts) await setPassword(core, tx, id, change);
  });
}

/** Those that still work, in a demo that is kept. */
export async function demoSignIns({ core }: Appliance, password: string) {
  const accounts = await activeAccounts(core.reads)
    .select(['username', 'expiresAt'])
    .where('username', 'in', Object.keys(PRINTED))
    .execute();
  const usable = accounts.filter(({ expiresAt }) => (expiresAt ?? Infinity) > core.clock.now());
  return Object.entries(PRINTED)
    .filter(([username]) => usable.some((account) => account.username === username))
    .map(([username, about]) => ({ username, password, about }));
}

/** Everyone has starred the sites that matter most, and sees those of them that are in their scope. */
export function seedFavourites({ core }: Appliance) {
  return core.writes.run(({ db }) =>
    db
      .insertInto('favourite_sites')
      .columns(['accountId', 'siteId'])
      .expression(
        db
          .selectFrom(['accounts', 'sites'])
          .select(['accounts.id as accountId', 'sites.id as siteId'])
          .where('sites.priority', '!=', 'normal'),
      )
      .execute(),
  );
}
