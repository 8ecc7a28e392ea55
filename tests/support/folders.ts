import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { onTestFinished } from 'vitest';
import { dumpPostgres, queryPostgresNow } from './postgres.ts';

/** The URL for each folder whose appliance is on PostgreSQL. */
export const databaseOf = new Map<string, string>();

export function temporaryFolder(place = tmpdir()) {
  const folder = mkdtempSync(join(place, 'sitewarden-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs SQL on the database from outside the appliance, as someone with the file could. */
export function runSql(folder, statement, ...parameters) {
  if (databaseOf.has(folder))
    return queryPostgresNow(databaseOf.get(folder), statement, ...parameters);
  const db = new Sqlite(join(folder, 'sitewarden.db'));
  try {
    const prepared = db.prepare(statement);
    return prepared.reader ? prepared.all(parameters) : prepared.run(parameters);
  } finally {
    db.close();
  }
}

/** What a copy of the appliance's data would hold: its folder's files, and any dump of its database. */
export function storedBytes(folder) {
  const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  const dumped = databaseOf.has(folder) ? dumpPostgres(databaseOf.get(folder)) : [];
  return [...files.map(({ name }) => readFileSync(join(folder, name))), ...dumped];
}

export const journalOf = (folder, type) =>
  runSql(folder, 'select * from journal where type = ? order by position', type).map((entry) => ({
    ...entry,
    body: JSON.parse(entry.body),
  }));
