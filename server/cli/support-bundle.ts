import { writeFileSync } from 'node:fs';
import { Command } from 'commander';
import { inspectDatabase } from '../db/inspect.ts';
import { databaseFile } from '../system/data-folder.ts';
import { errorMessage, Fatal } from '../system/fatal.ts';
import { diagnose, type Installation } from '../upkeep/doctor.ts';
import { supportBundle } from '../upkeep/support-bundle.ts';
import { DEFAULT_DATA, databaseOption, dataOption, ffmpegOption, option } from './options.ts';
import { print } from './terminal.ts';

type Options = Installation & { out: string; database?: string };

export function supportBundleCommand(): Command {
  return new Command('support-bundle')
    .description('write a zip of versions, checks and counts, with no secret and no records')
    .addOption(dataOption().default(DEFAULT_DATA))
    .addOption(databaseOption())
    .addOption(ffmpegOption())
    .addOption(option('--out <file>', 'the file to write').default('sitewarden-support.zip'))
    .action(async (options: Options) => {
      const { data, database, out } = options;
      const sources = { data, checks: await diagnose(options) };
      // The checks say why a database cannot be read.
      const zip = await inspectDatabase(
        databaseFile(data),
        (reads) => supportBundle({ ...sources, reads }),
        database,
      ).catch(() => supportBundle(sources));
      try {
        writeFileSync(out, zip);
      } catch (error) {
        throw new Fatal(`cannot write ${out}: ${errorMessage(error)}`);
      }
      print([`Wrote ${out}.`]);
    });
}
