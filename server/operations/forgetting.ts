import { sql } from 'kysely';
import { RESOURCES } from '../contract/resources/index.ts';
import type { Core } from '../core.ts';
import { flagOf, isOneOf } from '../db/expressions.ts';
import type { Db } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import { type PersonalPart, withoutParts } from '../journal/personal.ts';
import type { StoredChange } from './changes.ts';

const RETRY_MS = 5000;

/** The rows that describe a person: their account, their registration, or both. */
export type Person = string[];

/**
 * The log is also the index of which journal entries concern whom. `isActor` is 1 where the address
 * is theirs. A refused sign-in from one that they never used is someone else's, and keeps it.
 */
export function entriesConcerning(db: Db, person: Person) {
  const theirs = (
    alias: string,
  ) => sql`(${isOneOf(`${alias}.actorId`, person)} or (${sql.ref(`${alias}.actorId`)} is null
    and ${sql.ref(`${alias}.outcome`)} = 'done' and ${isOneOf(`${alias}.targetId`, person)}))`;
  const isActor = flagOf(sql`${theirs('operations')} or (operations."actorId" is null
    and operations.address in (select used.address from operations as used where ${theirs('used')}))`);
  return (
    db
      .selectFrom('operations')
      .select(['id', isActor.as('isActor')])
      .where((eb) => eb('actorId', 'in', person).or('targetId', 'in', person))
      // Refusals first, while the addresses that they are told by are still there.
      .orderBy('outcome', 'desc')
  );
}

/** Erases the person from these log entries and from their journal entries. Others' data stays. */
export async function forget(tx: Tx, person: Person, entries: { id: string; isActor: number }[]) {
  for (const { id, isActor } of entries) {
    const entry = await tx.db
      .selectFrom('operations')
      .selectAll()
      .where('id', '=', id)
      .executeTakeFirstOrThrow();
    const isSubject = person.includes(entry.targetId ?? '');
    await tx.db
      .updateTable('operations')
      .set({
        ...(isActor === 1 && { address: null }),
        ...(isSubject && { targetName: null, targetNameEn: null, changes: impersonal(entry) }),
      })
      .where('id', '=', id)
      .execute();

    const place = { stream: entry.stream, position: entry.position };
    const stored = await tx.db
      .selectFrom('journal')
      .select('personal')
      .where((eb) => eb.and(place))
      .executeTakeFirst();
    if (!stored?.personal) continue;
    const parts: PersonalPart[] = [
      ...(isActor ? ['actor' as const] : []),
      ...(isSubject ? ['subject' as const] : []),
    ];
    await tx.db
      .updateTable('journal')
      .set({ personal: withoutParts(stored.personal, parts) })
      .where((eb) => eb.and(place))
      .execute();
  }
}

/** What an account was allowed stays on record. Who it was does not. */
function impersonal({ resource, changes }: { resource: string | null; changes: string | null }) {
  const fields = RESOURCES.find(({ name }) => name === resource)?.fields;
  const all: StoredChange[] = JSON.parse(changes ?? '[]');
  const kept = all.filter(({ field }) => !fields?.[field]?.personal);
  return kept.length > 0 ? JSON.stringify(kept) : null;
}

/** Ends an erasure: the database's log still holds the rows as they were. It retries if that is in use. */
export async function dropOldVersions(core: Core) {
  const dropped = await core.writes.dropOldVersions().catch((err) => {
    core.log.error({ err }, 'could not empty the database’s log');
    return false;
  });
  if (!dropped) core.clock.after(RETRY_MS, () => dropOldVersions(core));
}
