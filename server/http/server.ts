import { createServer, type Server } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import type { createApp } from './app.ts';

/** How long requests in flight get to finish when the appliance stops. */
const GRACE_MS = 2000;

export interface WebServer {
  server: Server;
  /** Requests wait for this, so that the port can be claimed before the appliance is ready. */
  open(): void;
  close(): Promise<void>;
}

export function createWebServer(app: ReturnType<typeof createApp>): WebServer {
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  const server = createServer((request, response) => {
    response.once('finish', () => server.listening || server.closeIdleConnections());
    void opened.then(() => listener(request, response));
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
