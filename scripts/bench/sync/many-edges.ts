import { setTimeout as pause } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { databaseFile } from '../../../server/system/data-folder.ts';
import { ApplianceProcess } from '../appliance-process.ts';
import { LoadLock } from '../load-lock.ts';
import { percentile, report } from '../report.ts';
import { LoadEdge, type Samples } from './load-edge.ts';

const EDGES = 200;
const LOCKS_EACH = 60;
const PEOPLE = 500;
const VISIT_EVERY_MS = 5000;
const MEASURED_MS = 60_000;

async function takeSamples(data: string): Promise<Samples> {
  const edge = await ApplianceProcess.start(data);
  await edge.signIn();
  const [lock] = await LoadLock.register(edge, 1);
  await lock?.run(4, () => false, []);
  await edge.stop('SIGKILL');
  const db = new Sqlite(databaseFile(data), { readonly: true });
  const first = (table: string) => {
    const { nodeId, ...row } = db
      .prepare(`select * from ${table}`)
      .get() as Samples['rows']['sites'];
    return [table, row];
  };
  const rows = Object.fromEntries(['sites', 'locks', 'lock_states', 'open_records'].map(first));
  const visit = db.prepare("select body from journal where type = 'lock.event'").pluck().all();
  db.close();
  return { rows, visit: visit as string[] };
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** One centre with 200 edges that all report, while a person uses the console and revokes a key. */
export async function benchManyEdges(data: string) {
  const samples = await takeSamples(`${data}-sample`);
  const centre = await ApplianceProcess.start(data, ['--role', 'central']);
  await centre.signIn();
  const total = async (list: string) => (await centre.call<{ total: number }>(list)).total;
  await centre.importRows('accounts', PEOPLE, (n) => ({
    ...{ username: `person${n}`, name: `Person ${n}`, roleId: 'role-operator' },
  }));
  const { id: keyId } = await centre.call<{ id: string }>('/keys', { deviceNo: 'MASTER01' });
  const edges: LoadEdge[] = [];
  while (edges.length < EDGES) {
    const { token } = await centre.call<{ token: string }>('/edges', {
      name: `Edge ${edges.length}`,
    });
    edges.push(new LoadEdge(centre.port, token, samples));
  }

  let isOver = false;
  const joiningMs = await timed(async () => {
    await Promise.all(edges.map((edge, number) => edge.join(number, LOCKS_EACH)));
    for (const edge of edges) edge.poll().catch((error) => isOver || Promise.reject(error));
    const { items } = await centre.call<{ items: { id: string }[] }>('/edges?pageSize=500');
    for (const { id } of items)
      while (!(await centre.call<{ inStep: boolean }>(`/edges/${id}/share`)).inStep)
        await pause(100);
  });
  const name = `${EDGES} edges of ${LOCKS_EACH} locks join at once, and have their shares`;
  report({ name, value: joiningMs / 1000, unit: 's' });

  const [pushesMs, listsMs]: [number[], number[]] = [[], []];
  const [endsAt, usedMs] = [performance.now() + MEASURED_MS, centre.processorMs()];
  const repeat = async (everyMs: number, waitsMs: number[], work: () => Promise<unknown>) => {
    for (await pause(Math.random() * everyMs); performance.now() < endsAt; await pause(everyMs))
      waitsMs.push(await timed(work));
  };
  await Promise.all([
    ...edges.map((edge) => repeat(VISIT_EVERY_MS, pushesMs, () => edge.visit())),
    ...['/edges', '/locks', '/open-records'].map((list) =>
      repeat(1000, listsMs, () => total(list)),
    ),
  ]);
  const share = (100 * (centre.processorMs() - usedMs)) / MEASURED_MS;
  const quick = { unit: 'ms', target: { under: 250 } };
  report({ name: '  each reports a visit every 5 s: share of a core', value: share, unit: '%' });
  report({ name: '  a push is confirmed, p99', value: percentile(pushesMs, 0.99), ...quick });
  report({ name: '  a list is read meanwhile, p99', value: percentile(listsMs, 0.99), ...quick });

  const revokingMs = await timed(async () => {
    await centre.call(`/keys/${keyId}/report-lost`, {});
    while ((await total('/edge-requests?status=done')) < EDGES) await pause(50);
  });
  report({
    name: '  all have confirmed a lost key',
    value: revokingMs / 1000,
    unit: 's',
    target: { under: 5 },
  });
  report({ name: '  the centre’s memory', value: centre.residentMegabytes(), unit: 'MB' });

  const found = [
    await total('/edges?state=connected'),
    await total('/open-records'),
    await total('/set-aside-rows'),
  ];
  const wanted = [EDGES, edges.reduce((sum, edge) => sum + edge.records, 0), 0];
  isOver = true;
  for (const edge of edges) edge.close();
  await centre.stop();
  if (String(found) !== String(wanted))
    throw new Error(`edges, records and rows set aside are ${found}, and not ${wanted}`);
}
