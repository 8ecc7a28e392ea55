import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import {
  ApplianceClient,
  loadPlan,
  loadScenario,
  registerFleet,
  runScenario,
  Simulation,
  servePanel,
} from '../../simulator/index.ts';
import { startTestAppliance } from './appliance.ts';
import { temporaryFolder } from './folders.ts';
import { FIRST_EQUIPMENT_PORT } from './ports.ts';

export function typedFile(content, name = 'typed.json5') {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, content.constructor === Object ? JSON.stringify(content) : content);
  return path;
}

export const scenarioOf = (...steps) =>
  typedFile({ format: 'sitewarden-scenario/1', title: 'Typed', steps });

export const clientOf = ({ appliance, admin }, token = admin.token) =>
  ApplianceClient.signIn({ origin: `http://127.0.0.1:${appliance.port}` }, { token });

/** An appliance with a registered fleet, which is running and connected. */
export async function startSimulated({ sites = 2, ...overrides } = {}) {
  const box = await startTestAppliance(overrides);
  const { clock } = box;
  const client = await clientOf(box);
  const file = join(temporaryFolder(), 'fleet.json5');
  await registerFleet(client, file, { sites, firstPort: FIRST_EQUIPMENT_PORT, clock });
  const plan = await loadPlan([file], { clock });
  const simulation = await Simulation.start(plan, { clock, client });
  onTestFinished(() => simulation.stop());
  await simulation.connect();
  await simulation.equip();
  const { world } = simulation;

  /** A scenario's waits move the clock, once all that was sent before them has been dealt with. */
  const skipping = {
    now: clock.now,
    elapsed: clock.elapsed,
    after(delayMs, action) {
      void client.get('/health').then(async () => {
        await box.appliance.equipment.recorder.flush();
        await box.settled();
        clock.advance(delayMs);
        action();
      });
      return () => {};
    },
  };

  return Object.assign(box, {
    ...{ client, file, plan, simulation, world },
    async check(scenario, site?) {
      const lines = [];
      const options = { site, clock: skipping, report: (line) => lines.push(line) };
      const passed = await runScenario(await loadScenario(scenario), world, client, options);
      return { passed, report: lines.join('\n') };
    },
    async startPanel(more = {}) {
      const panel = await servePanel(world, { port: 0, folder: 'dist/simulator/panel', ...more });
      onTestFinished(panel.stop);
      return { ...panel, port: Number(new URL(panel.url).port) };
    },
  });
}
