import { setTimeout as pause } from 'node:timers/promises';
import { EVENTS_IN_FLIGHT } from '../../firmware/event-log.ts';
import { inParts } from '../../server/system/pacing.ts';
import { ApiClient } from './api-client.ts';
import { ApplianceProcess } from './appliance-process.ts';
import { lockNo, secretOf } from './doors.ts';
import { CONNECTIONS } from './ingest.ts';
import { connectInstantLock, type Lock, timeUnlock } from './instant-lock.ts';
import { estateOf, largeEstate } from './large-estate.ts';
import { timeLists } from './lists.ts';
import { LoadLock, saturate, sendSteadily } from './load-lock.ts';
import { percentile, report } from './report.ts';

const SATURATED_MS = 10_000;
const STEADY = { perSecond: 1000, spanMs: 30_000, unlockEveryMs: 100 };
const EVENTS_A_SECOND_DURING_LISTS = 100;

async function firstId(appliance: ApplianceProcess, resource: string) {
  return (await appliance.call<{ items: { id: string }[] }>(`/${resource}`)).items[0]?.id;
}

async function reportRates(locks: LoadLock[]) {
  const busy = await saturate(locks.slice(0, CONNECTIONS), EVENTS_IN_FLIGHT, SATURATED_MS);
  const spread = await saturate(locks, 1, SATURATED_MS);
  const unit = 'events/s';
  const name = `  Durable events, ${CONNECTIONS} of them with ${EVENTS_IN_FLIGHT} in flight`;
  report({ name, value: busy.perSecond, unit, target: { atLeast: 5000 } });
  report({
    name: '  All of them, with 1 in flight',
    value: spread.perSecond,
    unit,
    target: { atLeast: 5000 },
  });
}

async function reportSteadyLoad(appliance: ApplianceProcess, locks: LoadLock[]) {
  const siteId = await firstId(appliance, 'sites');
  const lock = await appliance.call<Lock>('/locks', {
    deviceNo: `LIVE${Date.now()}`,
    type: 'A1901',
    siteId,
  });
  const client = await connectInstantLock(appliance.mqttPort, lock, 1);
  for (let warmUp = 0; warmUp < 5; warmUp++) await timeUnlock(appliance, lock.id);
  const end = performance.now() + STEADY.spanMs;
  const goesOn = () => performance.now() < end;
  const sending = sendSteadily(locks, STEADY.perSecond, goesOn);
  const unlocksMs: number[] = [];
  for (; goesOn(); await pause(STEADY.unlockEveryMs))
    unlocksMs.push(await timeUnlock(appliance, lock.id));
  const waitsMs = await sending;
  await client.endAsync();
  for (const [name, timesMs, under] of [
    ['Acknowledgement at 1,000 events/s', waitsMs, 25],
    ['Unlock to confirmed meanwhile', unlocksMs, 50],
  ] as const) {
    report({ name: `  ${name}, median`, value: percentile(timesMs, 0.5), unit: 'ms' });
    report({ name: '    p99', value: percentile(timesMs, 0.99), unit: 'ms', target: { under } });
  }
}

async function callerWithin(appliance: ApplianceProcess, dataScope: string, place: object) {
  const name = `${dataScope}${Date.now()}`;
  const { menuIds } = await appliance.call<{ menuIds: string[] }>('/roles/role-operator');
  const role = { name, identifier: name, dataScope, menuIds, manages: true };
  const { id: roleId } = await appliance.call<{ id: string }>('/roles', role);
  const client = new ApiClient(appliance.port);
  client.useToken(
    (await appliance.call<{ token: string }>('/api-tokens', { name, roleId, ...place })).token,
  );
  return client;
}

async function reportLists(appliance: ApplianceProcess, locks: LoadLock[]) {
  const [districtId, customerId] = [
    await firstId(appliance, 'districts'),
    await firstId(appliance, 'customers'),
  ];
  const callers = {
    'whole estate': appliance,
    'one district': await callerWithin(appliance, 'district-and-below', { districtId }),
    'one customer': await callerWithin(appliance, 'all', { customerId }),
  };
  let isListing = true;
  const sending = sendSteadily(locks, EVENTS_A_SECOND_DURING_LISTS, () => isListing);
  for (const [scope, client] of Object.entries(callers)) await timeLists(client, scope);
  isListing = false;
  // No acknowledgement can be given while the event loop is held, so this bounds that from above.
  const value = percentile(await sending, 1);
  report({
    name: '  Longest acknowledgement during the lists',
    value,
    unit: 'ms',
    target: { under: 50 },
  });
}

/** A large estate with every lock connected. `share` is of 10,000 locks and 5 million records. */
export async function benchScale(parent: string, share: number) {
  const size = estateOf(share);
  const data = await largeEstate(parent, size);
  console.log(
    `${size.openings.toLocaleString('en-US')} records and ${size.locks.toLocaleString('en-US')} connected locks`,
  );
  const began = performance.now();
  const appliance = await ApplianceProcess.start(data);
  report({
    name: '  Start',
    value: performance.now() - began,
    unit: 'ms',
    target: { under: 1000 },
  });
  await appliance.signIn();
  // A kept estate has seen earlier runs' events.
  const epoch = Math.floor((Date.now() - Date.UTC(2026, 0)) / 60_000);
  const locks: LoadLock[] = [];
  for (const numbers of inParts([...Array(size.locks).keys()], 100))
    locks.push(
      ...(await Promise.all(
        numbers.map((n) => LoadLock.connect(appliance.mqttPort, lockNo(n), secretOf(n), epoch)),
      )),
    );

  await saturate(locks, 1, 1);
  await reportSteadyLoad(appliance, locks);
  await reportRates(locks);
  report({
    name: '  Memory after that',
    value: appliance.residentMegabytes(),
    unit: 'MB',
    target: { under: 350 },
  });
  await reportLists(appliance, locks);
  await appliance.stop();
  for (const lock of locks) lock.close();
}
