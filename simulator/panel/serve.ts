import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { SimulatorFault } from '../fault.ts';
import { SHIPPED_FOLDER } from '../shipped.ts';
import { causeOf } from '../world/buses.ts';
import type { World } from '../world/world.ts';
import { createPanelApp } from './app.ts';
import { isLoopback } from './guard.ts';

const USUAL_PORT = 8090;
const MAX_CONNECTIONS = 200;

export interface PanelOptions {
  /** 127.0.0.1 unless given. On any other network the panel's address has a secret path. */
  host?: string;
  /** Unless given, 8090, or any free one if that is taken. */
  port?: number;
  /** Where the panel's link to the console leads. */
  consoleUrl?: string;
  /** The built page, if it is not the one that was shipped. */
  folder?: string;
}

export async function servePanel(world: World, options: PanelOptions = {}) {
  const { host = '127.0.0.1', port, consoleUrl, folder = join(SHIPPED_FOLDER, 'panel') } = options;
  const isOnLoopback = isLoopback(host);
  const base = isOnLoopback ? '/' : `/${randomBytes(16).toString('hex')}/`;
  const app = createPanelApp(world, { folder, base, isOnLoopback, consoleUrl });
  // A library must leave its program's Request and Response alone.
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  server.maxConnections = MAX_CONNECTIONS;
  const listen = (on: number) => once(server.listen({ host, port: on }), 'listening');
  await listen(port ?? USUAL_PORT)
    .catch((error) => (port === undefined ? listen(0) : Promise.reject(error)))
    .catch((error) => {
      throw new SimulatorFault(`the panel cannot use ${host} port ${port ?? 0}: ${causeOf(error)}`);
    });
  const shown = ['0.0.0.0', '::'].includes(host) ? 'localhost' : isIPv6(host) ? `[${host}]` : host;
  return {
    url: `http://${shown}:${(server.address() as AddressInfo).port}${base}`,
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
