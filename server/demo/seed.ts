import type { Appliance } from '../appliance.ts';
import { type Values, validate } from '../http/validate.ts';
import { CITY, DISTRICTS, DOORS, SITES } from './estate.ts';

export const OPERATOR = 'operator';
export const EVERYWHERE = { scope: { kind: 'all' } } as const;

const REMARK = '演示数据 Demo data';

export const deviceNoOf = (siteIndex: number, door: number) =>
  `DEMO${String(siteIndex + 1).padStart(3, '0')}${door + 1}`;

/** Creates the demo's districts, sites, locks and operator, through the rules that people are held to. */
export async function seedEstate(
  { core, stores, writer, identity }: Appliance,
  operatorPassword: string,
) {
  const create = async (resource: string, values: Values) => {
    const store = stores.find((candidate) => candidate.resource.name === resource);
    if (!store) throw new Error(`no resource is called ${resource}`);
    return (await writer.create(store, EVERYWHERE, validate(store.resource.fields, values))).id;
  };

  const parentId = await create('districts', { name: CITY, longitude: 120.155, latitude: 30.274 });
  const districtIds = new Map<string, string>();
  for (const [key, name] of Object.entries(DISTRICTS))
    districtIds.set(key, await create('districts', { name, parentId }));

  for (const [index, site] of SITES.entries()) {
    const siteId = await create('sites', {
      ...site,
      code: `DEMO-${String(index + 1).padStart(3, '0')}`,
      districtId: districtIds.get(site.district),
      timeZone: 'Asia/Shanghai',
      contactName: '演示值班 Demo duty desk',
      remark: REMARK,
    });
    const { type, names } = DOORS[site.type];
    for (const door of site.locks.keys()) {
      await create('locks', {
        deviceNo: deviceNoOf(index, door),
        name: names[door],
        type,
        siteId,
        model: 'Simulated',
        remark: REMARK,
      });
    }
  }

  const passwordHash = await identity.passwords.hash(operatorPassword);
  await core.writes.run(async (tx) => {
    const roleId = await identity.accounts.createRole(tx, {
      name: 'Demo operator',
      identifier: 'demo-operator',
      dataScope: 'district',
      marks: ['sites:view', 'districts:view', 'locks:view', 'locks:unlock', 'open-records:view'],
    });
    await identity.accounts.create(tx, {
      username: OPERATOR,
      name: '演示操作员 Demo operator',
      passwordHash,
      roleId,
      districtId: districtIds.get('binjiang'),
    });
  });
}
