import type { AddressInfo } from 'node:net';
import { sql } from 'kysely';
import type { TrustedKey } from '../../drivers/lock/signing.ts';
import { lockReadingFields } from '../contract/resources/lock-state.ts';
import { type LockSetup, type LockSummary, SUMMARY_FILTERS } from '../contract/resources/locks.ts';
import type { Core } from '../core.ts';
import { bit } from '../db/tables.ts';
import { ApiError } from '../http/api-error.ts';
import { type Route, route } from '../http/route.ts';
import type { Scope } from '../identity/scope.ts';
import { columnOf, findRow, visibleRows } from '../resources/reading.ts';
import type { ResourceStore } from '../resources/store.ts';
import type { LockLinks } from './lock-links.ts';
import { reissueSecret } from './secrets.ts';

const POINTS = ['battery', 'temperature', 'humidity', 'meter'] as const;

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
      summary: 'How many locks in scope are online, offline, unlocked, open and abnormal',
      access: ['locks:view'],
      handle: ({ caller }) => summarise(core, store, caller.scope),
    }),
    route({
      method: 'GET',
      path: '/locks/setup',
      summary: 'The MQTT port and the public key that a lock needs',
      access: ['locks:view', 'locks:create', 'locks:secret'],
      handle(): LockSetup {
        const { port } = links.broker.server.address() as AddressInfo;
        return { mqttPort: port, kid: key.kid, publicKey: key.publicKey };
      },
    }),
    route({
      method: 'POST',
      path: '/locks/:id/secret',
      summary: 'Issue a new secret, shown this once. The old one stops working at once',
      access: ['locks:secret'],
      handle: async ({ caller, id }) => ({
        secret: await reissueSecret(core, links, { actor: caller, scope: caller.scope }, id),
      }),
    }),
    route({
      method: 'GET',
      path: '/devices/:id/readings',
      summary:
        'The latest measurements as {point, value, unit, at}. A value is null when there is none',
      access: ['locks:view'],
      async handle({ caller, id }) {
        const lock = await findRow(core.reads, store, caller.scope, id);
        if (!lock) throw new ApiError('device-not-found');
        const items = POINTS.map((point) => ({
          point,
          value: lock[point],
          unit: lockReadingFields[point].unit,
          at: lock[point] === null ? null : lock.readingsAt,
        }));
        return { items };
      },
    }),
  ];
}

async function summarise(core: Core, store: ResourceStore, scope: Scope) {
  const counts = Object.entries(SUMMARY_FILTERS).map(([name, [property, value]]) => {
    const stored = typeof value === 'boolean' ? bit(value) : value;
    return sql<number>`count(case when ${columnOf(store, scope, property)} = ${stored} then 1 end)`.as(
      name,
    );
  });
  const query = visibleRows(core.reads, store, scope).select([
    sql<number>`count(*)`.as('total'),
    ...counts,
  ]);
  const [summary] = await core.slowReads.all(query.$castTo<LockSummary>());
  return summary;
}
