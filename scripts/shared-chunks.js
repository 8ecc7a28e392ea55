import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';

const APP = resolve('web/shell/App.tsx');
const LAYOUT = resolve('web/shell/Layout.tsx');
const LIST = resolve('web/kit/ResourceScreen.tsx');
/** The parts that open without a list. */
const LIGHT =
  /web.(shell|sign-in|profile|help).|(DashboardPage|ApplyPage|OpenMenu|EdgePicker|OwnRequests|NewVersionDialog)\.tsx$/;

/**
 * esbuild makes a chunk for each set of lazy parts that share some code, which cuts what nearly all
 * of them need into dozens of files. Here each part imports the whole of the frame, and most the whole
 * of the list, so that each of those is shared by the same parts and stays together.
 * @type {import('esbuild').Plugin}
 */
export const sharedChunks = {
  name: 'shared-chunks',
  setup(build) {
    build.onLoad({ filter: /\.tsx$/, namespace: 'file' }, async ({ path }) => {
      const source = await readFile(path, 'utf8');
      if (!/^export default /m.test(source)) return undefined;
      const shared = path === LAYOUT ? [APP] : LIGHT.test(path) ? [LAYOUT] : [LAYOUT, LIST];
      const imports = shared.map((file) => `import ${JSON.stringify(file)};`);
      return { contents: [source, ...imports].join('\n'), loader: 'tsx' };
    });
  },
};
