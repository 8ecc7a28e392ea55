import { createServer, type Server } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import type { createApp } from './app.ts';

/** How long requests in flight get to finish when the appliance stops. */
const GRACE_MS = 2000;
const REQUESTS_PER_TURN = 2;

export interface WebServer {
  server: Server;
  /** Requests wait for this, so that the port can be claimed before the appliance is ready. */
  open(): void;
  close(): Promise<void>;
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

export function createWebServer(app: ReturnType<typeof createApp>): WebServer {
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const admit = pacer();
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  const server = createServer((request, response) => {
    response.once('finish', () => server.listening || server.closeIdleConnections());
    void opened.then(() => admit(() => listener(request, response)));
  });
  return {
    server,
    open,
    async close() {
      const cutOff = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(cutOff);
    },
  };
}
