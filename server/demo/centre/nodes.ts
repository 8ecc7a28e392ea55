import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Clock } from '../../../drivers/clock.ts';
import { type Appliance, startAppliance } from '../../appliance.ts';
import type { ApplianceOptions } from '../../appliance-options.ts';
import { APPLIANCE } from '../../identity/rights.ts';
import { changeConfig } from '../../system/config-routes.ts';
import { Fatal } from '../../system/fatal.ts';
import { type Acting, actAs } from '../acting.ts';
import { claimForDemo } from '../demo.ts';
import { TIME_ZONE } from '../districts.ts';
import { givePassword } from '../people.ts';
import { REMARK } from '../seed.ts';

const PATIENCE_MS = 60_000;
const LOOK_EVERY_MS = 50;

/** What the centre and the small edges share. Each keeps its data in a folder inside `data`. */
export type Setting = Pick<ApplianceOptions, 'data' | 'host' | 'consoleFolder' | 'log'> & {
  password: string;
  passwordHash: string;
};

export interface Node {
  appliance: Appliance;
  admin: Acting;
}

/** Starts a further appliance, marked as a demo, whose `admin` has this run's password. */
export async function startNode(
  { data, password, passwordHash, ...setting }: Setting,
  folder: string,
  own: { clock: Clock } & Partial<Pick<ApplianceOptions, 'role' | 'port'>>,
): Promise<Node> {
  const appliance = await startAppliance({
    ...{ ...setting, port: 0, mqttPort: 0, ...own },
    ...{ data: join(data, folder), adminPassword: password, prepare: claimForDemo },
  });
  try {
    const { core } = appliance;
    await givePassword(appliance, passwordHash, ['admin']);
    await core.writes.run((tx) => changeConfig(core, tx, APPLIANCE, { timeZone: TIME_ZONE }));
    const admin = await actAs(appliance, setting.host, 'admin');
    if (!admin) throw new Fatal(`the demo’s ${folder} has no account “admin” any more`);
    return { appliance, admin };
  } catch (error) {
    await appliance.stop();
    throw error;
  }
}

/** The edge that was made for this demo appliance. Its remark finds it, whatever it is called now. */
const remarkOf = (folder: string) => `${REMARK}: ${folder}`;

/** Joins an edge as its administrator would, and returns its id. No token is kept, so each run issues one. */
export async function joinEdge(centre: Node, edge: Acting, name: string, folder: string) {
  const remark = remarkOf(folder);
  const known = await centre.appliance.core.reads
    .selectFrom('edges')
    .select('id')
    .where((eb) => eb('remark', '=', remark).or('name', '=', name))
    .where('deletedAt', 'is', null)
    .executeTakeFirst();
  type Issued = { id: string; token: string };
  const { id, token } = await (known
    ? centre.admin.call<Issued>('POST', `/edges/${known.id}/token`)
    : centre.admin.call<Issued>('POST', '/edges', { name, remark }));
  await edge.call('POST', '/sync-link', { url: centre.admin.origin, token });
  return id;
}

export async function until<Found>(what: string, look: () => Promise<Found | false | undefined>) {
  for (let waitedMs = 0; waitedMs < PATIENCE_MS; waitedMs += LOOK_EVERY_MS) {
    const found = await look();
    if (found) return found;
    await setTimeout(LOOK_EVERY_MS);
  }
  throw new Fatal(`the demo waited in vain for ${what}`);
}
