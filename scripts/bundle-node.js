import { basename, dirname } from 'node:path';
import { build } from 'esbuild';
import { noteBundled } from './licences.js';

/** Bundled CommonJS packages call `require`, which an ES module lacks. */
const REQUIRE =
  "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);";

/** @param {string} entry @param {string} outfile @param {string[]} [external] */
export async function bundleForNode(entry, outfile, external = []) {
  const { metafile } = await build({
    entryPoints: { [basename(outfile, '.js')]: entry },
    outdir: dirname(outfile),
    splitting: true,
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node20.19',
    // Two are native, and the third reads its font from beside its own files.
    external: ['better-sqlite3', 'serialport', 'svg-captcha', ...external],
    banner: { js: `#!/usr/bin/env node\n${REQUIRE}` },
    // Less text starts sooner. Names stay, so that stack traces can be read.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    legalComments: 'linked',
    metafile: true,
    logLevel: 'warning',
  });
  noteBundled(metafile);
}
