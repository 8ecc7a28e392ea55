import { arch, cpus, platform, release, totalmem } from 'node:os';
import { buffer } from 'node:stream/consumers';
import { sql } from 'kysely';
import yazl from 'yazl';
import { appliedMigrations } from '../db/migrations/index.ts';
import type { SlowReads } from '../db/slow-reads.ts';
import { type Db, untyped } from '../db/tables.ts';
import { readConfig } from '../system/config.ts';
import { backupsFolder } from '../system/data-folder.ts';
import { errorMessage } from '../system/fatal.ts';
import { VERSION } from '../system/version.ts';
import { Shelf } from './backups/shelf.ts';
import { readUpkeep } from './settings.ts';

interface Sources {
  data: string;
  /** Left out when the database cannot be opened. */
  reads?: Db;
  slowReads?: SlowReads;
  checks: string[];
  log?: string[];
}

/** Only these of a log line. The others may hold addresses, names and what devices or servers have said. */
const LOGGED = ['time', 'level', 'msg', 'check', 'fault', 'cause', 'version'];
const CHOICES = ['timeZone', 'country', 'verification', 'ordersExpected'];

/** Numbers and flags, and the named texts: a free text could be anything. */
const plainPart = (values: object) =>
  Object.fromEntries(
    Object.entries(values).filter(
      ([name, value]) => ['number', 'boolean'].includes(typeof value) || CHOICES.includes(name),
    ),
  );

function plainLine(line: string): string {
  const { err, ...said } = JSON.parse(line);
  const kept = Object.fromEntries(
    LOGGED.filter((name) => name in said).map((name) => [name, said[name]]),
  );
  const frames = String(err?.stack ?? '')
    .split('\n')
    .filter((frame) => /^\s+at /.test(frame));
  return JSON.stringify(err ? { ...kept, err: { type: err.type, code: err.code, frames } } : kept);
}

async function databaseFacts(reads: Db, slowReads: SlowReads | undefined) {
  const rows: Record<string, unknown> = {};
  for (const { name } of await reads.introspection.getTables()) {
    const counting = untyped(reads)
      .selectFrom<string>(name)
      .select(sql<number>`count(*)`.as('count'));
    rows[name] = await (slowReads?.all(counting) ?? counting.execute()).then(
      ([row]) => row?.count,
      errorMessage,
    );
  }
  return {
    migrations: await appliedMigrations(reads),
    settings: { ...plainPart(await readConfig(reads)), ...plainPart(await readUpkeep(reads)) },
    rows,
  };
}

/** What whoever helps needs to know of an installation. It is made from lists of what may go in, so that no new secret can. */
export async function supportBundle({
  data,
  reads,
  slowReads,
  checks,
  log,
}: Sources): Promise<Buffer> {
  const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
  const machine = {
    platform: platform(),
    release: release(),
    arch: arch(),
    cores: cpus().length,
    memoryBytes: totalmem(),
  };
  const files = {
    'about.json': json({ version: VERSION, node: process.version, ...machine }),
    'checks.txt': `${checks.join('\n')}\n`,
    'backups.json': json(await new Shelf(backupsFolder(data)).list().catch(errorMessage)),
    'database.json': reads && json(await databaseFacts(reads, slowReads).catch(errorMessage)),
    'log.jsonl': log && `${log.map(plainLine).join('\n')}\n`,
  };
  const zip = new yazl.ZipFile();
  for (const [name, content] of Object.entries(files))
    if (content) zip.addBuffer(Buffer.from(content), name);
  zip.end();
  return buffer(zip.outputStream);
}
