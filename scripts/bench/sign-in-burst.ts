import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { setImmediate as turn } from 'node:timers/promises';
import { ApplianceProcess } from './appliance-process.ts';
import { LoadLock } from './load-lock.ts';
import { report } from './report.ts';

const ATTEMPTS = 200;
const WARM_UP_MS = 1000;

/** One address is throttled at once. Many addresses get as many hashes as the queue will take. */
const BURSTS = [
  { from: 'one address', sender: () => '127.0.0.1', username: () => 'admin' },
  {
    from: `${ATTEMPTS} addresses`,
    sender: (index: number) => `127.0.1.${index + 1}`,
    username: (index: number) => `guess${index}`,
  },
];

/** How long a lock, sending one event after another, waits while wrong passwords pour in. */
export async function benchSignInBurst(data: string) {
  const appliance = await ApplianceProcess.start(data);
  await appliance.signIn();
  const [lock] = await LoadLock.register(appliance, 1);
  if (!lock) throw new Error('no lock was connected');
  const warmAt = performance.now() + WARM_UP_MS;
  await lock.run(1, () => performance.now() < warmAt, []);

  for (const { from, sender, username } of BURSTS) {
    const waitsMs: number[] = [];
    let over = false;
    const running = lock.run(1, () => !over, waitsMs);
    const attempts: Promise<number>[] = [];
    for (let index = 0; index < ATTEMPTS; index++) {
      attempts.push(attempt(appliance.port, sender(index), username(index)));
      // Or this process would be too busy sending to see the acknowledgement arrive.
      await turn();
    }
    const statuses = await Promise.all(attempts);
    over = true;
    await running;

    const name = `Longest ack during ${ATTEMPTS} sign-ins from ${from}`;
    report({ name, value: Math.max(...waitsMs), unit: 'ms', target: { under: 100 } });
    const counts = [...new Set(statuses)]
      .sort()
      .map((status) => `${statuses.filter((other) => other === status).length} × ${status}`);
    console.log(`  of ${waitsMs.length} acknowledgements; the sign-ins got ${counts.join(', ')}`);
  }
  lock.close();
  await appliance.stop();
}

async function attempt(port: number, localAddress: string, username: string): Promise<number> {
  const call = request({
    host: '127.0.0.1',
    port,
    localAddress,
    method: 'POST',
    path: '/api/login',
    agent: false,
  });
  const [response]: IncomingMessage[] = await once(
    call.end(JSON.stringify({ username, password: 'a guess' })),
    'response',
  );
  return response?.resume().statusCode ?? 0;
}
