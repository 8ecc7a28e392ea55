import type { Appliance } from '../appliance.ts';
import { type Values, validate } from '../http/validate.ts';
import { APPLIANCE } from '../identity/rights.ts';
import { type Issued, storeNamed } from '../resources/store.ts';
import { CITY, DISTRICTS, DOORS, SITES } from './estate.ts';

const REMARK = '演示数据 Demo data';
const FSU_BRANDS = ['huawei', 'zte', 'vertiv'];

export const deviceNoOf = (siteIndex: number, door: number) =>
  `DEMO${String(siteIndex + 1).padStart(3, '0')}${door + 1}`;

/** Creates rows through the rules that people are held to. */
export function creatorFor({ core, stores, writer }: Appliance) {
  return async (resource: string, given: Values, issued?: Issued) => {
    const store = storeNamed(stores, resource);
    const values = validate(store.resource.fields, { remark: REMARK, ...given });
    const row = issued
      ? await core.writes.run((tx) => writer.createIn(tx, store, APPLIANCE, values, issued))
      : await writer.create(store, APPLIANCE, values);
    return row.id;
  };
}

export type Estate = Awaited<ReturnType<typeof seedEstate>>;

/** Creates the demo's districts, customers, sites and locks. */
export async function seedEstate(appliance: Appliance) {
  const create = creatorFor(appliance);
  const customerIds = [
    await create('customers', { name: '演示租户甲 Demo tenant A' }),
    await create('customers', { name: '演示租户乙 Demo tenant B' }),
  ];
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
      customerId: customerIds[index % 4],
      fsuBrand: site.type === 'server-room' ? FSU_BRANDS[index % FSU_BRANDS.length] : null,
    });
    const { type, names } = DOORS[site.type];
    for (const door of site.locks.keys()) {
      await create('locks', {
        deviceNo: deviceNoOf(index, door),
        name: names[door],
        type,
        siteId,
        model: 'Simulated',
      });
    }
  }
  return { districtIds, customerIds };
}
