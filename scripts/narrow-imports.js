import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** Packages whose entry does nothing but gather the exports of many files. */
const GATHERERS = /^@(mantine\/(core|hooks|form|dates)|tabler\/icons-react)$/;
const CLAUSE = /^(?:import|export)\s*\{([^}]*)\}\s*from\s*['"](.+?)['"]/gm;

/** Each name in a file's `import {…} from` and `export {…} from`. @param {string} file */
const namesIn = (file) =>
  [...readFileSync(file, 'utf8').matchAll(CLAUSE)].flatMap(([, list = '', from = '']) =>
    list.split(',').map((item) => {
      const [theirs = '', ours = theirs] = item.trim().split(/\s+as\s+/);
      return { theirs, ours, from };
    }),
  );

/**
 * esbuild gives a file to every chunk that can reach it, used or not. Through a package's entry, the
 * sign-in page would so load each component and icon of every screen. Here an importer gets an entry
 * of its own, with only the names that it asks for. A name that is missed fails the build.
 * @type {import('esbuild').Plugin}
 */
export const narrowImports = {
  name: 'narrow-imports',
  setup({ onResolve, onLoad, resolve }) {
    /** @param {string} name */
    const readEntry = async (name) => {
      const { path } = await resolve(name, { kind: 'import-statement', resolveDir: process.cwd() });
      return { folder: dirname(path), sources: new Map(namesIn(path).map((it) => [it.ours, it])) };
    };
    /** @type {Map<string, ReturnType<typeof readEntry>>} */
    const entries = new Map();

    onResolve({ filter: GATHERERS }, ({ path: name, importer }) => {
      if (!importer) return undefined;
      const pluginData = { name, importer };
      return {
        path: `${name} for ${importer}`,
        namespace: 'narrow',
        sideEffects: false,
        pluginData,
      };
    });
    onLoad({ filter: /./, namespace: 'narrow' }, async ({ pluginData: { name, importer } }) => {
      const entry = entries.get(name) ?? readEntry(name);
      entries.set(name, entry);
      const { folder, sources } = await entry;
      const lines = namesIn(importer)
        .flatMap(({ theirs, from }) => (from === name && sources.get(theirs)) || [])
        .map(({ theirs, ours, from }) => `export { ${theirs} as ${ours} } from '${from}';`);
      return { contents: [...new Set(lines)].join('\n'), resolveDir: folder };
    });
  },
};
