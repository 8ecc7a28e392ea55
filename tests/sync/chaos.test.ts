import { expect, test } from 'vitest';
import { Chance } from '../../server/demo/chance.ts';
import { ADMIN_PASSWORD, apiAt, SITE } from '../support/api.ts';
import { startCentreProcess, startCentreProcesses } from '../support/centres.ts';
import { sitewarden, startCommand } from '../support/cli.ts';
import { THOROUGH } from '../support/depth.ts';
import { faultyLink } from '../support/faulty-link.ts';
import { databaseOf, journalOf, runSql, temporaryFolder } from '../support/folders.ts';
import { connectPlainLock } from '../support/plain-lock.ts';
import { copiesDiffering } from '../support/sync.ts';

/** The seed fixes the deeds, the kills and the order of the link's faults. Timing is the machine's. */
const SEED = Number(process.env.CHAOS_SEED ?? 20_300_603);
const ROUNDS = Number(process.env.CHAOS_ROUNDS ?? (THOROUGH ? 24 : 8));
const FAULTS = ['cut', 'stall', 'repeat', 'later', 'lose'];
const PATIENT = { timeout: 90_000, interval: 100 };

/** The built command as an edge with one lock, behind a link that mistreats one call in four. */
async function startEdge(centre, number, tally) {
  const chance = new Chance(SEED + number);
  const { id, token } = await centre.admin.post('/edges', { name: `Edge ${number}` });
  const link = await faultyLink(() => chance.pick(centre.ports()));
  const folder = temporaryFolder();
  const start = () =>
    startCommand(
      ['serve', '--data', folder, '--port', '0', '--mqtt-port', '0', '--central', link.url],
      {
        SITEWARDEN_ADMIN_PASSWORD: ADMIN_PASSWORD,
        SITEWARDEN_CENTRAL_TOKEN: token,
      },
    );
  let run = await start();
  const admin = await apiAt(() => run.port).signIn();
  const site = await admin.addSite({ code: `SITE-OF-${number}` });
  const lock = await admin.addLock({ siteId: site.id, deviceNo: `CHAOS00${number}` });
  let device = await connectPlainLock(run.mqttPort, lock);
  const edge = {
    ...{ id, folder, link, admin, site },
    events: 0,
    misbehave() {
      link.decide = () => {
        const fate = chance.happens(0.25) ? chance.pick(FAULTS) : 'pass';
        tally[fate] = (tally[fate] ?? 0) + 1;
        return fate;
      };
    },
    /** With `isKilled` the edge dies in the middle, and the lock sends them all again, as a real one would. */
    async report(visits, isKilled) {
      const seqs = Array.from({ length: 2 * visits }, () => ++edge.events);
      const ts = Date.now();
      const send = () =>
        seqs.map((seq) => device.event(seq, seq % 2 ? 'unlocked' : 'locked', { ts }));
      if (isKilled) {
        await Promise.any(send());
        await run.stop('SIGKILL');
        run = await start();
        device = await connectPlainLock(run.mqttPort, lock);
      }
      await Promise.all(send());
    },
  };
  return edge;
}

async function endure(processes, folder, { killsForGood }) {
  const chance = new Chance(SEED);
  const living = [...processes];
  const admin = await apiAt(() => chance.pick(living).port).signIn();
  const centre = { admin, folder, ports: () => living.map(({ port }) => port) };
  const tally = {};
  const edges = await Promise.all([1, 2, 3].map((number) => startEdge(centre, number, tally)));
  await expect.poll(async () => (await admin.read('/locks')).total, PATIENT).toBe(3);
  const person = await admin.post('/accounts', {
    username: 'fitter',
    name: 'Fitter',
    roleId: 'role-visitor',
  });
  const siteIds = edges.map(({ site }) => site.id);
  await admin.post('/authorizations', {
    name: 'All',
    userIds: [person.id],
    siteIds,
    endsAt: '2099-01-01T00:00:00Z',
  });
  for (const edge of edges) edge.misbehave();

  const script = new Chance(SEED + 100);
  const [asked, keys] = [[], []];
  for (let round = 1; round <= ROUNDS; round++) {
    const victim = round % 4 === 0 ? edges[(round / 4) % 3] : undefined;
    const target = script.pick(edges);
    const cabinet = { name: `Round ${round}`, code: `ROUND-${round}`, siteId: target.site.id };
    const outcome = admin.send('POST', '/cabinets', cabinet).then(
      ({ status }) => status,
      () => 'unknown',
    );
    asked.push(outcome.then((status) => ({ status, target, code: cabinet.code })));
    const key = await admin.post('/keys', { deviceNo: `CHAOSKEY${round}`, holderId: person.id });
    if (script.happens(0.5)) await admin.post(`/keys/${key.id}/report-lost`);
    keys.push(key.id);

    const work = edges.map(async (edge) => {
      await edge.report(script.count(20, 0.9) + 1, edge === victim);
      await edge.admin.post('/sites', { ...SITE, code: `${edge.site.code}-${round}` });
      await edge.admin.patch(`/sites/${edge.site.id}`, { remark: `Round ${round}` });
      await edge.admin.post('/sync-link/retry');
    });
    // Which ends what has been stalled.
    if (script.happens(0.5)) script.pick(edges).link.cut();
    await Promise.any(work);
    if (killsForGood && round === ROUNDS / 2) {
      const [doomed] = living.splice(
        Math.max(
          0,
          living.findIndex((one) => one.runsJobs()),
        ),
        1,
      );
      await doomed.stop('SIGKILL');
    } else if (round % 7 === 0) await script.pick(living).restart('SIGKILL');
    await Promise.all(work);
  }

  const outcomes = await Promise.all(asked);
  const owed = async (edge) => {
    const { state, backlog } = await edge.admin.post('/sync-link/retry');
    const { pendingCount } = await admin.read(`/edges/${edge.id}`);
    const { inStep } = await admin.read(`/edges/${edge.id}/share`);
    return [state, inStep, pendingCount + backlog.entries + backlog.rows];
  };
  for (const { link } of edges) {
    link.restore();
    link.cut();
  }
  await expect
    .poll(() => Promise.all(edges.map(owed)), PATIENT)
    .toEqual(Array(3).fill(['connected', true, 0]));
  await expect
    .poll(() => edges.flatMap((edge) => copiesDiffering(centre, edge)), PATIENT)
    .toEqual([]);

  expect(Object.keys(tally).sort()).toEqual([...FAULTS, 'pass'].sort());
  const events = edges.reduce((sum, edge) => sum + edge.events, 0);
  expect(journalOf(folder, 'lock.event')).toHaveLength(events);
  expect((await admin.read('/open-records')).total).toBe(events / 2);
  expect((await admin.read('/sites')).total).toBe(3 * (ROUNDS + 1));
  const statuses = (box) => runSql(box.folder, 'select id, status from keys order by id');
  expect(statuses(centre)).toHaveLength(keys.length);
  for (const edge of edges) expect(statuses(edge)).toEqual(statuses(centre));
  for (const { status, target, code } of outcomes) {
    const { total } = await target.admin.read(`/cabinets?code=${code}`);
    expect(status === 'unknown' ? [0, 1] : [1], `${code}, answered ${status}`).toContain(total);
  }
  // A second try of a cabinet would have been refused for its code.
  for (const list of ['set-aside-rows', 'alarms?deviceKind=edge', 'edge-requests?status=refused'])
    expect(await admin.list(`/${list}`), list).toEqual([]);
  const database = databaseOf.has(folder) ? ['--database', databaseOf.get(folder)] : [];
  expect((await sitewarden(['verify', '--data', folder, ...database]).finished).stdout).toMatch(
    /^OK/,
  );
}

test('three edges and a centre, behind a faulty link and killed in turn, end with the same records and none doubled', async () => {
  const folder = temporaryFolder();
  await endure([await startCentreProcess(folder)], folder, { killsForGood: false });
}, 400_000);

if (THOROUGH)
  test('so do they with two centre processes on PostgreSQL, one of which is killed for good', async () => {
    const { processes, folder, database } = await startCentreProcesses(2);
    databaseOf.set(folder, database);
    await endure(processes, folder, { killsForGood: true });
  }, 400_000);
