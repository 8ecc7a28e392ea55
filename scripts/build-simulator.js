import { cpSync, readFileSync } from 'node:fs';
import { build } from 'esbuild';
import { FOR_BROWSERS } from './browsers.js';
import { bundleForNode } from './bundle-node.js';
import { noteBundled } from './licences.js';
import { localeFaults } from './locales.js';

const PAGE = 'simulator/panel/page';
const OUT = 'dist/simulator';

async function buildPanel() {
  const read = (/** @type {string} */ language) =>
    JSON.parse(readFileSync(`${PAGE}/locales/${language}.json`, 'utf8'));
  const faults = localeFaults({ 'en-US': read('en-US'), 'zh-CN': read('zh-CN') });
  if (faults.length > 0) throw new Error(`In the simulator’s panel, ${faults.join('; ')}`);
  const { metafile } = await build({
    entryPoints: { panel: `${PAGE}/main.tsx`, index: `${PAGE}/index.html`, icon: 'web/icon.svg' },
    outdir: `${OUT}/panel`,
    loader: { '.html': 'copy', '.svg': 'copy', '.woff2': 'file' },
    ...FOR_BROWSERS,
  });
  noteBundled(metafile);
}

/** Writes dist/simulator/: what the package exports as `sitewarden/simulator`, its panel and its scenarios. */
export async function buildSimulator() {
  await Promise.all([bundleForNode('simulator/index.ts', `${OUT}/index.js`), buildPanel()]);
  cpSync('simulator/scenarios', `${OUT}/scenarios`, { recursive: true });
}
