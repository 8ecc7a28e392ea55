import { Command } from 'commander';
import { Fatal } from '../system/fatal.ts';
import { VERSION } from '../system/version.ts';
import { missingSqlite } from './missing-sqlite.ts';

/** Only the one that is asked for is loaded, so that `simulate` runs where SQLite is not installed. */
const COMMANDS: Record<string, () => Promise<Command>> = {
  serve: async () => (await import('./serve.ts')).serveCommand(),
  demo: async () => (await import('./demo.ts')).demoCommand(),
  simulate: async () => (await import('./simulate.ts')).simulateCommand(),
  firmware: async () => (await import('./firmware.ts')).firmwareCommand(),
  doctor: async () => (await import('./doctor.ts')).doctorCommand(),
  backup: async () => (await import('./backup.ts')).backupCommand(),
  restore: async () => (await import('./restore.ts')).restoreCommand(),
  'backup-worker': async () => (await import('./backup-worker.ts')).backupWorkerCommand(),
  'support-bundle': async () => (await import('./support-bundle.ts')).supportBundleCommand(),
  verify: async () => (await import('./verify.ts')).verifyCommand(),
  'reset-password': async () => (await import('./reset-password.ts')).resetPasswordCommand(),
  'move-to-postgres': async () => (await import('./move-to-postgres.ts')).moveToPostgresCommand(),
};

const program = new Command('sitewarden')
  .description('Access control and monitoring for telecom sites.')
  .version(VERSION)
  // So that `firmware pack` can have a --version of its own.
  .enablePositionalOptions()
  .addHelpText('after', '\nEach flag has a variable: --mqtt-port is SITEWARDEN_MQTT_PORT.');

const asked = Object.entries(COMMANDS).filter(([name]) => name === process.argv[2]);
for (const [name, load] of asked.length > 0 ? asked : Object.entries(COMMANDS))
  program.addCommand(await load(), { hidden: name.endsWith('-worker') });

try {
  await program.parseAsync();
} catch (thrown) {
  const error = missingSqlite(thrown) ?? thrown;
  if (!(error instanceof Fatal)) throw error;
  process.stderr.write(`sitewarden: ${error.message.replace(/\s*\n\s*/g, ' ')}\n`);
  process.exitCode = 1;
}
