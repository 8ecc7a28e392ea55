import { sql } from 'kysely';
import { windowsOf } from '../access/deciding/hours.ts';
import { isAtLeast, LEVELS, type Notice } from '../contract/alarms.ts';
import { hasRecipients } from '../contract/resources/notification-channels.ts';
import { listed, notificationRules } from '../contract/resources/notifications.ts';
import type { Core } from '../core.ts';
import { isOneOf } from '../db/expressions.ts';
import { newId } from '../db/ids.ts';
import type { Db, Tables } from '../db/tables.ts';
import type { Appended } from '../journal/journal.ts';
import { districtTree } from '../sites/district-tree.ts';
import { addressOn, digestOf, masked } from './addresses.ts';
import { type Person, peopleFor } from './people.ts';

const PRIORITIES = Object.keys(notificationRules.fields.leastPriority.options);
/** Above any place in the journal. */
const LEVEL_STEP = 1e12;
const OVER_A_WEEK_MS = 8 * 86_400_000;
/** The addressee of a notice for a person in charge whom the site does not have. */
export const NOBODY = 'nobody';

export type StoredDelivery = Tables['deliveries'];
type Rule = Awaited<ReturnType<typeof rulesInUse>>[number];
type Site = Awaited<ReturnType<typeof sitesOf>>[number];
/** `same` is shared by all the ways of naming one destination. */
type Target = Pick<StoredDelivery, 'addressee' | 'accountId' | 'masked'> & { same: string };

async function rulesInUse(db: Db) {
  const rules = await db
    .selectFrom('notification_rules as rule')
    .innerJoin('notification_channels as channel', 'channel.id', 'rule.channelId')
    .selectAll('rule')
    .select(['channel.kind', 'channel.gatherS'])
    .select([
      sql<string | null>`(select string_agg("accountId", ',') from notification_accounts
        where "ruleId" = rule.id)`.as('accounts'),
      sql<string | null>`(select string_agg(id, ',') from districts
        where id in ${districtTree(sql.ref('rule.districtId'))})`.as('districts'),
    ])
    .where('rule.deletedAt', 'is', null)
    .where('rule.enabled', '=', 1)
    .where('channel.enabled', '=', 1)
    .orderBy('rule.createdAt')
    .execute();
  return rules.map((rule) => ({
    ...rule,
    types: listed(rule.types),
    accounts: listed(rule.accounts),
    districts: new Set(listed(rule.districts)),
  }));
}

/** An alarm about an edge, or the appliance, has that as its site, which every rule without a district covers. */
async function sitesOf(db: Db, ids: string[], timeZone: string) {
  const sites = await db
    .selectFrom('sites')
    .select(['id', 'districtId', 'priority', 'timeZone', 'contactPhone'])
    .where(isOneOf('id', ids))
    .execute();
  const known = new Set(sites.map(({ id }) => id));
  const nowhere = { districtId: null, priority: 'critical', timeZone, contactPhone: null };
  return [...sites, ...ids.filter((id) => !known.has(id)).map((id) => ({ id, ...nowhere }))];
}

function wants(rule: Rule, { kind, escalation, level, type }: Notice) {
  const isReached = rule.fromEscalation > 0 && escalation >= rule.fromEscalation;
  const wanted = {
    raised: rule.onRaised,
    escalated: isReached,
    // Whoever hears only of escalations does not hear of the end of an alarm that never had one.
    cleared: rule.onCleared && (rule.onRaised || rule.fromEscalation === 0 || isReached),
  };
  const isOfType = rule.types.length === 0 || rule.types.includes(type);
  return wanted[kind] && isOfType && isAtLeast(level, rule.leastLevel);
}

const covers = (rule: Rule, site: Site) =>
  PRIORITIES.indexOf(site.priority) >= PRIORITIES.indexOf(rule.leastPriority) &&
  (!rule.districtId || rule.districts.has(site.districtId ?? ''));

function memo<Value>(make: (key: string) => Value) {
  const made = new Map<string, Value>();
  return (key: string) => {
    if (!made.has(key)) made.set(key, make(key));
    return made.get(key) as Value;
  };
}

function targetsOf(rule: Rule, site: Site, people: Person[], digest: (address: string) => string) {
  const target = (addressee: string): Target => ({
    addressee,
    same: addressee,
    accountId: null,
    masked: null,
  });
  if (!hasRecipients(rule.kind)) return [target('')];
  const { contactPhone } = site;
  const inScope = people.filter(({ siteIds }) => siteIds.has(site.id));
  const accounts = inScope.filter(({ id }) => rule.accounts.includes(id));
  const typed = listed(rule.addresses);
  const missing: Target[] = [];
  if (rule.inCharge) {
    // A site has only a phone number for them, so mail goes to the account that has that number.
    const theirs = inScope.filter(({ phone }) => phone && phone === contactPhone);
    if (rule.kind === 'gateway' && contactPhone) typed.push(contactPhone);
    else if (theirs.length > 0) accounts.push(...theirs);
    else missing.push(target(NOBODY));
  }
  return [
    ...accounts.map((person): Target => {
      const address = addressOn(rule.kind, person);
      const same = address ? digest(address) : person.id;
      return { addressee: person.id, same, accountId: person.id, masked: null };
    }),
    ...typed.map((address): Target => ({ ...target(digest(address)), masked: masked(address) })),
    ...missing,
  ];
}

/** Who is to hear of each notice, and when. Its statements are as many for 500 notices as for one. */
export async function deliveriesFor(
  { clock, config }: Core,
  db: Db,
  entries: Appended<'alarm.notice'>[],
): Promise<StoredDelivery[]> {
  const rules = (await rulesInUse(db)).filter((rule) =>
    entries.some(({ body }) => wants(rule, body)),
  );
  if (rules.length === 0) return [];
  const siteIds = [...new Set(entries.map(({ body }) => body.siteId))];
  const sites = new Map(
    (await sitesOf(db, siteIds, config.timeZone)).map((site) => [site.id, site]),
  );
  const accountIds = rules.flatMap(({ accounts }) => accounts);
  const phones = rules.some(({ inCharge, kind }) => inCharge && kind === 'email')
    ? [...sites.values()].flatMap(({ contactPhone }) => contactPhone ?? [])
    : [];
  const named = sql<boolean>`(${isOneOf('accounts.id', accountIds)} or ${isOneOf('accounts.phone', phones)})`;
  const people = accountIds.length + phones.length > 0 ? await peopleFor(db, named, siteIds) : [];

  const now = clock.now();
  const digest = memo((address) => digestOf(address, config.current.country));
  const opening = memo((key) => {
    const [zone = '', hours = ''] = key.split('\n');
    return windowsOf(hours, zone, now, now + OVER_A_WEEK_MS)[0]?.[0] ?? now;
  });
  return entries.flatMap(({ body, position }) => {
    const { alarmId, siteId, kind, type, level } = body;
    const site = sites.get(siteId);
    if (!site) return [];
    const notice = JSON.stringify(body);
    const urgency = Object.keys(LEVELS).indexOf(level) * LEVEL_STEP + position;
    const rows = new Map<string, StoredDelivery & { dueAt: number }>();
    for (const rule of rules.filter((one) => wants(one, body) && covers(one, site))) {
      const opensAt = rule.hours ? opening(`${site.timeZone}\n${rule.hours}`) : now;
      const isHeld = opensAt > now;
      const dueAt = isHeld ? opensAt : rule.gatherS && now + rule.gatherS * 1000;
      for (const target of targetsOf(rule, site, people, digest)) {
        // Two mail channels end in one inbox. Two gateways may be a text and a call.
        const key = `${rule.kind === 'email' ? '' : rule.channelId} ${target.same}`;
        if (dueAt >= (rows.get(key)?.dueAt ?? Infinity)) continue;
        // Spelt out, since spreading is several times slower.
        rows.set(key, {
          id: newId(),
          alarmId,
          siteId,
          channelId: rule.channelId,
          ruleId: rule.id,
          addressee: target.addressee,
          accountId: target.accountId,
          masked: target.masked,
          kind,
          type,
          level,
          notice,
          urgency,
          dueAt,
          createdAt: now,
          status: isHeld ? 'held' : 'waiting',
          attempts: 0,
          messageId: null,
          together: null,
          sentAt: null,
          cause: null,
          detail: null,
        });
      }
    }
    return [...rows.values()];
  });
}
