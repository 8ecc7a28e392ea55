import type { Core } from '../core.ts';
import { bulkWriter } from '../db/bulk-write.ts';
import { newId } from '../db/ids.ts';
import type { Db, Tables } from '../db/tables.ts';
import type { ResourceStore } from '../resources/store.ts';
import { describeChanges, targetsOf } from './changes.ts';

import { type Deed, deedOf, RECORDED } from './deeds.ts';

/** What each row is called, and the site or account that decides who may read about it. */
async function aboutTargets(db: Db, stores: readonly ResourceStore[], deeds: Deed[]) {
  const about = new Map<string | undefined, Partial<Tables['operations']>>();
  for (const store of stores) {
    const ids = deeds.flatMap(({ resource, id }) =>
      id && resource === store.resource.name ? [id] : [],
    );
    if (ids.length === 0) continue;
    if (store.table === 'accounts') for (const id of ids) about.set(id, { subjectId: id });
    else {
      for (const [id, { title, siteId }] of await targetsOf(db, store, ids))
        about.set(id, { targetName: title['zh-CN'], targetNameEn: title['en-US'], siteId });
    }
  }
  return about;
}

const insert = bulkWriter('operations');
const insertPeople = bulkWriter('operation_people');

/** Keeps the operation log: each thing that people did or were refused, in the same transaction. */
export function recordOperations({ journal, changes }: Core, stores: readonly ResourceStore[]) {
  const fieldsOf = (name?: string) =>
    stores.find(({ resource }) => resource.name === name)?.resource.fields ?? {};
  journal.on(RECORDED, async (tx, all) => {
    // The node where they were done has them in its log.
    const entries = all.filter(({ body }) => !('synced' in body && body.synced));
    const deeds = entries.map((entry) => {
      const deed = deedOf(entry);
      return Object.assign(deed, {
        entry,
        declared: !deed.fields,
        fields: deed.fields ?? fieldsOf(deed.resource),
      });
    });
    const about = await aboutTargets(tx.db, stores, deeds);
    const described = await describeChanges(tx.db, stores, deeds);
    const rows = deeds.map(
      ({ entry, action, cause, call, resource, id }, place): Tables['operations'] => {
        const actorId = entry.actor?.accountId ?? null;
        const target = about.get(id);
        return {
          id: newId(),
          stream: journal.stream,
          position: entry.position,
          at: entry.at,
          actorId,
          address: entry.actor?.address || null,
          action,
          outcome: cause ? 'refused' : 'done',
          cause: cause ?? null,
          call: call ?? null,
          resource: resource ?? null,
          targetId: id ?? null,
          targetName: target?.targetName ?? null,
          targetNameEn: target?.targetNameEn ?? null,
          siteId: target?.siteId ?? null,
          subjectId: target ? (target.subjectId ?? null) : cause ? actorId : null,
          changes: described[place]?.length ? JSON.stringify(described[place]) : null,
        };
      },
    );
    await insert(tx.db, rows);
    const named = rows.flatMap(({ id: operationId }, place) => {
      const values = (described[place] ?? []).flatMap(({ people, before, after }) =>
        people ? [before, after] : [],
      );
      const ids = new Set(values.flatMap((value) => (value ? String(value).split(' ') : [])));
      return [...ids].map((accountId) => ({ operationId, accountId }));
    });
    await insertPeople(tx.db, named);
    changes.changed(
      tx,
      'operations',
      rows.map(({ id }) => id),
    );
  });
}
