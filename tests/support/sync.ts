import { cpSync, rmSync } from 'node:fs';
import { expect } from 'vitest';
import { KeyFirmware } from '../../firmware/key.ts';
import { SimulatedDock, SimulatedPhone } from '../../simulator/carriers.ts';
import { startAccess } from './access.ts';
import { startTestAppliance } from './appliance.ts';
import { faultyLink } from './faulty-link.ts';
import { databaseOf, runSql, temporaryFolder } from './folders.ts';
import { DAY, iso, ManualClock } from './manual-clock.ts';

/** A centre, to which edges can be joined. All share one clock. */
export async function startCentre(overrides = {}) {
  const clock = overrides.clock ?? new ManualClock();
  const centre = await startTestAppliance({ role: 'central', ...overrides, clock });
  let made = 0;
  let keys = 0;

  /** An appliance with a site and a worker, that has not joined yet. Its link can be made to fail. */
  const newEdge = async (siteFields = {}, more = {}) => {
    const name = `Edge ${++made}`;
    const site = { code: `E${made}-SITE`, name: `Site of ${name}`, ...siteFields };
    const box = await startAccess(site, {
      clock,
      database: null,
      numberedAfter: made * 1000,
      ...more,
    });
    const link = await faultyLink(() => centre.appliance.port);
    const status = () => box.admin.read('/sync-link');
    const edge = Object.assign(box, {
      name,
      link,
      status,
      id: '',
      token: '',

      /** Without waiting for the link. */
      async enter(token) {
        await box.admin.post('/sync-link', { url: link.url, token });
      },
      async join() {
        Object.assign(edge, pick(await centre.admin.post('/edges', { name }), 'id', 'token'));
        await edge.enter(edge.token);
        await edge.synced();
        return edge;
      },

      /** Waits until each side has all that the other owes it. */
      async synced() {
        const owed = async () => {
          const { state, backlog, lastError } = await box.admin.post('/sync-link/retry');
          const { online, pendingCount } = await centre.admin.read(`/edges/${edge.id}`);
          const { inStep } = await centre.admin.read(`/edges/${edge.id}/share`);
          return { state, backlog, lastError, online, pendingCount, inStep };
        };
        await expect.poll(owed).toMatchObject({
          ...{ state: 'connected', online: true, pendingCount: 0, inStep: true },
          backlog: { entries: 0, rows: 0, files: 0, changes: 0 },
        });
      },

      /** Takes the link down, and waits until both sides know. */
      async unplug() {
        // A centre notices at once only if it is holding a poll.
        await edge.synced();
        await expect.poll(() => link.sent('/poll').at(-1).hold).toBe(true);
        await edge.synced();
        link.refuse();
        await box.until('/sync-link', { state: 'failing' });
        await centre.until(`/edges/${edge.id}`, { online: false });
      },
      async plugIn() {
        link.restore();
        await edge.synced();
      },

      /** For a link that waits out a silence, or a challenge. */
      async reconnect() {
        const state = async () => {
          clock.advance(500);
          return (await status()).state;
        };
        await expect.poll(state).toBe('connected');
        await edge.synced();
      },
    });
    return edge;
  };

  return Object.assign(centre, {
    clock,
    newEdge,
    dock: {
      async sync(key) {
        const { token } = await centre.admin.post('/api-tokens', {
          name: `Dock ${++keys}`,
          roleId: 'role-dock',
        });
        await new SimulatedDock({
          origin: `http://127.0.0.1:${centre.appliance.port}`,
          token,
        }).sync(key);
      },
    },
    phoneOf: ({ token }) =>
      new SimulatedPhone({ origin: `http://127.0.0.1:${centre.appliance.port}`, token }),
    isOnPostgres: databaseOf.has(centre.folder),

    /** A key of the centre's, whose holder is the centre's too and has the sites of these edges. */
    async keyFor(...edges) {
      const holder = await centre.addUser({ roleId: 'role-visitor' });
      const row = await centre.admin.post('/keys', {
        deviceNo: `CKEY000${++keys}`,
        holderId: holder.id,
      });
      const task = await centre.admin.post('/authorizations', {
        ...{
          name: `Centre’s task ${keys}`,
          userIds: [holder.id],
          endsAt: iso(clock.now() + 30 * DAY),
        },
        siteIds: edges.map(({ site }) => site.id),
      });
      for (const edge of edges) await edge.synced();
      return Object.assign(new KeyFirmware(row.secret, row.deviceNo), {
        id: row.id,
        deviceNo: row.deviceNo,
        person: holder,
        task,
      });
    },
    addEdge: async (siteFields?, more?) => (await newEdge(siteFields, more)).join(),
  });
}

export const pick = (row, ...names) => Object.fromEntries(names.map((name) => [name, row[name]]));

/** A centre with one edge that has joined. */
export async function startPair() {
  const centre = await startCentre();
  return { centre, edge: await centre.addEdge(), clock: centre.clock };
}

/** Returns what puts the copy back. */
export async function backUp(box) {
  const backup = temporaryFolder();
  await box.restart(() => cpSync(box.folder, backup, { recursive: true }));
  return Object.assign(
    () =>
      box.restart(() => {
        rmSync(box.folder, { recursive: true });
        cpSync(backup, box.folder, { recursive: true });
      }),
    { backup },
  );
}

/** Openings of two events each. Resolves when the edge has stored them. */
export async function visits(device, count, after = 0) {
  for (let done = 0; done < count; done += 25) {
    const places = Array.from({ length: 2 * Math.min(25, count - done) }, (_, place) => place);
    await Promise.all(
      places.map((place) =>
        device.event(2 * (after + done) + place + 1, place % 2 ? 'locked' : 'unlocked'),
      ),
    );
  }
}

/** What must be the same at a centre as at its edge, by table, without the columns that are each node's own. */
const COMPARED = {
  journal: 'stream, position, at, type, body, personal, hash',
  open_records: '*',
  refusals: '*',
  commands: '*',
  sites: '*',
  revocations: '*',
  lockdowns: '*',
  work_orders: '*',
  alarms: 'id, revision, status, active, type, "deviceId"',
  locks: 'id, revision, "deviceNo", status, remark',
  operations: 'id, at, action',
};

/** The tables in which the centre does not hold exactly what the edge does. */
export function copiesDiffering(centre, edge) {
  const rowsIn = (folder, table, where = '') =>
    runSql(folder, `select ${COMPARED[table]} from ${table} ${where}`)
      .map(({ nodeId, ...row }) => JSON.stringify(Object.entries(row).sort()))
      .sort();
  return Object.keys(COMPARED).flatMap((table) => {
    const theirs =
      table === 'journal'
        ? `stream in (select id from journal_streams where "edgeId" = '${edge.id}')`
        : `"nodeId" = '${edge.id}'`;
    const [kept, copied] = [
      rowsIn(edge.folder, table),
      rowsIn(centre.folder, table, `where ${theirs}`),
    ];
    const place = kept.findIndex((row, at) => row !== copied[at]);
    return place < 0 && kept.length === copied.length
      ? []
      : { table, counts: [kept.length, copied.length], first: [kept[place], copied[place]] };
  });
}
