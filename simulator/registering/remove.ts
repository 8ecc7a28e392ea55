import type { ApplianceClient, Row } from '../appliance/client.ts';
import { messageOf } from '../fault.ts';
import type { Plan } from '../sources/plan.ts';
import { namesFor } from './register.ts';
import { SIMULATED } from './registrar.ts';

/** Nothing will clear or review the alarms of a simulated device that is gone, and they would escalate to real people. */
export async function processAlarms(client: ApplianceClient, alarms: Row[], lift = false) {
  const ids = alarms
    .filter(({ status }) => status === 'pending' || status === 'accessed')
    .map(({ id }) => id);
  for (let from = 0; from < ids.length; from += 500)
    await client.post('/alarms/process', {
      ids: ids.slice(from, from + 500),
      opinion: SIMULATED,
      lift,
    });
}

/** Deletes those rows of a plan that are marked as simulated. Their records stay, as any deleted device's do. */
export async function removeFleet(client: ApplianceClient, { sites, keys, prefixes = [] }: Plan) {
  const numbers = (rows: { deviceNo: string }[]) => rows.map(({ deviceNo }) => deviceNo);
  const named = (resource: keyof ReturnType<typeof namesFor>) =>
    [resource, 'name', prefixes.map((prefix) => namesFor(prefix)[resource])] as const;
  const inOrder = [
    named('api-tokens'),
    named('authorizations'),
    ['keys', 'deviceNo', numbers(keys)],
    ['controllers', 'deviceNo', numbers(sites.flatMap(({ equipment }) => equipment))],
    ['locks', 'deviceNo', numbers(sites.flatMap(({ locks }) => locks))],
    ['gateways', 'deviceNo', numbers(sites.flatMap(({ gateways }) => gateways))],
    ['sites', 'code', sites.map(({ code }) => code)],
    named('districts'),
  ] as const;

  const removed = new Set<unknown>();
  const kept: string[] = [];
  for (const [resource, field, values] of inOrder) {
    const wanted = new Set<unknown>(values);
    for (const row of wanted.size > 0 ? await client.listAll(resource) : []) {
      if (!wanted.has(row[field])) continue;
      // A district has no remark: its name marks it.
      if (resource !== 'districts' && row.remark !== SIMULATED)
        kept.push(`${row[field]}: it is not marked as simulated`);
      else
        await client.remove(resource, row.id).then(
          () => removed.add(row.id),
          (error) => kept.push(`${row[field]}: ${messageOf(error)}`),
        );
    }
  }
  const alarms = await client.listAll('alarms', { status: 'pending' });
  await processAlarms(
    client,
    alarms.filter(({ deviceId, siteId }) => removed.has(deviceId) || removed.has(siteId)),
    true,
  );
  return { removed: removed.size, kept };
}
