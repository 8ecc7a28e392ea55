import Sqlite from 'better-sqlite3';
import { databaseFile } from '../../server/system/data-folder.ts';
import type { SimulatedLock } from '../../simulator/simulated-lock.ts';
import type { MixedLoad } from './mixed-load.ts';

interface Stored {
  place: number;
  deviceNo: string;
  seq: number;
  type: string;
  method: string | null;
  commandId: string | null;
}

/** Holds the database of a stopped appliance against what the locks and the callers were told. */
export class Audit {
  private readonly stored = new Set<string>();
  private readonly openedBy = new Map<string, string>();
  private unlockings = 0;
  private readUpTo = 0;

  constructor(
    private readonly data: string,
    private readonly locks: SimulatedLock[],
    private readonly load: MixedLoad,
  ) {}

  /** Before the next start, which would ask the locks for a lost event and so hide the loss. */
  checkEvents() {
    const query = `select rowid as place, body ->> 'deviceNo' as deviceNo, body ->> '$.event.seq' as seq,
      body ->> '$.event.type' as type, body ->> '$.event.method' as method, body ->> '$.event.commandId' as commandId
      from journal where rowid > ? and type = 'lock.event' order by rowid`;
    this.reading((db) => {
      for (const event of db.prepare<[number], Stored>(query).iterate(this.readUpTo))
        this.take(event);
    });
    for (const { deviceNo, log } of this.locks.map(({ firmware }) => firmware)) {
      const pending = new Set([...log.pending()].map(({ seq }) => seq));
      for (let seq = 1; seq <= log.lastSeq; seq++)
        if (!pending.has(seq) && !this.stored.has(`${deviceNo} ${seq}`))
          throw new Error(`event ${seq} of ${deviceNo} was acknowledged and is lost`);
    }
  }

  /** Returns what it counted. */
  checkTables(): string {
    return this.reading((db) => {
      const column = (query: string) => db.prepare(query).pluck().all();
      for (const [table, ids] of Object.entries(this.load.made)) {
        const found = new Set(column(`select id from ${table}`));
        const lost = ids.find((id) => !found.has(id));
        if (lost) throw new Error(`row ${lost} of ${table} was confirmed and is lost`);
      }
      const ordered = new Set(
        column(`select commands.id || "deviceNo" from commands join locks on locks.id = "lockId"`),
      );
      const left = new Map(this.load.unlocksAsked);
      for (const [commandId, deviceNo] of this.openedBy) {
        const asked = left.get(deviceNo) ?? 0;
        if (asked === 0 || !ordered.has(commandId + deviceNo))
          throw new Error(`${deviceNo} opened unasked`);
        left.set(deviceNo, asked - 1);
      }
      const [events] = column("select count(*) from journal where type = 'lock.event'");
      if (events !== this.stored.size)
        throw new Error(`${events} events are left of ${this.stored.size}`);
      const [records] = column(
        "select count(*) from open_records where type in ('unlock', 'exit')",
      );
      if (records !== this.unlockings)
        throw new Error(`${this.unlockings} unlockings have ${records} records`);
      if (this.openedBy.size === 0)
        throw new Error('no remote unlock got through, so none was checked');
      return `${events} events, ${records} records, ${this.openedBy.size} remote unlocks, ${this.load.made.customers.length} other writes`;
    });
  }

  private take({ place, deviceNo, seq, type, method, commandId }: Stored) {
    this.readUpTo = place;
    if (this.stored.has(`${deviceNo} ${seq}`))
      throw new Error(`event ${seq} of ${deviceNo} is stored twice`);
    this.stored.add(`${deviceNo} ${seq}`);
    if (type !== 'unlocked') return;
    this.unlockings++;
    if (method === 'exit') return;
    if (!commandId || this.openedBy.has(commandId))
      throw new Error(`event ${seq} of ${deviceNo} has no command of its own`);
    this.openedBy.set(commandId, deviceNo);
  }

  private reading<Result>(read: (db: Sqlite.Database) => Result): Result {
    const db = new Sqlite(databaseFile(this.data), { readonly: true });
    try {
      return read(db);
    } finally {
      db.close();
    }
  }
}
