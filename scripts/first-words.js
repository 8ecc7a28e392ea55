import { readFileSync } from 'node:fs';
import { build } from 'esbuild';
import { catalogueOf } from './locales.js';

const FIRST_PARTS = [
  'web/main.tsx',
  'web/shell/Layout.tsx',
  'web/insights/dashboard/DashboardPage.tsx',
];
/** A whole key in quotes, or the beginning of one in a template. */
const KEY = /['`]([a-z]\w*(?:\.[\w-]+)*)(?:['`]|\.\$\{)/gi;

/** The source files that the first parts import, leaving out what they load on demand. */
async function firstFiles() {
  const { metafile } = await build({
    ...{ entryPoints: FIRST_PARTS, outdir: 'unwritten', write: false, metafile: true },
    ...{ bundle: true, packages: 'external', external: ['*.css'], format: 'esm' },
    plugins: [
      {
        name: 'no-later-parts',
        setup({ onResolve }) {
          onResolve({ filter: /./ }, ({ kind }) =>
            kind === 'dynamic-import' ? { external: true } : undefined,
          );
        },
      },
    ],
  });
  return Object.keys(metafile.inputs).filter((file) => file.startsWith('web/'));
}

/**
 * @param {import('./locales.js').Catalogue} catalogue @param {Set<string>} keys
 * @returns {import('./locales.js').Catalogue}
 */
function pick(catalogue, keys, prefix = '') {
  return Object.fromEntries(
    Object.entries(catalogue).flatMap(([name, value]) => {
      const key = prefix + name.replace(/_(one|other)$/, '');
      if (keys.has(key)) return [[name, value]];
      const part = typeof value === 'string' ? {} : pick(value, keys, `${key}.`);
      return Object.keys(part).length > 0 ? [[name, part]] : [];
    }),
  );
}

/**
 * Makes the modules `first-words:<language>`: the texts that signing in, the shell and the dashboard name.
 * @returns {Promise<import('esbuild').Plugin>}
 */
export async function firstWords() {
  const source = (await firstFiles()).map((file) => readFileSync(file, 'utf8')).join('\n');
  const named = [...source.matchAll(KEY)].filter(([literal]) => literal.includes('.'));
  const keys = new Set(named.map(([, key = '']) => key));
  return {
    name: 'first-words',
    setup({ onResolve, onLoad }) {
      const namespace = 'first-words';
      onResolve({ filter: /^first-words:/ }, ({ path }) => ({ path: path.slice(-5), namespace }));
      onLoad({ filter: /./, namespace }, ({ path: language }) => ({
        contents: `export default ${JSON.stringify(pick(Object.assign({}, ...Object.values(catalogueOf(language))), keys))}`,
      }));
    },
  };
}
