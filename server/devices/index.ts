import type { Signer } from '../../drivers/lock/signing.ts';
import type { Core } from '../core.ts';
import { gapStore, setAsideStore } from './diagnostic-stores.ts';
import { Ingest } from './ingest.ts';
import { LockLinks } from './lock-links.ts';
import { LockStates } from './lock-states.ts';
import { lockStore } from './lock-store.ts';
import { deviceRoutes } from './routes.ts';

/** Locks: their rows, their connections, and what they report. */
export function createDevices(core: Core, signer: Signer) {
  const states = new LockStates();
  const links = new LockLinks(core, signer, new Ingest(core, states));
  const locks = lockStore(states, links);
  return {
    links,
    stores: [locks, setAsideStore(), gapStore()],
    routes: deviceRoutes(core, locks, links, signer),
    async start() {
      await core.writes.run((tx) => states.markAllOffline(tx));
      await links.start();
    },
  };
}
