import type { Signer } from '../../drivers/lock/signing.ts';
import type { Core } from '../core.ts';
import type { Devices } from '../devices/index.ts';
import type { ResourceWriter } from '../resources/writing.ts';
import { Commands } from './commands/commands.ts';
import { RemoteUnlock } from './commands/remote-unlock.ts';
import { commandRoutes } from './commands/routes.ts';
import { scanRoutes } from './commands/scan-routes.ts';
import { questionRoutes } from './deciding/routes.ts';
import { keepTimelines } from './deciding/timelines.ts';
import { keyRoutes } from './keys/routes.ts';
import { keyStore } from './keys/store.ts';
import { LockdownReach } from './lockdowns/reach.ts';
import { liftRoute, lockdownStore } from './lockdowns/store.ts';
import type { Parts } from './parts.ts';
import { exchangeRoutes } from './passes/routes.ts';
import { explainRoute, explanationStore } from './records/explanations.ts';
import { judgeEvents } from './records/judge.ts';
import { OpenRecords } from './records/open-records.ts';
import { recordRefusals } from './records/refusals.ts';
import { commandStore, openRecordStore, refusalStore } from './records/stores.ts';
import { Revoker } from './revoking/revoker.ts';
import { exposureStore, revocationStore } from './revoking/stores.ts';
import { revokeOnChanges } from './revoking/triggers.ts';
import { endTasksRoute, keepTasksWithDoors } from './tasks/steps.ts';
import { taskStore } from './tasks/store.ts';
import { versionStore } from './tasks/versions.ts';

/** Who may open which door, opening it, and the record of every opening and refusal. */
export function createAccess(core: Core, signer: Signer, devices: Devices) {
  const commands = new Commands(core, devices.links);
  const unlock = new RemoteUnlock(core, devices.links, commands);
  const revoker = new Revoker(core, devices.orders);
  const records = new OpenRecords(core);
  const stores = {
    tasks: taskStore(core),
    keys: keyStore(core),
    lockdowns: lockdownStore(new LockdownReach(core, devices.orders)),
    commands: commandStore(),
    records: openRecordStore(core),
    explanations: explanationStore(),
  };
  keepTimelines(core);
  // Only an edge has passes of its own, and it revokes them when it is told of the change.
  if (core.role === 'edge') revokeOnChanges(core, revoker);
  core.journal.on('lock.event', async (tx, entries) => {
    const answered = await commands.takeAnswers(tx, entries);
    const openers = await judgeEvents(tx.db, entries, answered, core.clock.now());
    await records.take(tx, entries, openers);
    await recordRefusals(core, tx, openers);
  });
  core.journal.on('lock.changed-unseen', async (tx, entries) => {
    for (const { body } of entries) await records.endEarlierEpochs(tx, body.lockId, body.epoch);
  });

  return {
    unlock,
    commands,
    revoker,
    records,
    stores: [
      ...Object.values(stores),
      versionStore(),
      revocationStore(core),
      exposureStore(core),
      refusalStore(),
    ],
    /** Apart from the rest, because the writer is made from every feature's stores. */
    wire(writer: ResourceWriter) {
      const parts: Parts = { core, signer, writer, devices, unlock, revoker, stores };
      keepTasksWithDoors(parts);
      return [
        ...commandRoutes(parts),
        ...scanRoutes(parts),
        ...questionRoutes(core),
        ...exchangeRoutes(parts),
        ...keyRoutes(parts),
        endTasksRoute(parts),
        liftRoute(parts),
        explainRoute(parts),
      ];
    },
  };
}
