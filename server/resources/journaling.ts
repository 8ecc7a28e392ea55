import { applies } from '../contract/fields.ts';
import { readFields } from '../contract/resource.ts';
import type { Core } from '../core.ts';
import type { Tx } from '../db/write-queue.ts';
import type { Values } from '../http/validate.ts';
import { changedValues } from '../journal/changed-values.ts';
import type { Entry } from '../journal/entries.ts';
import type { ResourceStore, Write } from './store.ts';

/** Gives each write its journal entry, and tells the live stream. */
export async function journalWrites(
  { journal, changes: feed }: Core,
  tx: Tx,
  { resource: { name, fields } }: ResourceStore,
  writes: readonly Write[],
) {
  const inputs = readFields(fields).flatMap(([field, { input }]) => (input ? [field] : []));
  const entries = writes.map(({ action, author, id, revision, before, changes }): Entry => {
    const applying = (names: string[], row: Values) =>
      names.filter((field) => !fields[field] || applies(fields[field], row));
    const changed = before ? Object.keys(changes) : applying(Object.keys(changes), changes);
    const { chained, personal } =
      action === 'deleted'
        ? changedValues(fields, applying(inputs, before ?? {}), { before })
        : changedValues(fields, changed, { before, after: changes });
    const body = {
      resource: name,
      id,
      revision,
      ...chained,
      ofMany: author.ofMany,
      step: author.step,
      synced: author.synced,
      pleaded: author.pleaded,
    };
    return {
      type: `row.${action}`,
      body,
      actor: author.actor,
      personal: author.synced ? undefined : personal,
    };
  });
  await journal.append(tx, entries);

  // A row that refers to something else may have left a scope, where its id would no longer be heard.
  const moves = ({ action, changes }: Write) =>
    action === 'updated' && Object.keys(changes).some((key) => 'resource' in (fields[key] ?? {}));
  feed.changed(tx, name, writes.some(moves) ? null : writes.map(({ id }) => id));
}
