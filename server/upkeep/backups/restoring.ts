import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type Sqlite from 'better-sqlite3';
import { connectForReading, connectForWriting } from '../../db/connection.ts';
import { refuseNewerFormat } from '../../db/database.ts';
import { inspectFile } from '../../db/inspect.ts';
import { databaseFile, restoringMark } from '../../system/data-folder.ts';
import { Fatal } from '../../system/fatal.ts';
import { isoTime } from '../../system/iso-time.ts';
import { type AdoptedKey, readSigner } from '../../system/signing-key.ts';
import type { Restored } from '../restored.ts';
import { privateFile, readArchive } from './archive.ts';
import { belongsInBackup, DATABASE, FILES, KEYS } from './contents.ts';

const SIGNING_KEY = 'signing-key.pem';

interface Order {
  data: string;
  file: string;
  passphrase?: string;
  /** Even a backup that failed its check, or one of another appliance than the folder's. */
  force: boolean;
  now: number;
}

/** Plain SQL on the first migration's tables, because the database may be of any release. */
function factsOf(connection: Sqlite.Database) {
  const one = <Value>(query: string) => connection.prepare<[], Value>(query).pluck().get();
  const stream = one<string>("select value from settings where key = 'journalStream'") ?? '';
  const last = connection
    .prepare<[string], { at: number }>(
      'select at from journal where stream = ? order by position desc limit 1',
    )
    .get(stream);
  const head = connection
    .prepare<[string], NonNullable<Restored['follows']>>(
      'select id as stream, "headPosition" as position, "headHash" as hash from journal_streams where id = ?',
    )
    .get(stream);
  const hasList = one("select 1 from sqlite_master where name = 'revocations'");
  return {
    nodeId: one<string>("select value from settings where key = 'nodeId'"),
    listVersion: Math.max(
      hasList ? (one<number>('select max(version) from revocations') ?? 0) : 0,
      Number(one("select value from settings where key = 'listGeneration'") ?? 0),
    ),
    lastAt: last?.at,
    offBoxAt: one<string>("select value from settings where key = 'offBoxAt'"),
    keys: JSON.parse(
      one<string>("select value from settings where key = 'signingKeys'") ?? '[]',
    ) as AdoptedKey[],
    head,
  };
}

/** Undefined if there is none, or it is past reading. */
function factsOfReplaced(file: string) {
  let connection: Sqlite.Database | undefined;
  try {
    connection = connectForReading(file);
    return factsOf(connection);
  } catch {
    return undefined;
  } finally {
    connection?.close();
  }
}

/** The keys that came after the backup's, if the folder still has the last of them. Locks trust that one. */
function keysSince(ofBackup: AdoptedKey[], replaced: AdoptedKey[], data: string): AdoptedKey[] {
  const place = replaced.findLastIndex(({ kid }) => kid === ofBackup.at(-1)?.kid);
  const later = place < 0 ? [] : replaced.slice(place + 1);
  try {
    return readSigner(join(data, SIGNING_KEY)).kid === later.at(-1)?.kid ? later : [];
  } catch {
    return [];
  }
}

/** Leaves the appliance a note, which it acts on at its next start. Without a stream it begins a new one. */
function markRestored(file: string, { data, force, now }: Order, backupAt: number) {
  const replaced = factsOfReplaced(databaseFile(data));
  const connection = connectForWriting(file);
  try {
    refuseNewerFormat(connection, 'the backup');
    const { nodeId, head, keys } = factsOf(connection);
    const isSame = replaced?.nodeId === nodeId;
    // A folder that has only been started, to see that the new box works, holds nothing.
    const isInUse = replaced && !isSame && hasSites(databaseFile(data));
    if (isInUse && !force)
      throw new Fatal(
        `${resolve(data)} holds the sites of another appliance than this backup’s; add --force to replace them`,
      );
    const restored: Restored = {
      backupAt,
      lostUntil: isSame ? Math.max(backupAt, replaced?.lastAt ?? now) : Math.max(backupAt, now),
      follows: head,
      listVersion: isSame ? (replaced?.listVersion ?? 0) : 0,
    };
    const laterKeys = isSame ? keysSince(keys, replaced?.keys ?? [], data) : [];
    const set = connection.prepare('insert or replace into settings (key, value) values (?, ?)');
    connection.prepare("delete from settings where key = 'journalStream'").run();
    set.run('restored', JSON.stringify(restored));
    set.run('laterKeys', JSON.stringify(laterKeys));
    // A backup that comes to another folder has been off the box.
    set.run('offBoxAt', isSame ? (replaced?.offBoxAt ?? '0') : String(backupAt));
    return { restored, keepsKey: laterKeys.length > 0 };
  } finally {
    connection.close();
  }
}

function hasSites(file: string): boolean {
  const connection = connectForReading(file);
  try {
    return connection.prepare('select 1 from sites limit 1').get() !== undefined;
  } finally {
    connection.close();
  }
}

/** What it replaces is moved aside and never deleted. Returns that folder, if there was anything. */
async function swapIn(unpacked: string, data: string, names: string[], now: number) {
  const aside = join(data, `replaced-${isoTime(now).replace(/[-:.]/g, '')}`);
  const old = [...names, `${DATABASE}-wal`, `${DATABASE}-shm`, `${SIGNING_KEY}.next`].filter(
    (name) => existsSync(join(data, name)),
  );
  await writeFile(restoringMark(data), '', { flush: true });
  if (old.length > 0) await mkdir(aside, { mode: 0o700 });
  for (const name of old) await rename(join(data, name), join(aside, name));
  for (const name of names)
    if (existsSync(join(unpacked, name))) await rename(join(unpacked, name), join(data, name));
  await rm(restoringMark(data));
  return old.length > 0 ? aside : undefined;
}

/** The folder must be claimed. Nothing in it changes until all of the backup has been unpacked and checked. */
export async function restoreBackup(order: Order) {
  const { file, passphrase, force, now } = order;
  const data = resolve(order.data);
  const unpacked = join(data, '.unpacked');
  await rm(unpacked, { recursive: true, force: true });
  try {
    const manifest = await readArchive(file, passphrase, async (name) => {
      if (!belongsInBackup(name)) throw new Error(`it holds ${JSON.stringify(name)}`);
      await mkdir(dirname(join(unpacked, name)), { recursive: true, mode: 0o700 });
      return privateFile(join(unpacked, name));
    });
    if (manifest.fault && !force)
      throw new Fatal(
        `this backup failed its check (${manifest.fault}); use an earlier one, or add --force`,
      );
    const database = join(unpacked, DATABASE);
    if (!manifest.fault)
      await inspectFile(database, async () => {}).catch((error: Error) => {
        throw new Fatal(error.message.replaceAll(database, `the database in ${file}`));
      });
    const { restored, keepsKey } = markRestored(database, order, manifest.createdAt);
    const keys = KEYS.filter((name) => !(keepsKey && name === SIGNING_KEY));
    const names = [...keys, ...(manifest.withFiles ? FILES : []), DATABASE];
    return { manifest, restored, keepsKey, aside: await swapIn(unpacked, data, names, now) };
  } finally {
    await rm(unpacked, { recursive: true, force: true });
  }
}
