import { Backups } from './backups/backups.ts';
import { backupRoutes } from './backups/routes.ts';
import { healthRoutes } from './health-routes.ts';
import { Heartbeat } from './heartbeat.ts';
import { keyRoutes } from './key-routes.ts';
import type { Needs, Parts } from './parts.ts';
import { Retention } from './retention/job.ts';
import { settingsRoutes } from './settings-routes.ts';
import { Watch } from './watch.ts';

/** What lets a box run for years with nobody at it: backups, retention, and the watch on its own health. */
export function createUpkeep(needs: Needs) {
  const {
    data,
    program = process.argv[1] ?? '',
    backupCopy: copyFolder,
    unattended,
  } = needs.options;
  const review = () => watch.review();
  const backups = new Backups({ ...needs, data, program, copyFolder, onChange: review });
  const heartbeat = new Heartbeat(needs);
  const parts: Parts = { ...needs, backups, heartbeat, review };
  const watch = new Watch(parts);
  return {
    routes: [
      ...healthRoutes(parts),
      ...settingsRoutes(parts),
      ...backupRoutes(parts),
      ...keyRoutes(parts),
    ],
    jobs: unattended ? [watch, new Retention(needs)] : [],
    stop: () => Promise.all([backups.stop(), heartbeat.stop()]),
  };
}
