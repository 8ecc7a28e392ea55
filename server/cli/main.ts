import { Command } from 'commander';
import { Fatal } from '../system/fatal.ts';
import { VERSION } from '../system/version.ts';
import { demoCommand } from './demo.ts';
import { doctorCommand } from './doctor.ts';
import { firmwareCommand } from './firmware.ts';
import { moveToPostgresCommand } from './move-to-postgres.ts';
import { resetPasswordCommand } from './reset-password.ts';
import { serveCommand } from './serve.ts';
import { simulateCommand } from './simulate.ts';
import { verifyCommand } from './verify.ts';

const program = new Command('sitewarden')
  .description('Access control and monitoring for telecom sites.')
  .version(VERSION)
  // So that `firmware pack` can have a --version of its own.
  .enablePositionalOptions()
  .addCommand(serveCommand())
  .addCommand(demoCommand())
  .addCommand(simulateCommand())
  .addCommand(firmwareCommand())
  .addCommand(doctorCommand())
  .addCommand(verifyCommand())
  .addCommand(resetPasswordCommand())
  .addCommand(moveToPostgresCommand())
  .addHelpText('after', '\nEach flag has a variable: --mqtt-port is SITEWARDEN_MQTT_PORT.');

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof Fatal)) throw error;
  process.stderr.write(`sitewarden: ${error.message.replace(/\s*\n\s*/g, ' ')}\n`);
  process.exitCode = 1;
}
