import { runTypeScript } from './run-typescript.js';

await runTypeScript('scripts/bench/main.ts', 'bench');
