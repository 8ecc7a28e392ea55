import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pino from 'pino';
import { expect, onTestFinished } from 'vitest';
import { startAppliance } from '../../server/appliance.ts';
import { MARKS, unmetNeed } from '../../server/contract/marks.ts';
import { accounts } from '../../server/contract/resources/accounts.ts';
import { openDatabase } from '../../server/db/database.ts';
import { validate } from '../../server/http/validate.ts';
import { newPerson } from '../../server/identity/accounts/account-store.ts';
import { APPLIANCE } from '../../server/identity/rights.ts';
import { storeNamed } from '../../server/resources/store.ts';
import { SimulatedLock } from '../../simulator/simulated-lock.ts';
import { ADMIN_PASSWORD, apiAt, USER_PASSWORD, VERIFY_CODE } from './api.ts';
import { databaseOf, temporaryFolder } from './folders.ts';
import { ManualClock } from './manual-clock.ts';
import { connectPlainLock } from './plain-lock.ts';
import { ownPort } from './ports.ts';
import { isOnPostgres, newPostgresDatabase } from './postgres.ts';
import { quickestPlace } from './quickest-place.ts';

let emptyTables: Buffer | undefined;

/** A folder whose database has its tables and no rows. Making them anew is a third of a start. */
async function migratedFolder() {
  const folder = temporaryFolder(quickestPlace());
  const file = join(folder, 'sitewarden.db');
  if (emptyTables) writeFileSync(file, emptyTables, { mode: 0o600 });
  else {
    await (await openDatabase(file)).close();
    emptyTables = readFileSync(file);
  }
  return folder;
}

/** A real appliance on loopback, with a temporary folder and a clock that the test moves. */
export async function startTestAppliance(overrides = {}) {
  // Appliances that join one centre number their things from different starts.
  const { clock = new ManualClock(), numberedAfter = 0 } = overrides;
  // Null asks for SQLite wherever the other tests run.
  const { database = isOnPostgres() ? await newPostgresDatabase() : undefined } = overrides;
  const folder = database ? temporaryFolder(quickestPlace()) : await migratedFolder();
  if (database) databaseOf.set(folder, database);
  const logs = [];
  const log = pino({ level: 'debug' }, { write: (line) => logs.push(JSON.parse(line)) });
  const options = {
    data: folder,
    host: '127.0.0.1',
    adminPassword: ADMIN_PASSWORD,
    consoleFolder: 'dist/web',
    program: 'dist/cli.js',
    clock,
    log,
    passwordCost: 64,
    verificationText: () => VERIFY_CODE,
    ...overrides,
    database: database ?? undefined,
  };
  let appliance = await startAppliance({
    port: await ownPort(),
    mqttPort: await ownPort(),
    ...options,
  });
  onTestFinished(() => appliance.stop());

  const anonymous = apiAt(() => appliance.port);
  const admin = await anonymous.signIn('admin', appliance.firstPassword);
  let made = numberedAfter;
  let menus = [];

  /** A role with the menus that carry these marks; by default, with all that it can have. */
  const addRole = async ({
    marks = undefined,
    dataScope = 'all',
    manages = true,
    ...more
  } = {}) => {
    const standing = { manages, wholeEstate: dataScope === 'all', administrator: false };
    const held = marks ?? MARKS.filter((mark) => !unmetNeed(mark, standing));
    if (menus.length === 0) menus = await admin.list('/menus?pageSize=500');
    const menuIds = menus.filter(({ mark }) => held.includes(mark)).map(({ id }) => id);
    const name = `role${++made}`;
    return admin.post('/roles', { name, identifier: name, dataScope, manages, menuIds, ...more });
  };

  /** An account whose password is USER_PASSWORD and need not be changed. */
  const addAccount = async ({
    marks = undefined,
    dataScope = undefined,
    manages = undefined,
    ...fields
  } = {}) => {
    const roleId = fields.roleId ?? (await addRole({ marks, dataScope, manages })).id;
    const username = `user${++made}`;
    const values = validate(accounts.fields, { username, name: username, ...fields, roleId });
    const issued = newPerson(await appliance.identity.passwords.hash(USER_PASSWORD), false);
    const { core, writer, stores } = appliance;
    return core.writes.run((tx) =>
      writer.createIn(tx, storeNamed(stores, 'accounts'), APPLIANCE, values, issued),
    );
  };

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
      const { port, mqttPort, trapPort, fsuPort } = appliance;
      const others = trapPort ? { trapPort, fsuPort } : {};
      await appliance.stop();
      await whileDown();
      appliance = await startAppliance({ ...options, ...others, port, mqttPort });
    },

    /** Resolves once everything that the appliance has received is stored. */
    settled: () => appliance.core.writes.settled(),

    addRole,
    addAccount,

    /** The same, signed in. */
    async addUser(fields = {}) {
      const { id, username, roleId } = await addAccount(fields);
      return { ...(await anonymous.signIn(username, USER_PASSWORD)), id, username, roleId };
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
