import { Command } from 'commander';
import { print, stopSignal } from './terminal.ts';

export function simulateCommand(): Command {
  return new Command('simulate')
    .description(
      'run simulated devices against an appliance, each booted from its configuration file',
    )
    .argument('<files...>', 'the .json or .zip files from the console’s Configuration files')
    .action(async (paths: string[]) => {
      const stopRequested = stopSignal();
      const { simulate } = await import('../demo/simulate.ts');
      const stop = await simulate(paths, (line) => print([line]));
      await stopRequested;
      await stop();
    });
}
