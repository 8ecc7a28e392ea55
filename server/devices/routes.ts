import { sql } from 'kysely';
import type { TrustedKey } from '../../drivers/lock/signing.ts';
import { type LockSetup, type LockSummary, SUMMARY_FILTERS } from '../contract/resources/locks.ts';
import type { Core } from '../core.ts';
import { bit } from '../db/column-types.ts';
import { type Route, route } from '../http/route.ts';
import type { Viewer } from '../identity/rights.ts';
import { columnOf } from '../resources/columns.ts';
import { visibleRows } from '../resources/scoped-rows.ts';
import type { ResourceStore } from '../resources/store.ts';
import { isBehindSilence } from '../sync/silence.ts';
import { isNotRetired, isServing } from './lock-conditions.ts';
import type { LockLinks } from './lock-links.ts';
import { reissueSecrets } from './secrets.ts';

/** Mount these before the generic routes of locks, whose `:id` would match "summary" and "setup". */
export function deviceRoutes(
  core: Core,
  store: ResourceStore,
  links: LockLinks,
  key: TrustedKey,
): Route[] {
  return [
    route({
      method: 'GET',
      path: '/locks/summary',
      summary:
        'How many locks in scope are online, offline, sleeping, passive, locked down, unlocked, open, abnormal and not in service, and the availability of those in service',
      access: ['locks:view'],
      handle: ({ caller }) => summarise(core, store, caller),
    }),
    route({
      method: 'GET',
      path: '/locks/setup',
      summary: 'The MQTT port and the public key that a lock needs',
      access: ['locks:view', 'locks:create', 'locks:secret', 'locks:replace', 'gateways:create'],
      handle(): LockSetup {
        const { mqttPort, mqttsPort = null, tls } = links.listeners;
        const certificate = tls?.certificate.fingerprint ?? null;
        return { mqttPort, mqttsPort, certificate, kid: key.kid, publicKey: key.publicKey };
      },
    }),
    route({
      method: 'POST',
      path: '/locks/:id/secret',
      summary: 'Issue a new secret, shown this once. The old one stops working at once',
      access: ['locks:secret'],
      attempt: { action: 'secret-issued' },
      handle: async ({ caller, id }) => ({
        secret: (await reissueSecrets(core, links, caller, [id]))[0]?.secret,
      }),
    }),
  ];
}

async function summarise(core: Core, store: ResourceStore, viewer: Viewer) {
  const counts = Object.entries(SUMMARY_FILTERS).map(([name, [property, value]]) => {
    const stored = typeof value === 'boolean' ? bit(value) : value;
    return sql<number>`count(case when ${columnOf(store, viewer, property)} = ${stored} then 1 end)`.as(
      name,
    );
  });
  const query = visibleRows(core.reads, store, viewer.scope)
    .select([sql<number>`count(*)`.as('total'), ...counts])
    .select(
      sql`count(case when ${isServing} and (locks.passive = 1 or ${isBehindSilence('locks')}) then 1 end)`.as(
        'unwatched',
      ),
    )
    .where(isNotRetired('locks'));
  const summaries = await core.slowReads.all(
    query.$castTo<Omit<LockSummary, 'availability'> & { unwatched: number }>(),
  );
  return summaries.map(({ unwatched, ...summary }): LockSummary => {
    const serving = summary.total - summary.notInService - unwatched;
    return { ...summary, availability: serving > 0 ? 1 - summary.offline / serving : null };
  })[0];
}
