import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import pg from 'pg';
import { inject, onTestFinished } from 'vitest';
import { findPostgres } from '../../scripts/programs.js';
import { openPostgres } from '../../server/db/postgres/database.ts';

/** Whether this part of the run puts every test appliance on PostgreSQL. */
export const isOnPostgres = () => inject('dialect') === 'postgres';

const urlOf = (name) => inject('postgresUrl').replace(/postgres$/, name);

/** Runs SQL from outside the appliance, as the database's administrator could. */
export async function queryPostgres(url, statement, ...values) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(statement, values)).rows;
  } finally {
    await client.end();
  }
}

/** The same without waiting, for a statement that has `?` for each of its values. */
export function queryPostgresNow(url, statement, ...values) {
  const filled = statement.replaceAll('?', () => pg.escapeLiteral(String(values.shift())));
  const reads = /^\s*select/i.test(filled);
  const command = reads
    ? `select coalesce(json_agg(found), '[]') from (${filled}) as found`
    : filled;
  const printed = execFileSync(join(findPostgres(), 'psql'), ['-XAtc', command, url], {
    env: { ...process.env, PGCLIENTENCODING: 'UTF8' },
    maxBuffer: 2 ** 28,
  });
  return reads ? JSON.parse(printed) : undefined;
}

/** Every row as text, and the bytes of each binary value. */
export function dumpPostgres(url) {
  const text = execFileSync(join(findPostgres(), 'pg_dump'), ['--data-only', url], {
    maxBuffer: 2 ** 28,
  });
  const binary = [...String(text).matchAll(/\\x([0-9a-f]+)/g)];
  return [text, ...binary.map(([, hex]) => Buffer.from(hex, 'hex'))];
}

async function createDatabase(template) {
  const name = `test_${randomBytes(8).toString('hex')}`;
  await queryPostgres(urlOf('postgres'), `create database ${name} template ${template}`);
  return name;
}

let emptyTables: Promise<string> | undefined;

async function makeTemplate() {
  const name = await createDatabase('template0');
  await (await openPostgres(urlOf(name))).close();
  return name;
}

/**
 * The URL of a database that is dropped when the test ends. It has its tables and no rows, which
 * saves a start the migrations; a `bare` one has nothing.
 */
export async function newPostgresDatabase({ bare = false } = {}): Promise<string> {
  if (!bare) emptyTables ??= makeTemplate();
  const name = await createDatabase(bare ? 'template0' : await emptyTables);
  onTestFinished(async () => {
    await queryPostgres(urlOf('postgres'), `drop database ${name} with (force)`);
  });
  return urlOf(name);
}
