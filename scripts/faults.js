import { runTypeScript } from './run-typescript.js';

await runTypeScript('scripts/faults/main.ts', 'faults');
