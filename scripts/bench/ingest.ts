import Sqlite from 'better-sqlite3';
import { EVENTS_IN_FLIGHT } from '../../firmware/event-log.ts';
import { databaseFile } from '../../server/system/data-folder.ts';
import { ApplianceProcess, verifies } from './appliance-process.ts';
import { LoadLock, saturate } from './load-lock.ts';
import { percentile, report } from './report.ts';

export const CONNECTIONS = 200;
const WARM_UP_MS = 2000;
const MEASURED_MS = 10_000;

/** Events through the whole path: MQTT, sign-in, validation, journal, state, judging and open records. Returns the rate for each number in flight. */
export async function benchIngest(data: string) {
  const appliance = await ApplianceProcess.start(data);
  await appliance.signIn();
  const locks = await LoadLock.register(appliance, CONNECTIONS);
  const rates = new Map<number, number>();

  await saturate(locks, 1, WARM_UP_MS);
  // The target is for locks that send as ours do. One at a time is the costliest way to send.
  for (const inFlight of [EVENTS_IN_FLIGHT, 1]) {
    const { perSecond, waitsMs } = await saturate(locks, inFlight, MEASURED_MS);
    rates.set(inFlight, perSecond);
    const name = `Durable events, ${CONNECTIONS} connections, ${inFlight} in flight each`;
    const target = inFlight === EVENTS_IN_FLIGHT ? { atLeast: 10_000 } : undefined;
    report({ name, value: perSecond, unit: 'events/s', target });
    report({
      name: '  wait for the acknowledgement, p99',
      value: percentile(waitsMs, 0.99),
      unit: 'ms',
    });
  }
  report({ name: 'Memory after that load', value: appliance.residentMegabytes(), unit: 'MB' });

  await appliance.stop('SIGKILL');
  for (const lock of locks) lock.close();
  checkStored(data, locks);
  return rates;
}

/** A rate counts only if everything that was acknowledged is there after a kill. */
function checkStored(data: string, locks: LoadLock[]) {
  const db = new Sqlite(databaseFile(data), { readonly: true });
  const count = (query: string) => Number(db.prepare(query).pluck().get());
  const stored = {
    events: count("select count(*) from journal where type = 'lock.event'"),
    records: count('select count(*) from open_records where illegal = 0'),
  };
  db.close();
  const events = locks.reduce((sum, lock) => sum + lock.acknowledged, 0);
  const records = locks.reduce((sum, lock) => sum + Math.ceil(lock.acknowledged / 4), 0);
  if (stored.events !== events || stored.records !== records) {
    throw new Error(
      `acknowledged ${events} events in ${records} openings, but found ${JSON.stringify(stored)}`,
    );
  }
  if (!verifies(data)) throw new Error('verify failed after the load');
  console.log(
    `After SIGKILL: all ${events} acknowledged events and ${records} records are stored, and verify passes.`,
  );
}
