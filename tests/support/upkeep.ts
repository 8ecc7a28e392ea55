import { join } from 'node:path';
import { expect } from 'vitest';
import { startAccess } from './access.ts';
import { MINUTE } from './manual-clock.ts';

/** An appliance that looks after itself, as `serve` does. It is always on SQLite. */
export async function startUnattended(overrides = {}) {
  return withUpkeep(await startAccess({}, { database: null, unattended: true, ...overrides }));
}

export function withUpkeep(box) {
  const { admin, clock } = box;
  const idle = () =>
    expect
      .poll(() => admin.read('/backups'), { timeout: 60_000 })
      .toMatchObject({ running: false });
  /** The current alarms about the appliance itself. */
  const alarms = async () =>
    (await admin.list('/alarms?deviceKind=appliance&active=true')).map(({ type }) => type).sort();
  return Object.assign(box, {
    alarms,
    idle,
    pathOf: ({ id }) => join(box.folder, 'backups', id),
    check: async (name) =>
      (await admin.read('/system-health')).checks.find((check) => check.name === name),

    /** Returns the newest. */
    async backUp() {
      clock.skip(1000);
      await admin.post('/backups');
      await idle();
      return (await admin.read('/backups')).items[0];
    },

    /** Lets the watch make rounds until `read` gives this. */
    rounds: (read) =>
      expect.poll(
        async () => {
          clock.advance(MINUTE);
          return read();
        },
        { interval: 100, timeout: 60_000 },
      ),

    /** Lets a long time pass, and signs the administrator in again. */
    async later(spanMs) {
      clock.skip(spanMs);
      await box.signInAgain();
    },
    async signInAgain() {
      admin.token = (await box.anonymous.signIn()).token;
    },
  });
}
