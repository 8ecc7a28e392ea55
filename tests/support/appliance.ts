import pino from 'pino';
import { expect, onTestFinished } from 'vitest';
import { startAppliance } from '../../server/appliance.ts';
import { SimulatedLock } from '../../simulator/simulated-lock.ts';
import { ADMIN_PASSWORD, apiAt } from './api.ts';
import { temporaryFolder } from './folders.ts';
import { ManualClock } from './manual-clock.ts';
import { connectPlainLock } from './plain-lock.ts';

/** A real appliance on loopback, with a temporary folder and a clock that the test moves. */
export async function startTestAppliance(overrides = {}) {
  const clock = new ManualClock();
  const folder = temporaryFolder();
  const logs = [];
  const log = pino({ level: 'debug' }, { write: (line) => logs.push(JSON.parse(line)) });
  const options = {
    data: folder,
    host: '127.0.0.1',
    adminPassword: ADMIN_PASSWORD,
    consoleFolder: 'dist/web',
    clock,
    log,
    ...overrides,
  };
  let appliance = await startAppliance({ port: 0, mqttPort: 0, ...options });
  onTestFinished(() => appliance.stop());

  const anonymous = apiAt(() => appliance.port);
  const admin = await anonymous.signIn('admin', appliance.firstPassword);
  let users = 0;
  return {
    clock,
    folder,
    logs,
    anonymous,
    admin,
    get appliance() {
      return appliance;
    },

    /** Stops it, runs `whileDown`, and starts it on the same folder and ports. */
    async restart(whileDown = () => {}) {
      const { port, mqttPort } = appliance;
      await appliance.stop();
      await whileDown();
      appliance = await startAppliance({ ...options, port, mqttPort });
    },

    /** Resolves once everything that the appliance has received is stored. */
    settled: () => appliance.core.writes.settled(),

    /** An account in a role of its own, signed in. */
    async addUser({ marks = ['*'], dataScope = 'all', ...account } = {}) {
      const { accounts, passwords } = appliance.identity;
      const username = `user${++users}`;
      const passwordHash = await passwords.hash('user-password');
      const id = await appliance.core.writes.run(async (tx) => {
        const roleId = await accounts.createRole(tx, {
          name: username,
          identifier: username,
          dataScope,
          marks,
        });
        return accounts.create(tx, { username, name: username, passwordHash, roleId, ...account });
      });
      return { ...(await anonymous.signIn(username, 'user-password')), id, username };
    },

    plainLock: (lock, more?) =>
      connectPlainLock(appliance.mqttPort, lock, { now: clock.now, ...more }),

    /** Our firmware as `lock`, not yet connected. */
    simulate({ deviceNo, type, secret }, { clock: lockClock = clock, ...more } = {}) {
      const { mqttPort: port, trustedKey } = appliance;
      const simulated = new SimulatedLock(
        { deviceNo, type, secret, host: '127.0.0.1', port, trustedKey, ...more },
        lockClock,
      );
      onTestFinished(() => simulated.stop());
      return simulated;
    },

    /** Waits until the row at `path` looks like this. */
    until: (path, shape) => expect.poll(() => admin.read(path)).toMatchObject(shape),
  };
}

/** Waits until the command has reached the lock and its bolt has begun to move, then lets it finish. */
export async function letBoltMove(lock, clock) {
  await expect.poll(() => lock.firmware.bolt.nextDeadline).toBeLessThan(Infinity);
  clock.advance(1000);
}

export const backlogSent = (lock) => expect.poll(() => lock.firmware.log.backlog).toBe(0);
