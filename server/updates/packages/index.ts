import { recycledPackages, upgradePackages } from '../../contract/resources/packages.ts';
import type { Core } from '../../core.ts';
import type { Sessions } from '../../identity/sessions.ts';
import type { ResourceWriter } from '../../resources/writing.ts';
import { PackageFiles } from './files.ts';
import { managingRoutes } from './managing.ts';
import { offeringRoutes } from './offering.ts';
import { packageStore, recycledStore } from './stores.ts';
import { packageUploadRoute } from './uploading.ts';

export interface Parts {
  core: Core;
  sessions: Sessions;
  writer: ResourceWriter;
  files: PackageFiles;
}

/** The version center: packages of the app and the PC client. */
export function createPackages(core: Core, sessions: Sessions, folder: string) {
  const files = new PackageFiles(folder);
  core.journal.on('row.deleted', async (tx, entries) => {
    if (entries.some(({ body }) => body.resource === upgradePackages.name))
      core.changes.changed(tx, recycledPackages.name, null);
  });
  return {
    stores: [packageStore, recycledStore],
    routes(writer: ResourceWriter) {
      const parts = { core, sessions, writer, files };
      return [packageUploadRoute(parts), ...managingRoutes(parts), ...offeringRoutes(parts)];
    },
    load: () => files.clearPartial(core),
  };
}
