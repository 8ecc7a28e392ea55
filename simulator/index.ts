export { SimulatedLock } from './simulated-lock.ts';
