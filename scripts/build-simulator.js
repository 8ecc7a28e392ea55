import { bundleForNode } from './bundle-node.js';

/** Writes dist/simulator/, which the package exports as `sitewarden/simulator`. */
export const buildSimulator = () => bundleForNode('simulator/index.ts', 'dist/simulator/index.js');
