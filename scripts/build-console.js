import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { FOR_BROWSERS } from './browsers.js';
import { firstWords } from './first-words.js';
import { noteBundled } from './licences.js';
import { catalogueOf, localeFaults } from './locales.js';
import { narrowImports } from './narrow-imports.js';
import { sharedChunks } from './shared-chunks.js';

const PAGES = [
  { entry: 'web/main.tsx', template: 'web/index.html', file: 'index.html' },
  { entry: 'web/api-docs/api-docs.ts', template: 'web/api-docs/index.html', file: 'api-docs.html' },
];

const PREACT = {
  react: './web/lite/react.js',
  'react/jsx-runtime': 'preact/compat/jsx-runtime',
  'react-dom': 'preact/compat',
  'react-dom/client': './web/lite/client.ts',
};

function checkLocales() {
  const faults = localeFaults({ 'en-US': catalogueOf('en-US'), 'zh-CN': catalogueOf('zh-CN') });
  if (faults.length === 0) return;
  console.error(faults.join('\n'));
  process.exit(1);
}

/**
 * JSMpeg's first line adds a style element for controls that we do not use, which the console's
 * content security policy would refuse with an error.
 * @type {import('esbuild').Plugin}
 */
const playerWithoutStyles = {
  name: 'player-without-styles',
  setup({ onLoad }) {
    onLoad({ filter: /jsmpeg-player\.esm\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(/^.*'inject-css'.*\n/, ''),
    }));
  },
};

/**
 * Writes the console into `folder`, in place of any that is there.
 * @param {string} folder @param {{ lite: boolean }} options
 */
export async function buildConsole(folder, { lite }) {
  checkLocales();
  rmSync(join(folder, 'assets'), { recursive: true, force: true });
  const { metafile } = await build({
    entryPoints: [...PAGES.map(({ entry }) => entry), 'web/icon.svg'],
    outdir: join(folder, 'assets'),
    entryNames: '[name]-[hash]',
    chunkNames: '[name]-[hash]',
    assetNames: '[name]-[hash]',
    loader: { '.svg': 'copy', '.woff2': 'file', '.woff': 'file', '.png': 'dataurl' },
    alias: lite ? PREACT : {},
    splitting: true,
    plugins: [sharedChunks, await firstWords(), narrowImports, playerWithoutStyles],
    ...FOR_BROWSERS,
  });
  const outputs = Object.entries(metafile.outputs);
  for (const [file] of outputs)
    writeFileSync(`${file}.gz`, gzipSync(readFileSync(file), { level: 9 }));

  const [icon = ''] = outputs.find(([file]) => file.endsWith('.svg')) ?? [];
  const url = (/** @type {string} */ file) => `/assets/${basename(file)}`;
  for (const { entry, template, file } of PAGES) {
    const [script = '', main] = outputs.find(([, output]) => output.entryPoint === entry) ?? [];
    const preloads = main?.imports.filter(({ kind }) => kind === 'import-statement') ?? [];
    const tags = [
      `<link rel="icon" href="${url(icon)}" />`,
      `<link rel="stylesheet" href="${url(main?.cssBundle ?? '')}" />`,
      ...preloads.map(({ path }) => `<link rel="modulepreload" href="${url(path)}" />`),
      `<script type="module" src="${url(script)}"></script>`,
    ];
    const page = readFileSync(template, 'utf8');
    writeFileSync(join(folder, file), page.replace('<!-- assets -->', tags.join('\n    ')));
  }
  noteBundled(metafile);
}
