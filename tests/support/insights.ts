import { expect } from 'vitest';
import { entitlePlainKey } from './access.ts';
import { ADMIN_PASSWORD, USER_PASSWORD } from './api.ts';
import { startTestAppliance } from './appliance.ts';
import { HOUR, iso } from './manual-clock.ts';

/** An appliance whose clock shows `start`, with people who stay signed in for a month and plain locks that live through it. */
export async function startInsights(start, timeZone) {
  const box = await startTestAppliance();
  const { clock, anonymous } = box;
  clock.jump(Date.parse(start) - clock.now());
  const admin = await anonymous.signIn('admin', ADMIN_PASSWORD, { remember: true });
  await admin.post('/sys-config/modify', { timeZone });
  const addUser = async (fields) => {
    const { id, username } = await box.addAccount(fields);
    return {
      ...(await anonymous.signIn(username, USER_PASSWORD, { remember: true })),
      id,
      username,
    };
  };

  const addDoor = async (siteId, fields = {}) => {
    const row = await admin.addLock({ siteId, installState: 'in-service', ...fields });
    const door = {
      ...row,
      seq: 0,
      device: undefined,
      async connect() {
        door.device = await box.plainLock(row);
        await door.status();
      },
      async cut() {
        await door.device.client.endAsync(true);
        door.device = undefined;
        await expect
          .poll(async () => (await admin.read(`/locks/${row.id}`)).online, { interval: 2 })
          .toBe(false);
      },
      status: (more = {}) => door.device.status(more),
      event: (type, more = {}) => door.device.event(++door.seq, type, { ts: clock.now(), ...more }),
      async open({ ts = clock.now(), ...more } = {}) {
        await door.event('unlocked', { ts, ...more });
        await door.event('locked', { ts });
      },
    };
    await door.connect();
    return door;
  };

  return Object.assign(box, {
    admin,
    addUser,
    addDoor,
    entitle: (sites) =>
      entitlePlainKey(
        { ...box, admin },
        sites.map(({ id }) => id),
      ),
    /** Sets the wall clock on, which leaves every connection alive. */
    goTo: (time) => clock.jump((typeof time === 'string' ? Date.parse(time) : time) - clock.now()),
    catchUp: () => box.appliance.insights.catchUp(),
    async dispatch(siteId, lead, { hours = 4, ...more } = {}) {
      const plan = { leadId: lead.id, endsAt: iso(clock.now() + hours * HOUR), ...more };
      const { id } = await admin.post('/work-orders', { siteId, ...plan });
      return admin.post(`/work-orders/${id}/approve`, plan);
    },
  });
}

/** The same numbers on every run. */
export function seededChance(seed) {
  let state = seed;
  const next = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  return { next, pick: (items) => items[Math.floor(next() * items.length)] };
}
