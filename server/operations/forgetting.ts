import { RESOURCES } from '../contract/resources/index.ts';
import type { Db } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import { type PersonalPart, withoutParts } from '../journal/personal.ts';
import type { StoredChange } from './changes.ts';

/** The rows that describe a person: their account, their registration, or both. */
export type Person = string[];

/** The log is also the index of which journal entries concern whom. */
export function entriesConcerning(db: Db, person: Person) {
  return db
    .selectFrom('operations')
    .select('id')
    .where((eb) => eb('actorId', 'in', person).or('targetId', 'in', person));
}

/** Erases the person from these log entries and from their journal entries. Others' data stays. */
export async function forget(tx: Tx, person: Person, entries: { id: string }[]) {
  for (const { id } of entries) {
    const entry = await tx.db
      .selectFrom('operations')
      .selectAll()
      .where('id', '=', id)
      .executeTakeFirstOrThrow();
    const isSubject = person.includes(entry.targetId ?? '');
    // Someone who was not signed in, at a sign-in or a registration, was most likely they.
    const isActor = entry.actorId === null || person.includes(entry.actorId);
    await tx.db
      .updateTable('operations')
      .set({
        ...(isActor && { address: null }),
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
