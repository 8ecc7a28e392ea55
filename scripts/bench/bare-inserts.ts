import Sqlite from 'better-sqlite3';
import { report } from './report.ts';

const BATCH = 500;
const MEASURED_MS = 5000;

/** The limit: an event's text into a table with no index, synced as often as the appliance's largest batches. */
export function benchBareInserts(file: string) {
  const db = new Sqlite(file);
  db.pragma('journal_mode = WAL');
  db.pragma('synchronous = FULL');
  db.exec('create table events (device text, body text)');
  const insert = db.prepare('insert into events values (?, ?)');
  let seq = 0;
  const storeBatch = db.transaction(() => {
    for (let count = 0; count < BATCH; count++) {
      const event = { type: 'locked', epoch: 1, seq: ++seq, ts: Date.now() };
      const body = JSON.stringify({ ...event, boot: '5f1c0a9e7b3d2c48', uptimeMs: seq });
      insert.run(`BENCH${seq % 200}`, body);
    }
  });
  const began = performance.now();
  while (performance.now() < began + MEASURED_MS) storeBatch();
  const value = (seq * 1000) / (performance.now() - began);
  db.close();
  report({ name: `Bare SQLite inserts, ${BATCH} to a synced commit`, value, unit: 'rows/s' });
}
