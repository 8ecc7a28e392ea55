import { Command } from 'commander';
import { diagnose } from '../upkeep/doctor.ts';
import { DEFAULT_DATA, dataOption, ffmpegOption, tlsCertOption, tlsKeyOption } from './options.ts';
import { print } from './terminal.ts';

export function doctorCommand(): Command {
  return new Command('doctor')
    .description(
      'check this machine and the data folder, and say how to mend what is wrong; safe while the appliance runs',
    )
    .addOption(dataOption().default(DEFAULT_DATA))
    .addOption(ffmpegOption())
    .addOption(tlsCertOption())
    .addOption(tlsKeyOption())
    .action(async (options) => {
      const lines = await diagnose(options);
      print(lines);
      if (lines.some((line) => line.startsWith('FAILED'))) process.exitCode = 1;
    });
}
