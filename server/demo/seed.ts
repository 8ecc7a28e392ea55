import type { Appliance } from '../appliance.ts';
import { type Values, validate } from '../http/validate.ts';
import { APPLIANCE } from '../identity/rights.ts';
import { type Issued, storeNamed } from '../resources/store.ts';
import { changeConfig } from '../system/config-routes.ts';
import { CITY, DISTRICTS, TIME_ZONE } from './districts.ts';
import { DOORS, SITES } from './estate.ts';

const CONTACT = '演示联系人 Demo contact';

export const REMARK = '演示数据 Demo data';
/** Which customer each site has, in turn. The fourth place is the operator's own. */
const CUSTOMER_TURNS = [0, 1, 2, 3, 0, 1, 0, 3, 0, 1, 2, 3];
const FSU_BRANDS = ['huawei', 'zte', 'vertiv'];

export const deviceNoOf = (siteIndex: number, door: number) =>
  `DEMO${String(siteIndex + 1).padStart(3, '0')}${door + 1}`;

export const siteCodeOf = (siteIndex: number) => `DEMO-${String(siteIndex + 1).padStart(3, '0')}`;

export const demoText = (chinese: string, english: string) =>
  `演示数据：${chinese} Demo data: ${english}`;

export const gatewayNoOf = (siteIndex: number) => `DEMOGW${String(siteIndex + 1).padStart(3, '0')}`;

export const demoLocks = () =>
  SITES.flatMap((site, index) =>
    site.locks.map((quirks, door) => ({ deviceNo: deviceNoOf(index, door), quirks, site })),
  );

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

/** Creates the demo's districts, customers, sites, cabinets, gateways and locks. */
export async function seedEstate(appliance: Appliance) {
  const create = creatorFor(appliance);
  const { core } = appliance;
  await core.writes.run((tx) =>
    changeConfig(core, tx, APPLIANCE, { timeZone: TIME_ZONE, ordersExpected: 'priority' }),
  );
  const customerIds = [
    await create('customers', { name: '演示租户甲 Demo tenant A', contactName: CONTACT }),
    await create('customers', { name: '演示租户乙 Demo tenant B', contactName: CONTACT }),
    await create('customers', { name: '演示租户丙 Demo tenant C', contactName: CONTACT }),
  ];
  const parentId = await create('districts', { name: CITY, longitude: 120.155, latitude: 30.274 });
  const districtIds = new Map([['city', parentId]]);
  for (const [key, { name, corners }] of Object.entries(DISTRICTS)) {
    const districtId = await create('districts', { name, parentId });
    districtIds.set(key, districtId);
    const outline = JSON.stringify([[[...corners, corners[0]]]]);
    await core.writes.run(({ db }) =>
      db.insertInto('district_boundaries').values({ districtId, outline }).execute(),
    );
  }
  const modelIds = {
    A1901: await create('lock-models', {
      name: '模拟机房锁 Simulated room lock',
      type: 'A1901',
      bluetooth: true,
    }),
    A1865: await create('lock-models', {
      name: '模拟机柜锁 Simulated cabinet lock',
      type: 'A1865',
      bluetooth: true,
    }),
  };
  const manifestId = await create('manifests', {
    batch: 'DEMO-BATCH-1',
    shippedAt: new Date(core.clock.now()).toISOString(),
    consignee: '演示仓库 Demo store',
    logisticsNo: 'DEMO0000000001',
  });
  for (const deviceNo of ['DEMOSPARE1', 'DEMOSPARE2'])
    await create('locks', { deviceNo, type: 'A1901', modelId: modelIds.A1901, manifestId });

  const sites = [];
  for (const [index, site] of SITES.entries()) {
    const siteId = await create('sites', {
      ...site,
      code: siteCodeOf(index),
      districtId: districtIds.get(site.district),
      timeZone: TIME_ZONE,
      contactName: '演示值班 Demo duty desk',
      customerId: customerIds[CUSTOMER_TURNS[index % CUSTOMER_TURNS.length] ?? 0],
      fsuBrand: site.type === 'server-room' ? FSU_BRANDS[index % FSU_BRANDS.length] : null,
    });
    const { type, names } = DOORS[site.type];
    const cabinet = {
      siteId,
      name: `${index + 1} 号柜 Cabinet ${index + 1}`,
      code: `DEMO-CAB-${index + 1}`,
      manufacturer: '演示厂家 Demo maker',
      contactName: CONTACT,
    };
    const cabinetId = site.type === 'cross-box' ? await create('cabinets', cabinet) : null;
    const gateway = { deviceNo: gatewayNoOf(index), name: '1 号网关 Gateway 1', siteId, cabinetId };
    const gatewayId = site.hasGateway ? await create('gateways', gateway) : null;
    sites.push({ ...site, id: siteId });
    const isNew = site.status === 'installation';
    for (const [door, { passive }] of site.locks.entries()) {
      await create('locks', {
        deviceNo: deviceNoOf(index, door),
        name: names[door],
        type,
        siteId,
        cabinetId,
        gatewayId,
        passive,
        modelId: modelIds[type],
        manifestId: isNew ? manifestId : null,
        installState: isNew ? 'not-installed' : 'in-service',
      });
    }
  }
  return { districtIds, customerIds, sites };
}
