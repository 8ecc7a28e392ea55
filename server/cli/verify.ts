import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import type { Manifest } from '../audit/bundle.ts';
import { checkWhole, publicKeyOf } from '../audit/whole-check.ts';
import { inspectDatabase } from '../db/inspect.ts';
import type { Db } from '../db/tables.ts';
import { databaseFile } from '../system/data-folder.ts';
import { errorMessage, Fatal } from '../system/fatal.ts';
import { isoTime } from '../system/iso-time.ts';
import { adoptedKeys } from '../system/signing-key.ts';
import { DEFAULT_DATA, databaseOption, dataOption, publicKeyOption } from './options.ts';
import { print } from './terminal.ts';

interface Options {
  data: string;
  database?: string;
  publicKey?: string;
}

type Outcome = { problem: string } | { lines: string[] };

export function verifyCommand(): Command {
  return new Command('verify')
    .description(
      'check the database and the journal’s hash chain, or an audit export; safe while the appliance runs',
    )
    .argument(
      '[export]',
      'an audit export, to be checked against --public-key or else against the data folder',
    )
    .addOption(dataOption().default(DEFAULT_DATA))
    .addOption(databaseOption())
    .addOption(publicKeyOption())
    .action(async (file: string | undefined, options: Options) => {
      const outcome = file
        ? await verifyExport(file, options)
        : await inspectDatabase(
            databaseFile(options.data),
            (db) => verifyChain(db, options),
            options.database,
          );
      print('problem' in outcome ? [`FAILED: ${outcome.problem}`] : outcome.lines);
      if ('problem' in outcome) process.exitCode = 1;
    });
}

async function verifyChain(db: Db, { data, publicKey }: Options): Promise<Outcome> {
  const outcome = await checkWhole(db, publicKey ?? (await publicKeyOf(db, data)));
  if ('problem' in outcome) return outcome;
  const heads = outcome.heads.map(({ id, headPosition, headHash, basePosition }) => {
    const held = basePosition ? ` (held from ${basePosition + 1})` : '';
    return `  stream ${id}: ${headPosition} entries${held}, last hash ${headHash}`;
  });
  const { recordsBefore } = outcome;
  const removed = recordsBefore
    ? [`  retention has removed door records from before ${isoTime(recordsBefore)}`]
    : [];
  return { lines: ['OK: the database is sound and the journal is intact.', ...heads, ...removed] };
}

async function verifyExport(
  file: string,
  { data, database, publicKey }: Options,
): Promise<Outcome> {
  const { checkBundle } = await import('../audit/bundle.ts');
  const checked = await checkBundle(readExport(file));
  if ('problem' in checked) return { problem: `${file}: ${checked.problem}` };
  const { manifest } = checked;
  const problem = publicKey
    ? publicKey !== manifest.publicKey && 'it was signed with another key'
    : await inspectDatabase(
        databaseFile(data),
        (db) => problemAgainst(db, data, manifest),
        database,
      );
  if (problem) return { problem: `${file}: ${problem}` };
  return {
    lines: [
      `OK: the export is as it was signed${publicKey ? ' with this key' : ', and the journal still leads to it'}.`,
      `  site ${JSON.stringify(manifest.site.code)}, from ${manifest.from} to ${manifest.to}, made ${manifest.createdAt}`,
    ],
  };
}

function readExport(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw new Fatal(`cannot read ${file}: ${errorMessage(error)}`);
  }
}

/** An export that is kept elsewhere also shows whether the journal before it has been rewritten. */
async function problemAgainst(
  db: Db,
  data: string,
  { publicKey, chain: { stream, position, hash } }: Manifest,
) {
  const chain = await verifyChain(db, { data });
  if ('problem' in chain) return chain.problem;
  if (!(await adoptedKeys(db)).some((key) => key.publicKey === publicKey))
    return 'it was not signed by this appliance';
  const entry = db
    .selectFrom('journal')
    .select('hash')
    .where((eb) => eb.and({ stream, position }));
  const head = await db
    .selectFrom('journal_streams')
    .selectAll()
    .where('id', '=', stream)
    .executeTakeFirst();
  const base = head?.basePosition ?? 0;
  if (position < base)
    return 'retention has removed the journal of its time; check its signature with --public-key';
  if ((position === base ? head?.baseHash : (await entry.executeTakeFirst())?.hash) === hash)
    return undefined;
  return `the journal up to entry ${position} is no longer what it was when this was signed`;
}
