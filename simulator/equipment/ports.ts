import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { Duplex } from 'node:stream';

/** Answers the requests that arrive on one connection or serial line. */
export type Responder = (stream: Duplex) => void;

export interface Served {
  stop(): Promise<void>;
}

/** Port 0 takes any free one. */
export async function serveOnTcp(
  respond: Responder,
  port = 0,
  host = '127.0.0.1',
): Promise<Served & { port: number }> {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on('error', () => {}).on('close', () => sockets.delete(socket));
    respond(socket);
  });
  await once(server.listen({ host, port }), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      for (const socket of sockets) socket.destroy();
      await closed;
    },
  };
}

/** Makes a pseudo-terminal appear at `path`, as a plugged-in adapter does. It needs socat. */
export async function serveOnPty(respond: Responder, path: string): Promise<Served> {
  const socat = spawn('socat', ['-d', '-d', `PTY,link=${path},raw,echo=0`, 'STDIO']);
  const ended = new Promise((resolve) => socat.once('close', resolve));
  await new Promise<void>((resolve, reject) => {
    let said = '';
    socat.once('error', () => reject(new Error('an emulated serial line needs socat')));
    socat.once('exit', () => reject(new Error(`socat could not make ${path}: ${said}`)));
    socat.stderr.on('data', (text) => {
      said = `${said}${text}`.slice(-1000);
      if (said.includes('starting data transfer loop')) resolve();
    });
  });
  respond(Duplex.from({ readable: socat.stdout, writable: socat.stdin }).on('error', () => {}));
  return {
    async stop() {
      socat.kill();
      await ended;
    },
  };
}
