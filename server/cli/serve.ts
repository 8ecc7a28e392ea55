import { Command } from 'commander';
import { Fatal } from '../system/fatal.ts';
import { VERSION } from '../system/version.ts';
import {
  backupCopyOption,
  centralOption,
  centralPinOption,
  DEFAULT_DATA,
  databaseOption,
  dataOption,
  ffmpegOption,
  fsuPortOption,
  hostOption,
  httpsPortOption,
  logLevelOption,
  mqttPortOption,
  mqttsPortOption,
  portOption,
  roleOption,
  tlsCertOption,
  tlsKeyOption,
  trapPortOption,
  trustProxyOption,
} from './options.ts';
import { addressLines, type RunOptions, runAppliance } from './run.ts';
import { print } from './terminal.ts';

type ServeOptions = RunOptions &
  Partial<Record<'central' | 'centralPin' | 'tlsCert' | 'tlsKey', string>>;

/** The token is a variable and not a flag, because flags show in the list of processes. */
function centreIn({ role, central: url, centralPin: pin }: ServeOptions): RunOptions['centre'] {
  if (url !== undefined && role === 'central')
    throw new Fatal('--central is for an edge: a centre reports to no other');
  if (pin !== undefined && !url?.startsWith('https:'))
    throw new Fatal('--central-pin needs --central with an https address');
  const token = process.env.SITEWARDEN_CENTRAL_TOKEN?.trim() || undefined;
  return url === undefined ? undefined : { url, token, pin };
}

function certificateIn({ tlsCert: cert, tlsKey: key, httpsPort, mqttsPort }: ServeOptions) {
  if (key && !cert) throw new Fatal('--tls-key needs --tls-cert');
  if (cert && (httpsPort ?? mqttsPort) === undefined)
    throw new Fatal('--tls-cert needs --https-port or --mqtts-port');
  return cert === undefined ? undefined : { cert, key: key ?? cert };
}

export function serveCommand(): Command {
  return new Command('serve')
    .description('run the appliance')
    .addOption(roleOption())
    .addOption(dataOption().default(DEFAULT_DATA))
    .addOption(databaseOption())
    .addOption(centralOption())
    .addOption(centralPinOption())
    .addOption(hostOption())
    .addOption(portOption())
    .addOption(mqttPortOption())
    .addOption(httpsPortOption())
    .addOption(mqttsPortOption())
    .addOption(tlsCertOption())
    .addOption(tlsKeyOption())
    .addOption(trapPortOption())
    .addOption(fsuPortOption())
    .addOption(trustProxyOption())
    .addOption(backupCopyOption())
    .addOption(ffmpegOption())
    .addOption(logLevelOption('info'))
    .addHelpText(
      'after',
      '\nThe first start creates "admin" with a random password, printed once, that must be changed.\n' +
        'If SITEWARDEN_ADMIN_PASSWORD is set then, it is used and no change is forced.',
    )
    .hook('preAction', (command) => {
      const { role, database } = command.opts<RunOptions>();
      if (database !== undefined && role !== 'central')
        throw new Fatal(
          '--database needs --role central: an edge keeps its records in its own folder',
        );
    })
    .action((options: ServeOptions) =>
      runAppliance(
        {
          ...options,
          unattended: true,
          centre: centreIn(options),
          certificate: certificateIn(options),
        },
        (appliance, stopRequested) => {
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
        },
      ),
    );
}
