import type { Core } from '../core.ts';
import { openApiDocument } from '../http/openapi.ts';
import { publicRoute, type Route } from '../http/route.ts';
import { readSetting } from './settings.ts';
import { VERSION } from './version.ts';

export function systemRoutes(core: Core, allRoutes: () => readonly Route[]): Route[] {
  let document: string | undefined;
  return [
    publicRoute({
      method: 'GET',
      path: '/health',
      summary: 'Answers while the appliance can read its database',
      async handle() {
        await readSetting(core.reads, 'nodeId');
        return { status: 'ok', version: VERSION };
      },
    }),
    publicRoute({
      method: 'GET',
      path: '/openapi.json',
      summary: 'This document',
      replyType: 'application/json',
      handle() {
        document ??= JSON.stringify(openApiDocument(allRoutes()));
        return new Response(document, { headers: { 'Content-Type': 'application/json' } });
      },
    }),
  ];
}
