import type { Fields } from '../contract/fields.ts';
import { commands } from '../contract/resources/commands.ts';
import type { Action, Cause } from '../contract/resources/operations.ts';
import { configFields, logoFields, mailFields } from '../contract/settings.ts';
import type { Core } from '../core.ts';
import { newId } from '../db/ids.ts';
import { type Db, untyped } from '../db/tables.ts';
import {
  ACCOUNT_EVENTS,
  type AccountEvent,
  type BeforeAndAfter,
  type Entry,
} from '../journal/entries.ts';
import type { ResourceStore } from '../resources/store.ts';
import { describeChanges, titlesOf } from './changes.ts';

const RECORDED = [
  'row.created',
  'row.updated',
  'row.deleted',
  'settings.changed',
  'mail.tested',
  'command.sent',
  'lock.secret-issued',
  'refused',
  ...ACCOUNT_EVENTS.map((event) => `account.${event}` as const),
] as const;

const SETTINGS_FIELDS = {
  'sys-config': { ...configFields, ...logoFields },
  'email-config': mailFields,
};

interface Deed extends BeforeAndAfter {
  action: Action;
  cause?: Cause;
  call?: string;
  resource?: string;
  id?: string;
  /** Those of the resource, unless given. */
  fields?: Fields;
}

function deedOf({ type, body, personal }: Entry<(typeof RECORDED)[number]>): Deed {
  const whole = ({ before, after }: BeforeAndAfter): BeforeAndAfter => {
    const erasable: BeforeAndAfter = personal ?? {};
    return { before: { ...before, ...erasable.before }, after: { ...after, ...erasable.after } };
  };
  switch (type) {
    case 'row.created':
      return { ...body, ...whole(body), action: 'created' };
    case 'row.updated':
      return {
        ...body,
        ...whole(body),
        action: body.resource === 'registrations' ? 'reviewed' : 'updated',
      };
    case 'row.deleted':
      return { ...body, ...whole(body), action: 'deleted' };
    case 'settings.changed':
      return {
        ...whole(body),
        action: 'updated',
        resource: body.section,
        fields: SETTINGS_FIELDS[body.section],
      };
    case 'mail.tested':
      return { action: 'mail', resource: 'email-config' };
    case 'command.sent': {
      const after = { reason: body.reason, ...personal };
      return {
        action: 'unlock',
        resource: 'locks',
        id: body.lockId,
        fields: commands.fields,
        after,
      };
    }
    case 'lock.secret-issued':
      return { action: 'secret-issued', resource: 'locks', id: body.lockId };
    case 'refused':
      return body;
    default: {
      const action = type.slice('account.'.length) as AccountEvent;
      return { action, resource: 'accounts', id: body.accountId, call: body.call };
    }
  }
}

/** What the row is called, and the site or account that decides who may read about it. */
async function targetOf(db: Db, store: ResourceStore | undefined, { resource, id }: Deed) {
  if (!id) return undefined;
  if (resource === 'accounts' || store?.table === 'accounts') return { subjectId: id };
  if (!store) return undefined;
  const [title] = await titlesOf(db, store, [id]);
  const siteColumn =
    store.table === 'sites' ? 'id' : store.resource.fields.siteId?.input && 'siteId';
  const site =
    siteColumn &&
    (await untyped(db)
      .selectFrom<string>(store.table)
      .select(siteColumn)
      .where('id', '=', id)
      .executeTakeFirst());
  return {
    targetName: title?.['zh-CN'],
    targetNameEn: title?.['en-US'],
    siteId: site && String(site[siteColumn]),
  };
}

/** Keeps the operation log: each thing that people did or were refused, in the same transaction. */
export function recordOperations({ journal, changes }: Core, stores: readonly ResourceStore[]) {
  journal.on(RECORDED, async (tx, entries) => {
    for (const entry of entries) {
      const deed = deedOf(entry);
      const { action, cause, call, resource, id: targetId } = deed;
      const store = stores.find((candidate) => candidate.resource.name === resource);
      const fields = deed.fields ?? store?.resource.fields ?? {};
      const changed = await describeChanges(tx.db, stores, fields, deed);
      const actorId = entry.actor?.accountId;
      const id = newId();
      await tx.db
        .insertInto('operations')
        .values({
          id,
          stream: journal.stream,
          position: entry.position,
          at: entry.at,
          actorId,
          address: entry.actor?.address,
          action,
          outcome: cause ? 'refused' : 'done',
          cause,
          call,
          resource,
          targetId,
          ...((await targetOf(tx.db, store, deed)) ?? { subjectId: cause && actorId }),
          changes: changed.length > 0 ? JSON.stringify(changed) : null,
        })
        .execute();
      changes.changed(tx, 'operations', [id]);
    }
  });
}
