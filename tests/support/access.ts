import { expect, onTestFinished } from 'vitest';
import { KeyFirmware } from '../../firmware/key.ts';
import { openWith, SimulatedDock, SimulatedPhone } from '../../simulator/carriers.ts';
import { LockHost } from '../../simulator/lock-host.ts';
import { SimulatedGateway } from '../../simulator/simulated-gateway.ts';
import { startTestAppliance } from './appliance.ts';
import { DAY, iso, MINUTE } from './manual-clock.ts';

/** Registers the key that plain locks report, and gives it these sites for a year. */
export async function entitlePlainKey({ addAccount, admin, clock }, siteIds) {
  const { id: holderId } = await addAccount({ roleId: 'role-visitor' });
  await admin.post('/keys', { deviceNo: 'K0000001', holderId });
  const endsAt = iso(clock.now() + 365 * DAY);
  await admin.post('/authorizations', { name: 'Plain', userIds: [holderId], siteIds, endsAt });
}

/** An appliance with a site, a worker who has a key and a phone, and a dock. */
export async function startAccess(siteFields = {}, overrides = {}) {
  const box = await startTestAppliance(overrides);
  const { admin, clock } = box;
  const site = await admin.addSite(siteFields);
  const lineOf = ({ token }) => ({ origin: `http://127.0.0.1:${box.appliance.port}`, token });
  const dockLine = lineOf(await admin.post('/api-tokens', { name: 'Dock', roleId: 'role-dock' }));
  let made = overrides.numberedAfter ?? 0;

  const addKey = async (holderId) => {
    const row = await admin.post('/keys', {
      deviceNo: `KEY${String(++made).padStart(5, '0')}`,
      holderId,
    });
    return Object.assign(new KeyFirmware(row.secret, row.deviceNo), { id: row.id });
  };
  const addWorker = async (fields = {}) => {
    const user = await box.addUser({ roleId: 'role-visitor', ...fields });
    return { ...user, key: await addKey(user.id), phone: new SimulatedPhone(lineOf(user)) };
  };
  const worker = await addWorker();
  const addLock = (fields = {}) =>
    admin.addLock({
      siteId: site.id,
      installState: 'in-service',
      ...(overrides.numberedAfter && { deviceNo: `LOCK${++made}` }),
      ...fields,
    });
  /** A lock with no connection of its own. */
  const host = ({ id, deviceNo, type, secret }, more = {}) => {
    const { trustedKey } = box.appliance;
    const lock = new LockHost({ deviceNo, type, secret, trustedKey, ...more }, clock);
    onTestFinished(() => lock.stop());
    return Object.assign(lock, { id, deviceNo });
  };

  return Object.assign(box, {
    site,
    worker,
    dock: new SimulatedDock(dockLine),
    dockApi: admin.withToken(dockLine.token),
    addKey,
    addWorker,
    addLock,
    host,

    /** By default the worker gets the site for 30 days, by every method. */
    grant: (fields = {}) =>
      admin.post('/authorizations', {
        name: `Task ${++made}`,
        userIds: [worker.id],
        siteIds: fields.lockIds ? [] : [site.id],
        endsAt: iso(clock.now() + 30 * DAY),
        ...fields,
      }),

    /** Our firmware, connected, with the time. */
    async onlineLock(fields = {}, more = {}) {
      const row = await addLock(fields);
      const lock = Object.assign(box.simulate(row, more), { id: row.id, deviceNo: row.deviceNo });
      await lock.connect();
      await lock.until(({ time }) => time.trusted);
      return lock;
    },

    /** A passive lock to which the worker's phone has given the time. */
    async passiveLock(fields = {}) {
      const lock = host(await addLock({ passive: true, ...fields }));
      await worker.phone.service(lock);
      expect(lock.firmware.time.trusted).toBe(true);
      return lock;
    },

    async addGateway() {
      const row = await admin.post('/gateways', {
        deviceNo: `GATE${String(++made).padStart(4, '0')}`,
        siteId: site.id,
      });
      const { mqttPort: port, trustedKey } = box.appliance;
      const gateway = new SimulatedGateway({ ...row, host: '127.0.0.1', port, trustedKey }, clock);
      onTestFinished(() => gateway.stop());
      return Object.assign(gateway, { id: row.id, deviceNo: row.deviceNo, secret: row.secret });
    },

    /** Tries a key or a phone's app at a lock, and lets the lock finish. Returns what the lock said. */
    tryAt(lock, bearer) {
      const { allowed, reason } = openWith(bearer, lock);
      clock.advance(allowed ? MINUTE / 2 : 0);
      return allowed ? 'opened' : reason;
    },

    /** Cuts a lock's link, and waits until the appliance knows. */
    async cut(lock) {
      lock.disconnect();
      await box.until(`/locks/${lock.id}`, { online: false });
    },
  });
}
