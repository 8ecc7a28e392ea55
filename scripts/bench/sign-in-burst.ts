import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { ApplianceProcess } from './appliance-process.ts';
import { LoadLock } from './load-lock.ts';
import { report } from './report.ts';

const ATTEMPTS = 200;
const WARM_UP_MS = 1000;

/** One address is soon asked for a code. Many addresses get as many hashes as the queue will take. */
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

  for (const { from, sender, username } of BURSTS) {
    // Connected beforehand, so that the requests themselves all arrive in the same instant.
    const sockets = Array.from({ length: ATTEMPTS }, (_, index) =>
      connect({ host: '127.0.0.1', port: appliance.port, localAddress: sender(index) }),
    );
    const warmAt = performance.now() + WARM_UP_MS;
    await lock.run(1, () => performance.now() < warmAt, []);

    const waitsMs: number[] = [];
    let over = false;
    const attempts = sockets.map((socket, index) => attempt(socket, username(index)));
    const running = lock.run(1, () => !over, waitsMs);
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

/** Returns the reply's HTTP status. */
async function attempt(socket: Socket, username: string): Promise<string | undefined> {
  const body = JSON.stringify({ username, password: 'a guess' });
  socket.write(
    `POST /api/login HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: ${body.length}\r\n\r\n${body}`,
  );
  const [reply] = await once(socket, 'data');
  socket.destroy();
  return String(reply).split(' ')[1];
}
