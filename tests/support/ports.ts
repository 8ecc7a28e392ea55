import { randomInt } from 'node:crypto';
import { freePorts } from '../../simulator/registering/free-ports.ts';

/**
 * Each worker has ports of its own, below those that the system gives out. A port that a test lets go
 * of and takes again, as at a restart, could otherwise be given to the other worker meanwhile.
 */
const FIRST = 10_000 * (1 + (Number(process.env.VITEST_POOL_ID) % 2)) + randomInt(2000);

export const ownPort = freePorts('127.0.0.1', FIRST + 100);
export const FIRST_EQUIPMENT_PORT = FIRST;
