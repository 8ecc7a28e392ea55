import { once } from 'node:events';
import { Command } from 'commander';
import { errorMessage } from '../system/fatal.ts';
import { copyOff, shelve } from '../upkeep/backups/shelving.ts';
import type { Reply, Task } from '../upkeep/backups/worker.ts';

/** The appliance starts this itself. It ends with the appliance, however that ends. */
export function backupWorkerCommand(): Command {
  return new Command('backup-worker').action(async () => {
    if (!process.send) return;
    process.once('disconnect', () => process.exit());
    process.send('ready');
    const [task] = (await once(process, 'message')) as [Task];
    const reply: Reply = await ('folder' in task ? copyOff(task) : shelve(task)).then(
      (backup) => ({ backup: backup ?? undefined }),
      (error) => ({ failure: errorMessage(error) }),
    );
    process.send(reply, () => process.exit());
  });
}
