import { Command } from 'commander';
import { VERSION } from '../system/version.ts';
import {
  DEFAULT_DATA,
  dataOption,
  ffmpegOption,
  fsuPortOption,
  hostOption,
  logLevelOption,
  mqttPortOption,
  portOption,
  roleOption,
  trapPortOption,
} from './options.ts';
import { addressLines, print, type RunOptions, runAppliance } from './run.ts';

export function serveCommand(): Command {
  return new Command('serve')
    .description('run the appliance')
    .addOption(roleOption())
    .addOption(dataOption().default(DEFAULT_DATA))
    .addOption(hostOption())
    .addOption(portOption())
    .addOption(mqttPortOption())
    .addOption(trapPortOption())
    .addOption(fsuPortOption())
    .addOption(ffmpegOption())
    .addOption(logLevelOption('info'))
    .addHelpText(
      'after',
      '\nThe first start creates "admin" with a random password, printed once, that must be changed.\n' +
        'If SITEWARDEN_ADMIN_PASSWORD is set then, it is used and no change is forced.',
    )
    .action((options: RunOptions) =>
      runAppliance(options, (appliance, stopRequested) => {
        const { firstPassword } = appliance;
        const signIn = firstPassword
          ? [
              '',
              'Sign in as admin. This password is shown once and must be changed:',
              `  Password  ${firstPassword}`,
            ]
          : [];
        print([
          `Sitewarden ${VERSION} is running.`,
          ...addressLines(options.host, appliance),
          ...signIn,
        ]);
        return stopRequested;
      }),
    );
}
