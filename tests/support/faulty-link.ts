import { once } from 'node:events';
import { Agent, createServer, request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { brotliCompressSync, brotliDecompressSync } from 'node:zlib';
import { onTestFinished } from 'vitest';

/**
 * An HTTP proxy between an edge and its centre. `decide` names the fate of each call:
 * `pass`, `cut` before the centre has it, `lose` its reply, `stall` it without closing anything,
 * `repeat` it at once, or repeat it `later`, after the next call.
 */
export async function faultyLink(portOf) {
  const agent = new Agent({ keepAlive: true });
  const sockets = new Set();
  const echoes = [];
  let gate = Promise.resolve();
  const link = {
    url: '',
    /** Each call's path and message, in the order in which they came. */
    calls: [],
    decide: (_call) => 'pass',
    /** May alter a call's message in place, and says whether it has. */
    rewrite: (_call) => false,
    /** Replies that are under way are swallowed too. */
    isDead: false,

    /** Ends every connection, and each new one. */
    refuse() {
      link.decide = () => 'cut';
      link.cut();
    },
    /** Carries nothing, and closes nothing. */
    blackHole() {
      link.decide = () => 'stall';
      link.isDead = true;
    },
    restore() {
      link.decide = () => 'pass';
      link.isDead = false;
    },
    /** How many replies are being kept back. */
    held: 0,
    /** Keeps replies back until what it returns is called. */
    holdReplies() {
      let release = () => {};
      gate = new Promise((resolve) => {
        release = resolve;
      });
      return release;
    },
    cut() {
      for (const socket of sockets) socket.destroy();
    },
    sent: (path) => link.calls.filter((call) => call.path === path).map(({ message }) => message),
  };

  const forward = ({ method, url: path, headers }, bytes, signal?) =>
    new Promise((resolve, reject) => {
      const length = { 'content-length': bytes.length };
      const to = { host: '127.0.0.1', port: portOf(), method, path, agent, signal };
      request({ ...to, headers: { ...headers, ...length } }, (reply) =>
        buffer(reply).then((body) => resolve({ reply, body }), reject),
      )
        .on('error', reject)
        .end(bytes);
    });

  async function carry(incoming, outgoing) {
    let bytes = await buffer(incoming);
    const isPacked = incoming.headers['content-encoding'] === 'br';
    const isJson = incoming.headers['content-type'] === 'application/json';
    const message = isJson ? JSON.parse(isPacked ? brotliDecompressSync(bytes) : bytes) : undefined;
    const call = { path: incoming.url.replace('/api/sync', ''), message };
    const fate = link.decide(call);
    if (fate === 'cut') return outgoing.destroy();
    if (fate === 'stall') return;
    link.calls.push(call);
    if (link.rewrite(call))
      bytes = (isPacked ? brotliCompressSync : Buffer.from)(JSON.stringify(message));

    const hungUp = new AbortController();
    outgoing.once('close', () => link.isDead || outgoing.writableEnded || hungUp.abort());
    const again = () => void forward(incoming, bytes).catch(() => {});
    const answered = forward(incoming, bytes, hungUp.signal);
    if (fate === 'repeat') again();
    const { reply, body } = await answered;
    link.held++;
    await gate;
    link.held--;
    for (const echo of echoes.splice(0)) echo();
    if (fate === 'later') echoes.push(again);
    if (fate === 'lose') outgoing.destroy();
    else if (!link.isDead) outgoing.writeHead(reply.statusCode, reply.headers).end(body);
  }

  const server = createServer((incoming, outgoing) =>
    carry(incoming, outgoing).catch(() => outgoing.destroy()),
  );
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  link.url = `http://127.0.0.1:${server.address().port}`;
  onTestFinished(() => {
    link.cut();
    server.close();
    agent.destroy();
  });
  return link;
}
