import { setImmediate as turn } from 'node:timers/promises';
import pino from 'pino';
import type { Clock } from '../../../drivers/clock.ts';
import { startAppliance } from '../../../server/appliance.ts';
import type { ApplianceOptions } from '../../../server/appliance-options.ts';
import type { LinkStatus } from '../../../server/contract/sync.ts';
import { SimulatedLock } from '../../../simulator/simulated-lock.ts';
import { ApiClient, PASSWORD } from '../api-client.ts';
import { report } from '../report.ts';
import { MeteredLink } from './metered-link.ts';

const LOCKS = 60;
const DAY_MS = 86_400_000;
const STEP_MS = 5000;

/** Moves only when it is told to, so that a day takes minutes. */
class SteppedClock implements Clock {
  private readonly began = Date.now();
  private passed = 0;
  private readonly timers = new Set<{ due: number; action(): void }>();

  now = () => this.began + this.passed;
  elapsed = () => this.passed;

  after(delayMs: number, action: () => void) {
    const timer = { due: this.passed + delayMs, action };
    this.timers.add(timer);
    return () => void this.timers.delete(timer);
  }

  step(spanMs: number) {
    this.passed += spanMs;
    for (const timer of [...this.timers])
      if (timer.due <= this.passed && this.timers.delete(timer)) timer.action();
  }
}

/** What a day costs on the link of an edge whose locks only send their heartbeats. */
export async function benchQuietDay(data: string) {
  const clock = new SteppedClock();
  const start = async (role: ApplianceOptions['role']) => {
    const appliance = await startAppliance({
      ...{ role, clock, data: `${data}-${role}`, host: '127.0.0.1', port: 0, mqttPort: 0 },
      ...{ adminPassword: PASSWORD, consoleFolder: '', log: pino({ level: 'error' }) },
    });
    const api = new ApiClient(appliance.port);
    await api.signIn();
    // A session would not last the day.
    const issued = { name: `Benchmark of the ${role}`, roleId: 'role-administrator' };
    api.useToken((await api.call<{ token: string }>('/api-tokens', issued)).token);
    return Object.assign(appliance, { api });
  };
  const [centre, edge] = [await start('central'), await start('edge')];
  const link = await MeteredLink.to(centre.port);
  const site = { name: 'Quiet', code: 'QUIET', type: 'server-room', longitude: 120, latitude: 30 };
  const { id: siteId } = await edge.api.call<{ id: string }>('/sites', site);
  const locks: SimulatedLock[] = [];
  const settle = async () => {
    do await turn();
    while (!locks.every((lock) => lock.isSettled));
    for (let seen = -1; seen !== link.bytes; ) {
      seen = link.bytes;
      for (let round = 0; round < 6; round++)
        await Promise.all([turn(), ...[edge, centre].map(({ core }) => core.writes.settled())]);
    }
  };
  while (locks.length < LOCKS) {
    const row = { deviceNo: `QUIET${1000 + locks.length}`, type: 'A1901' as const };
    const given = { ...row, siteId, installState: 'in-service' };
    const { secret } = await edge.api.call<{ secret: string }>('/locks', given);
    const { mqttPort: port, trustedKey } = edge;
    const lock = new SimulatedLock({ ...row, secret, host: '127.0.0.1', port, trustedKey }, clock);
    locks.push(lock);
    await lock.connect();
    // Their heartbeats are spread over the minute, as real ones are.
    clock.step(997);
  }
  const { token } = await centre.api.call<{ token: string }>('/edges', { name: 'Quiet' });
  await edge.api.call('/sync-link', { url: link.url, token });
  const status = () => edge.api.call<LinkStatus>('/sync-link');
  for (let said = await status(); said.state !== 'connected' || said.backlog.rows > 0; )
    said = await status();
  await settle();

  link.zero();
  for (let passed = 0; passed < DAY_MS; passed += STEP_MS) {
    clock.step(STEP_MS);
    await settle();
  }
  const name = `A day on the link of an edge with ${LOCKS} quiet locks`;
  report({ name, value: link.bytes / 1e6, unit: 'MB', target: { under: 5 } });
  const billed = { value: link.billedBytes / 1e6, unit: 'MB', target: { under: 5 } };
  report({ name: '  with what TLS, TCP and IP would add', ...billed });

  const { lastError } = await status();
  const { items } = await centre.api.call<{ items: { lastSeenAt: string }[] }>(
    '/locks?online=true&pageSize=100',
  );
  const fresh = items.filter(({ lastSeenAt }) => clock.now() - Date.parse(lastSeenAt) < 900_000);
  for (const lock of locks) lock.stop();
  await edge.stop();
  await centre.stop();
  link.close();
  if (lastError || fresh.length < LOCKS)
    throw new Error(
      `the centre is up to date on ${fresh.length} locks; ${JSON.stringify(lastError)}`,
    );
}
