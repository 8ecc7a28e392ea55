import { newPerson } from '../../identity/accounts/account-store.ts';
import { DAY_MS } from '../../identity/sessions.ts';
import { isoTime } from '../../system/iso-time.ts';
import { creatorFor, demoText, REMARK } from '../seed.ts';
import { type Node, until } from './nodes.ts';

/** The accounts that are made at the centre, by user name. */
export const STAFF = {
  dispatcher: {
    about: 'an operator over every edge',
    account: { name: '演示中心值班员 Demo dispatcher', roleId: 'role-operator' },
  },
  engineer: {
    about: 'holds the key DEMOCKEY1, for a site of each edge',
    account: { name: '演示中心工程师 Demo engineer', roleId: 'role-maintenance' },
  },
};

/** People, a key and a task of the centre's own, and a request that waits for the silent edge. */
export async function seedHeadOffice(
  { appliance, admin }: Node,
  edgeIds: { silent: string; others: string[] },
  passwordHash: string,
) {
  const { reads, clock } = appliance.core;
  const firstSiteOf = async (edgeId: string) => {
    const sites = reads.selectFrom('sites').select('id').where('nodeId', '=', edgeId);
    return (await until('an edge’s sites', () => sites.orderBy('code').executeTakeFirst())).id;
  };
  const cutOff = await firstSiteOf(edgeIds.silent);
  const siteIds = [cutOff, ...(await Promise.all(edgeIds.others.map(firstSiteOf)))];

  const create = creatorFor(appliance);
  const add = (username: keyof typeof STAFF, more = {}) =>
    create(
      'accounts',
      { username, ...STAFF[username].account, ...more },
      newPerson(passwordHash, false),
    );
  const districtId = await create('districts', { name: '桐庐县 Tonglu' });
  await add('dispatcher');
  const holderId = await add('engineer', { districtId });
  await admin.call('POST', '/keys', { deviceNo: 'DEMOCKEY1', holderId, remark: REMARK });
  await admin.call('POST', '/authorizations', {
    ...{ name: '干线巡检 Backbone inspection', userIds: [holderId], siteIds },
    ...{ endsAt: isoTime(clock.now() + 30 * DAY_MS), remark: REMARK },
  });
  await admin.call('PATCH', `/sites/${cutOff}`, {
    remark: demoText('在中心平台修改', 'changed at the centre'),
  });
  await create('sites', {
    ...{ code: 'DEMO-NEW', name: '桐庐机房 Tonglu', type: 'server-room' },
    ...{ longitude: 119.691, latitude: 29.794, districtId },
  });
}
