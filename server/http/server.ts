import { createServer, IncomingMessage, type RequestListener, type Server } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo, BlockList } from 'node:net';
import type { Duplex } from 'node:stream';
import { setTimeout as pause } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import type { Tls } from '../security/tls.ts';
import type { SystemConfig } from '../system/config.ts';
import type { createApp } from './app.ts';
import { secureAddressOf, setSecurityHeaders } from './headers.ts';
import { LONGEST_SILENCE_MS, limitConnections, PATIENCE } from './limits.ts';

/** How long requests in flight get to finish when the appliance stops. */
const GRACE_MS = 2000;
const REQUESTS_PER_TURN = 2;
/** It is answered without TLS too, for a container's or a balancer's check. */
const HEALTH_PATH = '/api/health';

export interface WebServer {
  plain: Server;
  /** With this one, the plain one only redirects. */
  secure: Server | undefined;
  /** Requests wait for this, so that the ports can be claimed before the appliance is ready. */
  open(): void;
  close(): Promise<void>;
}

interface Settings {
  upgrades: Upgrades;
  config: SystemConfig;
  trustProxy: BlockList | undefined;
  tls: Tls | undefined;
}

/** Starts a few requests in each turn of the event loop, so that locks are heard during a burst. */
function pacer(): (start: () => void) => void {
  const waiting: (() => void)[] = [];
  const turn = () => {
    for (const start of waiting.splice(0, REQUESTS_PER_TURN)) start();
    if (waiting.length > 0) setImmediate(turn);
  };
  return (start) => {
    if (waiting.push(start) === 1) setImmediate(turn);
  };
}

/** Takes the WebSockets under one path. */
export interface Upgrades {
  path: string;
  accept(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void>;
}

/**
 * Node gives every request with an Upgrade header to the upgrade listener, and Java's client, for
 * one, offers HTTP/2 that way on ordinary calls. Those must stay ordinary.
 */
function upgradingOnly(path: string) {
  const offered = new WeakSet<object>();
  return class extends IncomingMessage {
    get upgrade() {
      return offered.has(this) && !!this.url?.startsWith(path);
    }

    set upgrade(isOffered: boolean) {
      if (isOffered) offered.add(this);
    }
  };
}

export function createWebServer(
  app: ReturnType<typeof createApp>,
  { upgrades, config, trustProxy, tls }: Settings,
): WebServer {
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const admit = pacer();
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  const options = { ...PATIENCE, IncomingMessage: upgradingOnly(upgrades.path) };
  const plain = createServer(options);
  const secure =
    tls &&
    createSecureServer({
      ...options,
      ...tls.certificate.pem,
      handshakeTimeout: PATIENCE.headersTimeout,
    });
  tls?.onRenewal(() => secure?.setSecureContext(tls.certificate.pem));

  const redirect: RequestListener = (request, response) => {
    const { port = 0 } = (secure?.address() ?? {}) as Partial<AddressInfo>;
    const Location = secureAddressOf(request, port, config.current.publicAddress);
    // Not a permanent one, which browsers would remember after HTTPS is turned off.
    response.writeHead(Location ? 307 : 400, Location ? { Location } : {}).end();
  };
  const servers = secure ? [plain, secure] : [plain];
  const sockets = new Set<Duplex>();
  const answering = new Set<Promise<unknown>>();
  for (const server of servers) {
    server.timeout = LONGEST_SILENCE_MS;
    limitConnections(server, trustProxy);
    server.on('request', (request, response) => {
      const isMisplaced = secure && server === plain && request.url !== HEALTH_PATH;
      setSecurityHeaders(request, response);
      response.once('finish', () => server.listening || server.closeIdleConnections());
      const answer = () => {
        const answered = Promise.resolve((isMisplaced ? redirect : listener)(request, response));
        answering.add(answered);
        void answered.finally(() => answering.delete(answered));
      };
      void opened.then(() => admit(answer));
    });
  }
  // The server itself does not know of those that have not finished their handshake.
  secure?.on('connection', (socket) =>
    sockets.add(socket.once('close', () => sockets.delete(socket))),
  );
  (secure ?? plain).on('upgrade', (request, socket, head) => {
    socket.on('error', () => {});
    upgrades.accept(request, socket, head).catch(() => socket.destroy());
  });
  return {
    plain,
    secure,
    open,
    async close() {
      const cutOff = setTimeout(() => {
        plain.closeAllConnections();
        for (const socket of sockets) socket.destroy();
      }, GRACE_MS);
      await Promise.all(servers.map((server) => new Promise((resolve) => server.close(resolve))));
      clearTimeout(cutOff);
      // A call goes on after its caller has hung up, and still needs the database.
      await Promise.race([Promise.all(answering), pause(GRACE_MS, undefined, { ref: false })]);
    },
  };
}
