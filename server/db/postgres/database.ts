import type { Compilable } from 'kysely';
import { Fatal } from '../../system/fatal.ts';
import type { Database } from '../database.ts';
import type { Db } from '../tables.ts';
import { WriteQueue } from '../write-queue.ts';
import { Presence } from './presence.ts';
import { bringUpToDate, checkFormat } from './schema.ts';
import { PostgresServer } from './server.ts';
import { ShortLivedTable } from './short-lived.ts';

/** Apart, so that no search or count can keep a lookup waiting. */
const CONNECTIONS = { reads: 4, slowReads: 4, shortLived: 2 };

export async function openPostgres(url: string): Promise<Database> {
  const server = new PostgresServer(url);
  const writer = server.writer();
  const reads = server.reader(CONNECTIONS.reads);
  const slow = server.reader(CONNECTIONS.slowReads);
  const side = server.sideWriter(CONNECTIONS.shortLived);
  const presence = new Presence(server, new ShortLivedTable(side));
  // Old versions of rows are left to the server's vacuum, and commits are always synced.
  const writes = new WriteQueue(
    writer,
    async () => true,
    () => {},
  );
  const close = async () => {
    await writes.close();
    await presence.close();
    await Promise.all([slow, reads, side, writer].map((db) => db.destroy()));
  };
  try {
    await bringUpToDate(writer, server.name);
    await server.learnColumns(writer);
    await presence.open();
  } catch (error) {
    await close();
    throw server.explain(error);
  }
  return {
    dialect: 'postgres',
    reads,
    slowReads: {
      all: async <Row>(builder: Compilable<Row>) =>
        (await slow.executeQuery(builder.compile())).rows,
    },
    writes,
    signals: presence.signals,
    peers: presence,
    close,
  };
}

/** Lets `read` see one snapshot of the database. It writes nothing, and keeps no writer waiting. */
export async function inspectPostgres<Result>(url: string, read: (db: Db) => Promise<Result>) {
  const server = new PostgresServer(url);
  const db = server.reader(1);
  try {
    if ((await checkFormat(db, server.name)) === 0)
      throw new Fatal(`${server.name} is not a Sitewarden database`);
    await server.learnColumns(db);
    return await db.transaction().setIsolationLevel('repeatable read').execute(read);
  } catch (error) {
    throw server.explain(error);
  } finally {
    await db.destroy();
  }
}
