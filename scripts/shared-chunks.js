import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';

const APP = resolve('web/shell/App.tsx');
const LAYOUT = resolve('web/shell/Layout.tsx');

/**
 * esbuild makes a chunk for each set of lazy parts that share some code, which cuts what is always
 * loaded into dozens of files. Here each part imports what is loaded before it in any case, so all
 * of that is shared by the same parts and stays together.
 * @returns {Promise<import('esbuild').Plugin>}
 */
export async function sharedChunks() {
  const list = await readFile('web/shell/pages.ts', 'utf8');
  const screens = [...list.matchAll(/import\('(.+?)'\)/g)].map(([, path = '']) =>
    resolve('web/shell', path),
  );
  return {
    name: 'shared-chunks',
    setup(build) {
      build.onLoad({ filter: /\.tsx$/, namespace: 'file' }, async ({ path }) => {
        const source = await readFile(path, 'utf8');
        if (!/^export default /m.test(source)) return undefined;
        const before = screens.includes(path) ? LAYOUT : APP;
        return { contents: `${source}\nimport ${JSON.stringify(before)};`, loader: 'tsx' };
      });
    },
  };
}
