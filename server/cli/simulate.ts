import { Command, InvalidArgumentError } from 'commander';
import * as simulator from '../demo/simulate/commands.ts';
import { Fatal } from '../system/fatal.ts';
import { option, userOption } from './options.ts';
import { panelPortOption, parsePort } from './panel-options.ts';
import { print, stopSignal } from './terminal.ts';

const FILES = 'a fleet file, or the .json or .zip files from the console’s Configuration files';
const SIGNING_IN =
  '\nTo sign in, put an API token in SITEWARDEN_TOKEN, or the user’s password in SITEWARDEN_PASSWORD.';

const parsedBy =
  <Value>(parse: (typed: string) => Value | undefined, advice: string) =>
  (typed: string) => {
    const value = parse(typed);
    if (value === undefined) throw new InvalidArgumentError(advice);
    return value;
  };

const siteCount = (typed: string) =>
  /^\s*[1-9]\d*\s*$/.test(typed) && Number(typed) <= simulator.MAX_SITES
    ? Number(typed)
    : undefined;

function subcommand(name: string, description: string) {
  return new Command(name)
    .description(description)
    .addOption(
      option('--url <url>', 'the appliance’s address, as in a browser').argParser(
        parsedBy(
          (typed) => simulator.tidyUrl(typed, 'http'),
          'Give only its scheme, host and port, as in https://10.0.0.5:8443.',
        ),
      ),
    )
    .addOption(
      option('--fingerprint <sha256>', 'accept only the certificate with this fingerprint')
        .argParser(parsedBy(simulator.tidyFingerprint, 'A SHA-256 fingerprint has 64 hex digits.'))
        .conflicts('ca'),
    )
    .addOption(option('--ca <file>', 'accept only certificates from this authority, in PEM'))
    .addOption(userOption())
    .addHelpText('after', SIGNING_IN);
}

const withFiles = (name: string, description: string) =>
  subcommand(name, description)
    .argument('<files...>', FILES)
    .addOption(
      option(
        '--serial-port <port>',
        'for controllers whose configuration files put them on a serial line, such as COM3',
      ),
    );

/** Gives a command the terminal, and turns its faults into a message and an exit code. */
const acting =
  <Given, Flags>(
    work: (given: Given, flags: Flags, terminal: simulator.Terminal) => Promise<unknown>,
  ) =>
  async (given: Given, flags: Flags) => {
    const stopping = new AbortController();
    void stopSignal().then(() => stopping.abort());
    try {
      const terminal = { say: (line: string) => print([line]), signal: stopping.signal };
      if ((await work(given, flags, terminal)) === false) process.exitCode = 1;
    } catch (error) {
      throw error instanceof simulator.SimulatorFault ? new Fatal(error.message) : error;
    }
  };

export function simulateCommand(): Command {
  const run = withFiles(
    'run',
    'run the devices of these files, with their control panel; the default',
  )
    .addOption(option('--panel-host <address>', 'where the panel listens; 127.0.0.1 unless given'))
    .addOption(panelPortOption())
    .addOption(option('--no-panel', 'run without it'))
    .action(acting(simulator.run));
  const register = subcommand(
    'register',
    'add a simulated fleet to an appliance, and write its fleet file',
  )
    .argument('<file>', 'the fleet file to write')
    .addOption(
      option('--sites <count>', 'how many sites, with two locks each')
        .argParser(parsedBy(siteCount, `Give a whole number from 1 to ${simulator.MAX_SITES}.`))
        .default(4),
    )
    .addOption(
      option('--prefix <text>', 'begins each code and device number')
        .argParser(
          parsedBy(
            (typed) => /^[A-Za-z0-9]{2,16}$/.exec(typed)?.[0],
            'Give 2 to 16 letters or digits.',
          ),
        )
        .default('SIM'),
    )
    .addOption(
      option('--first-port <port>', 'equipment listens on free ports from this one up; 0 for any')
        .argParser(parsePort)
        .default(15_020),
    )
    .action(acting(simulator.register));
  const check = withFiles('check', 'run scenarios against an appliance; exit 0 only if all pass')
    .addOption(
      option(
        '--scenario <name-or-file>',
        'one to run, and may be repeated; unless given, all that are shipped',
      ).argParser((typed, earlier: string[] = []) => [...earlier, typed]),
    )
    .addOption(option('--site <code>', 'the simulated site to run them at; the first unless given'))
    .action(acting(simulator.check));
  const remove = subcommand('remove', 'delete a registered fleet from its appliance')
    .argument('<files...>', 'its fleet file')
    .action(acting(simulator.remove));
  return new Command('simulate')
    .description('run simulated devices against an appliance, from any machine')
    .addCommand(run, { isDefault: true })
    .addCommand(register)
    .addCommand(check)
    .addCommand(remove);
}
