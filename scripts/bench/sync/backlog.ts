import { setTimeout as pause } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { EVENTS_IN_FLIGHT } from '../../../firmware/event-log.ts';
import type { LinkStatus } from '../../../server/contract/sync.ts';
import { databaseFile } from '../../../server/system/data-folder.ts';
import { ApplianceProcess, verifies } from '../appliance-process.ts';
import { LoadLock } from '../load-lock.ts';
import { report } from '../report.ts';
import { MeteredLink } from './metered-link.ts';

const ENTRIES = Number(process.env.BENCH_ENTRIES ?? 1_000_000);
const LOCKS = 60;

const owedIn = ({ backlog }: LinkStatus) => backlog.entries + backlog.rows;

function countsIn(data: string) {
  const db = new Sqlite(databaseFile(data), { readonly: true });
  const count = (query: string) => Number(db.prepare(query).pluck().get());
  const counts = [
    count("select count(*) from journal where type = 'lock.event'"),
    count("select count(*) from open_records where status = 'closed'"),
  ];
  db.close();
  return counts.join(' events and ');
}

/** An edge gathers a million entries while its link is down, and then sends them with their records. */
export async function benchBacklog(data: string) {
  const [atCentre, atEdge] = [`${data}-centre`, `${data}-edge`];
  const centre = await ApplianceProcess.start(atCentre, ['--role', 'central']);
  let edge = await ApplianceProcess.start(atEdge);
  await Promise.all([centre.signIn(), edge.signIn()]);
  const link = await MeteredLink.to(centre.port);
  const { token } = await centre.call<{ token: string }>('/edges', { name: 'Benchmark' });
  const locks = await LoadLock.register(edge, LOCKS);
  await edge.call('/sync-link', { url: link.url, token });
  while (owedIn(await edge.call('/sync-link')) > 0) await pause(100);

  link.takeDown();
  const stored = () => locks.reduce((sum, lock) => sum + lock.acknowledged, 0);
  const gatheringFrom = performance.now();
  await Promise.all(locks.map((lock) => lock.run(EVENTS_IN_FLIGHT, () => stored() < ENTRIES, [])));
  report({
    name: 'Durable events at an edge that has a centre',
    value: (stored() * 1000) / (performance.now() - gatheringFrom),
    unit: 'events/s',
    target: { atLeast: 10_000 },
  });
  // So that its memory is that of sending, and not of that load.
  await edge.stop();
  for (const lock of locks) lock.close();
  edge = await ApplianceProcess.start(atEdge);
  await edge.signIn();

  const { entries } = (await edge.call<LinkStatus>('/sync-link')).backlog;
  const samples: { left: number; memory: number[] }[] = [];
  link.zero();
  link.isUp = true;
  const began = performance.now();
  await edge.call('/sync-link/retry', {});
  for (let left = entries; left > 0; await pause(250)) {
    const { items } = await centre.call<{ items: { backlog: number }[] }>('/edges');
    // The edge's own count reads its whole outbox, so it is asked for only at the end.
    left = items[0]?.backlog || owedIn(await edge.call('/sync-link'));
    samples.push({ left, memory: [edge, centre].map((side) => side.residentMegabytes()) });
  }
  const seconds = (performance.now() - began) / 1000;

  const name = `A backlog of ${entries.toLocaleString('en-US')} entries drains at`;
  report({ name, value: entries / seconds, unit: 'entries/s', target: { atLeast: 10_000 } });
  const each = { unit: 'bytes/entry', target: { under: 100 } };
  report({
    name: '  on the wire, both ways, with its records',
    value: link.bytes / entries,
    ...each,
  });
  for (const [place, side] of ['edge', 'centre'].entries()) {
    const peak = (some: typeof samples) =>
      Math.max(...some.map(({ memory }) => memory[place] ?? 0));
    const early = peak(samples.slice(0, Math.ceil(samples.length / 4)));
    report({ name: `  the ${side}’s memory, peak of the first quarter`, value: early, unit: 'MB' });
    report({
      name: '    growth after that',
      value: peak(samples) - early,
      unit: 'MB',
      target: { under: 30 },
    });
  }

  await Promise.all([edge.stop(), centre.stop('SIGKILL')]);
  link.close();
  const [kept, copied] = [countsIn(atEdge), countsIn(atCentre)];
  if (kept !== copied) throw new Error(`the edge has ${kept} records, and the centre ${copied}`);
  if (!verifies(atCentre)) throw new Error('verify failed at the centre');
  console.log(`After SIGKILL: the centre has all ${copied} records, and verify passes.`);
}
