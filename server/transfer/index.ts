import { isImportable } from '../contract/transfer.ts';
import type { Route } from '../http/route.ts';
import { Lanes } from '../system/lanes.ts';
import { downloadRoute, exportRoutes } from './export-routes.ts';
import type { FileSender } from './files.ts';
import { importRoutes } from './import-routes.ts';
import type { Parts } from './parts.ts';

const MAX_FILES_WAITING = 6;

/** Mount these before the generic routes, whose `:id` would match "export" and "template". */
export function transferRoutes(parts: Parts, files: FileSender): Route[] {
  const lanes = new Lanes(MAX_FILES_WAITING);
  return [
    downloadRoute(parts, files),
    ...parts.stores.flatMap((store) => [
      ...exportRoutes(parts, files, store),
      ...(isImportable(store.resource) ? importRoutes(parts, files, lanes, store) : []),
    ]),
  ];
}
