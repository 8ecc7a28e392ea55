import pino from 'pino';
import { onTestFinished } from 'vitest';
import { startAppliance } from '../../server/appliance.ts';
import { temporaryFolder } from './folders.ts';
import { ManualClock } from './manual-clock.ts';

/** An appliance that nobody has signed in to. */
export async function startBare(overrides = {}) {
  const [clock, logs] = [new ManualClock(), []];
  const log = pino({ level: 'debug' }, { write: (line) => logs.push(JSON.parse(line)) });
  const appliance = await startAppliance({
    ...{ data: temporaryFolder(), host: '127.0.0.1', port: 0, mqttPort: 0, passwordCost: 64 },
    ...{ consoleFolder: 'dist/web', clock, log, ...overrides },
  });
  onTestFinished(appliance.stop);
  return { appliance, clock, logs };
}
