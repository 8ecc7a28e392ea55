import { open } from 'node:fs/promises';
import * as z from 'zod';
import { errorCode } from '../../system/fatal.ts';
import type { MediaFiles } from '../../video/media/files.ts';
import type { Bell } from '../bell.ts';
import { Lane, MEDIA_FILES, NAMED_BY } from '../carried-tables.ts';
import { LinkError } from './client.ts';
import { type Note, rowsNoted, strikeOut } from './outbox.ts';
import type { Session } from './session.ts';

const RETRY_MS = 60_000;

interface Needs {
  media: MediaFiles;
  bell: Bell;
  /** Whether nothing more urgent is waiting. */
  isTheirTurn(): boolean;
}

/** Carries files both ways on a connection of their own, so that a large one keeps no alarm waiting. */
export async function carryFiles(session: Session, { media, bell, isTheirTurn }: Needs) {
  const { core, signal, share } = session;
  /** When each that the centre has refused may be tried again. */
  const refused = new Map<string, number>();
  const attempt = async (key: string, step: () => Promise<void>) => {
    if ((refused.get(key) ?? -Infinity) > core.clock.elapsed()) return;
    refused.delete(key);
    await step().catch((err) => {
      if (err instanceof LinkError && (err.fault !== 'failed' || err.reason === 'say-hello'))
        throw err;
      core.log.warn({ err, key }, 'a file was not carried, and will be tried again');
      refused.set(key, core.clock.elapsed() + RETRY_MS);
    });
  };
  while (!signal.aborted) {
    for (const key of await share.awaitingFiles())
      await attempt(key, () => share.fetchFile(session, key));
    for (
      let note = await noteAfter(session);
      note && isTheirTurn();
      note = await noteAfter(session, note)
    ) {
      const due = note;
      if (!(await awaitsItsRow(session, due)))
        await attempt(due.rowKey, () => send(session, media, due));
    }
    await bell.wait(RETRY_MS, signal);
  }
}

function noteAfter({ core }: Session, last?: Note) {
  const { tableName = '', rowKey = '' } = last ?? {};
  return core.reads
    .selectFrom('outbox')
    .selectAll()
    .where('lane', '=', Lane.files)
    .where(({ eb, refTuple, tuple }) =>
      eb(refTuple('tableName', 'rowKey'), '>', tuple(tableName, rowKey)),
    )
    .orderBy('tableName')
    .orderBy('rowKey')
    .limit(1)
    .executeTakeFirst();
}

/** The centre takes no file of a row that it lacks. The sender rings again when that has gone. */
async function awaitsItsRow({ core: { reads } }: Session, { tableName, rowKey }: Note) {
  const attachment = reads.selectFrom('attachments').select('ownerId').where('id', '=', rowKey);
  const ownerId =
    tableName === 'attachments'
      ? (await attachment.executeTakeFirst())?.ownerId
      : rowKey.split('/').at(-1);
  const owed = await reads
    .selectFrom('outbox')
    .select('rowKey')
    .where('lane', '=', Lane.present)
    .where('tableName', 'in', ['media', ...(NAMED_BY.key ?? []), ...(NAMED_BY.ownerId ?? [])])
    .where('rowKey', '=', ownerId ?? '')
    .executeTakeFirst();
  return owed !== undefined;
}

async function send(session: Session, media: MediaFiles, note: Note) {
  const { core, vault, run } = session;
  if (note.tableName === MEDIA_FILES) await sendMedia(session, media, note.rowKey);
  else
    await session.post(
      '/attachments',
      { run, tables: await rowsNoted(core.reads, vault, [note]) },
      z.unknown(),
    );
  await core.writes.run((tx) => strikeOut(tx, [note]));
}

async function sendMedia({ core, client, signal, run }: Session, media: MediaFiles, id: string) {
  const row = await core.reads
    .selectFrom('media')
    .select(['id', 'kind', 'createdAt'])
    .where('id', '=', id)
    .where('deletedAt', 'is', null)
    .executeTakeFirst();
  if (!row) return;
  for (const part of ['thumbnail', 'name'] as const) {
    const file = await open(media.pathOf(row, part)).catch((error) => {
      if (errorCode(error) !== 'ENOENT') throw error;
    });
    if (!file) continue;
    const path = `/media/${id}?run=${run}&part=${part === 'name' ? 'file' : part}`;
    await client.upload(path, file.createReadStream(), (await file.stat()).size, { signal });
  }
}
