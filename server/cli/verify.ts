import { Command } from 'commander';
import { inspectDatabase } from '../db/inspect.ts';
import { verifyJournal } from '../journal/verify.ts';
import { databaseFile } from '../system/data-folder.ts';
import { DEFAULT_DATA, dataOption } from './options.ts';
import { print } from './run.ts';

export function verifyCommand(): Command {
  return new Command('verify')
    .description('check the database and the journal’s hash chain; safe while the appliance runs')
    .addOption(dataOption().default(DEFAULT_DATA))
    .action(async ({ data }: { data: string }) => {
      const verdict = await inspectDatabase(databaseFile(data), verifyJournal);
      if ('firstBad' in verdict) {
        const { stream, position, problem } = verdict.firstBad;
        print([`FAILED: journal entry ${position} of stream ${stream} ${problem}`]);
        process.exitCode = 1;
        return;
      }
      print([
        'OK: the database is sound and the journal is intact.',
        ...verdict.heads.map(
          ({ id, headPosition, headHash }) =>
            `  stream ${id}: ${headPosition} entries, last hash ${headHash}`,
        ),
      ]);
    });
}
