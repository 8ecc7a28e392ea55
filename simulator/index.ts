// What `sitewarden/simulator` exports. docs/simulator.md shows it in use.
export { type Clock, systemClock } from '../drivers/clock.ts';
export { KeyFirmware } from '../firmware/key.ts';
export { ApplianceClient, type Credentials } from './appliance/client.ts';
export type { Trust } from './appliance/trust.ts';
export { openWith, SimulatedDock, SimulatedPhone } from './carriers.ts';
export { runScenario } from './checking/run.ts';
export { loadScenario, type Scenario, shippedScenarios } from './checking/scenario-format.ts';
export { SimulatorFault } from './fault.ts';
export { servePanel } from './panel/serve.ts';
export { registerFleet } from './registering/register.ts';
export { removeFleet } from './registering/remove.ts';
export { SimulatedGateway } from './simulated-gateway.ts';
export { SimulatedLock } from './simulated-lock.ts';
export { Simulation } from './simulation.ts';
export { loadPlan } from './sources/load.ts';
export type { Plan } from './sources/plan.ts';
export type { Action } from './world/actions.ts';
