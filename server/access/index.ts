import { commands, unlockFields } from '../contract/resources/commands.ts';
import type { Core } from '../core.ts';
import type { LockLinks } from '../devices/lock-links.ts';
import { route } from '../http/route.ts';
import { findRow } from '../resources/reading.ts';
import { OpenRecords } from './open-records.ts';
import { RemoteUnlock } from './remote-unlock.ts';
import { commandStore, openRecordStore } from './stores.ts';

/** Opening doors, and the record of every opening. */
export function createAccess(core: Core, links: LockLinks) {
  const unlock = new RemoteUnlock(core, links);
  const records = new OpenRecords(core);
  core.journal.on('lock.event', async (tx, entries) => {
    await records.take(tx, entries, await unlock.takeAnswers(tx, entries));
  });

  const sent = commandStore();
  const unlockRoute = route({
    method: 'POST',
    path: '/locks/:id/unlock',
    summary:
      'Send a signed unlock that is good for 10 seconds. Answers 409 when the lock is offline',
    access: ['locks:unlock'],
    body: unlockFields,
    status: 202,
    attempt: { action: 'unlock' },
    returns: { row: commands },
    handle: async ({ caller, id, body }) =>
      findRow(core.reads, sent, caller, await unlock.send(caller, id, body)),
  });
  return { unlock, stores: [openRecordStore(), sent], routes: [unlockRoute] };
}
