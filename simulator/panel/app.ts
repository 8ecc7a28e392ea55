import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { type SSEStreamingApi, streamSSE } from 'hono/streaming';
import { getMimeType } from 'hono/utils/mime';
import { messageOf, SimulatorFault } from '../fault.ts';
import { checkTyped } from '../sources/typed-file.ts';
import { action } from '../world/actions.ts';
import type { World } from '../world/world.ts';
import { guard } from './guard.ts';
import { siteViewOf, summaryOf } from './viewing.ts';
import type { PanelEvents } from './views.ts';

/** On the system's clock, since it paces a browser and not the simulation. */
const LOOK_EVERY_MS = 200;
const MAX_ACTION_BYTES = 4096;

export interface AppOptions {
  folder: string;
  base: string;
  isOnLoopback: boolean;
  consoleUrl?: string;
}

function readPage(folder: string) {
  try {
    return new Map(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));
  } catch (error) {
    throw new SimulatorFault(`the panel’s page is missing: ${messageOf(error)}`);
  }
}

/** Sends every site in brief and one in full, each only when it has changed. */
async function follow(stream: SSEStreamingApi, world: World, code: string, consoleUrl?: string) {
  const { sites, dock, phone } = world.parts;
  const site = sites.find((one) => one.code === code) ?? sites[0];
  const sent = new Map<string, string>();
  const send = async <Name extends keyof PanelEvents>(event: Name, content: PanelEvents[Name]) => {
    const data = JSON.stringify(content);
    if (sent.get(event) !== data) await stream.writeSSE({ event, data, retry: 1000 });
    sent.set(event, data);
  };
  await send('about', { consoleUrl, hasDock: !!dock, hasPhone: !!phone });
  for (let lastId = 0; !stream.aborted; await stream.sleep(LOOK_EVERY_MS)) {
    await send('sites', sites.map(summaryOf));
    if (!site) continue;
    await send('site', siteViewOf(site, world));
    const messages = world.messages.of(site, lastId);
    lastId = messages.at(-1)?.id ?? lastId;
    if (messages.length > 0) await send('messages', messages);
  }
}

export function createPanelApp(world: World, options: AppOptions) {
  const page = readPage(options.folder);
  const app = new Hono().use(guard(options.isOnLoopback));
  const panel = app.basePath(options.base);
  panel.get('/live', (context) =>
    streamSSE(context, (stream) =>
      follow(stream, world, context.req.query('site') ?? '', options.consoleUrl),
    ),
  );
  panel.post('/sites/:code', bodyLimit({ maxSize: MAX_ACTION_BYTES }), async (context) => {
    try {
      const given = await context.req.json().catch(() => undefined);
      const asked = checkTyped('the action', given, action);
      return context.json({ answer: await world.perform(context.req.param('code'), asked) });
    } catch (error) {
      if (!(error instanceof SimulatorFault)) throw error;
      return context.json({ error: error.message }, 422);
    }
  });
  panel.get('/*', (context) => {
    const { path } = context.req;
    if (!path.startsWith(options.base)) return context.redirect(options.base);
    const name = path.slice(options.base.length) || 'index.html';
    const bytes = page.get(name);
    if (!bytes) return context.notFound();
    return context.body(new Uint8Array(bytes), 200, { 'Content-Type': getMimeType(name) ?? '' });
  });
  return app;
}
