import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { systemClock } from '../../../drivers/clock.ts';
import type { Appliance } from '../../appliance.ts';
import type { LinkStatus } from '../../contract/sync.ts';
import { randomPassword } from '../../identity/passwords.ts';
import { actAs } from '../acting.ts';
import { MINUTE_MS } from '../calendar.ts';
import { givePassword } from '../people.ts';
import { LateClock } from './clock.ts';
import { STAFF, seedHeadOffice } from './head-office.ts';
import { joinEdge, type Node, type Setting, startNode, until } from './nodes.ts';
import { LIVE_EDGE, SILENT_EDGE, startSmallEdge } from './small-edges.ts';

const MAIN_EDGE = '杭州城区 Hangzhou city';
const SILENT_FOR_MS = 25 * MINUTE_MS;
const STEP_MS = 20_000;

type Given = Pick<Setting, 'data' | 'host' | 'consoleFolder'> & { port: number };

/** Runs a centre beside the demo's appliance, with that and two small appliances as its edges. */
export async function startDemoCentre(main: Appliance, { port, ...given }: Given) {
  const password = randomPassword();
  const passwordHash = await main.identity.passwords.hash(password);
  const setting = { ...given, log: main.core.log, password, passwordHash };
  const clock = new LateClock(existsSync(join(given.data, 'centre')) ? 0 : SILENT_FOR_MS);
  const centre = await startNode(setting, 'centre', { role: 'central', port, clock });
  const running: { stop(): Promise<unknown> }[] = [centre.appliance];
  const stop = async () => {
    // Or it would warn that its centre has gone.
    await main.sync.stop();
    for (const one of running) await one.stop();
  };
  try {
    const anyEdge = centre.appliance.core.reads.selectFrom('edges').select('id').limit(1);
    const silent = (await anyEdge.executeTakeFirst())
      ? undefined
      : await visit(centre, setting, clock);
    if (silent) await liveThroughSilence(centre, clock);
    clock.catchUp();

    const small = await startSmallEdge(setting, LIVE_EDGE, systemClock);
    running.unshift(small);
    const others = [await joinEdge(centre, small.admin, LIVE_EDGE.name, LIVE_EDGE.folder)];
    const supervisor = await actAs(main, given.host, 'supervisor');
    if (supervisor) others.push(await joinEdge(centre, supervisor, MAIN_EDGE, 'main'));
    await (silent
      ? seedHeadOffice(centre, { silent, others }, passwordHash)
      : givePassword(centre.appliance, passwordHash, Object.keys(STAFF)));
    const staff = Object.entries(STAFF).map(([username, { about }]) => ({ username, about }));
    return {
      origin: centre.admin.origin,
      edges: [
        { name: MAIN_EDGE, about: 'the appliance above' },
        { name: LIVE_EDGE.name, about: `${small.admin.origin}, with ${small.lockCount} locks` },
        { name: SILENT_EDGE.name, about: 'has gone silent' },
      ],
      signIns: [{ username: 'admin', about: `also at ${LIVE_EDGE.name}` }, ...staff].map(
        (account) => ({ ...account, password }),
      ),
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** In the centre's past, an edge joins, sends all that it has, and is never heard from again. */
async function visit(centre: Node, setting: Setting, clock: LateClock): Promise<string> {
  const edge = await startSmallEdge(setting, SILENT_EDGE, clock);
  try {
    const id = await joinEdge(centre, edge.admin, SILENT_EDGE.name, SILENT_EDGE.folder);
    await until('the first edge to report', async () => {
      const { state, backlog } = await edge.admin.call<LinkStatus>('POST', '/sync-link/retry');
      return state === 'connected' && !Object.values(backlog).some(Boolean);
    });
    return id;
  } finally {
    await edge.stop();
  }
}

/** In steps, because a centre blames no edge for a time in which it was not watching. */
function liveThroughSilence({ appliance: { core } }: Node, clock: LateClock) {
  const silent = core.reads.selectFrom('edge_states').select('edgeId').where('silent', '=', 1);
  return until('the first edge to be missed', async () => {
    clock.catchUp(STEP_MS);
    await core.writes.settled();
    return silent.executeTakeFirst();
  });
}
