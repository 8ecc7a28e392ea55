import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { onTestFinished } from 'vitest';

/** A TCP link that can stop carrying data while both ends still think it alive. */
export async function stallingProxy(targetPort) {
  const sockets = [];
  const held = [];
  let stalled = false;
  const carry = (action) => (stalled ? held.push(action) : action());

  const server = createServer((near) => {
    const far = connect(targetPort, '127.0.0.1');
    sockets.push(near, far);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on('data', (bytes) => carry(() => to.write(bytes)));
      from.on('close', () => carry(() => to.end()));
      from.on('error', () => {});
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return {
    port: server.address().port,
    get holding() {
      return held.length > 0;
    },
    stall() {
      stalled = true;
    },
    restore() {
      stalled = false;
      for (const action of held.splice(0)) action();
    },
  };
}
