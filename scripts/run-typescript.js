import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundleForNode } from './bundle-node.js';

/** Node 20 cannot run TypeScript as it is. @param {string} entry @param {string} name */
export async function runTypeScript(entry, name) {
  const bundle = resolve(`node_modules/.cache/sitewarden/${name}.js`);
  await bundleForNode(entry, bundle, ['playwright-core', 'exceljs']);
  await import(pathToFileURL(bundle).href);
}
