import { sql } from 'kysely';
import type { InstallState, Progress } from '../contract/resources/lock-life.ts';
import { type Labels, MAX_LABELS } from '../contract/resources/locks.ts';
import { labelPath } from '../contract/screens.ts';
import { text } from '../contract/text.ts';
import { flagOf } from '../db/expressions.ts';
import { isNotRetired } from '../devices/lock-conditions.ts';
import { reissueSecrets } from '../devices/secrets.ts';
import { type Route, route } from '../http/route.ts';
import { bulkRoute } from '../resources/bulk-routes.ts';
import { visibleRows } from '../resources/scoped-rows.ts';
import type { Parts } from './parts.ts';

const MAX_SECRETS = 5000;

/** What a rollout needs of many locks together: labels, secrets, and how far it has come. */
export function fleetRoutes({ core, locks, links, downloads }: Parts): Route[] {
  return [
    bulkRoute(core, locks, {
      name: 'labels',
      summary: 'What goes on each lock’s label, with the address for its QR code',
      marks: ['locks:view'],
      action: 'read',
      limit: MAX_LABELS,
      names: ['deviceNo', 'name', 'siteId'],
      handle(rows, { origin }): Labels {
        const address = core.config.current.publicAddress ?? origin;
        const items = rows.map((lock) => ({
          deviceNo: String(lock.deviceNo),
          name: lock.name as string | null,
          siteName: lock.siteName as string | null,
          url: address + labelPath(String(lock.deviceNo)),
        }));
        // A site's labels together, as they are handed out.
        const { compare } = new Intl.Collator('zh-CN', { numeric: true });
        items.sort(
          (a, b) => compare(a.siteName ?? '', b.siteName ?? '') || compare(a.deviceNo, b.deviceNo),
        );
        return { address, items };
      },
    }),
    bulkRoute(core, locks, {
      name: 'secrets',
      summary:
        'Issue new secrets, to be fetched once from the path in download. The old ones stop working at once',
      marks: ['locks:secret'],
      action: 'secret-issued',
      limit: MAX_SECRETS,
      names: [],
      async handle(rows, { caller }) {
        const issued = await reissueSecrets(
          core,
          links,
          caller,
          rows.map(({ id }) => id),
        );
        const download = await downloads.offer(caller.accountId, {
          name: locks.resource.noun,
          headings: [text('Device number', '设备编号'), text('Secret', '密钥')],
          rows: issued.map(({ deviceNo, secret }) => [deviceNo, secret]),
        });
        return { updated: issued.length, download };
      },
    }),
    route({
      method: 'GET',
      path: '/locks/progress',
      summary: 'How many locks are in each installation state, by district',
      access: ['locks:view'],
      async handle({ caller }): Promise<{ items: Progress[] }> {
        const keys = {
          districtId: sql.ref<string | null>('sites.districtId'),
          districtName: sql.ref<string | null>('districts.name'),
          inStore: flagOf(sql`locks."siteId" is null`),
          state: sql.ref<InstallState>('locks.installState'),
        };
        const groups = await core.slowReads.all(
          visibleRows(core.reads, locks, caller.scope)
            .select([
              keys.districtId.as('districtId'),
              keys.districtName.as('districtName'),
              keys.inStore.as('inStore'),
              keys.state.as('state'),
              sql<number>`count(*)`.as('count'),
            ])
            .where(isNotRetired('locks'))
            .groupBy(Object.values(keys))
            .orderBy(keys.inStore)
            .orderBy(keys.districtName),
        );
        const items = new Map<string, Progress>();
        for (const { districtId, districtName, inStore, state, count } of groups) {
          const key = `${districtId} ${inStore}`;
          const item = items.get(key) ?? {
            districtId,
            districtName,
            inStore: inStore === 1,
            counts: {},
          };
          item.counts[state] = count;
          items.set(key, item);
        }
        return { items: [...items.values()] };
      },
    }),
  ];
}
