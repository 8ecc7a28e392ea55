/** What esbuild is told for every page. @satisfies {import('esbuild').BuildOptions} */
export const FOR_BROWSERS = {
  bundle: true,
  format: 'esm',
  target: ['chrome111', 'firefox115', 'safari16.4'],
  charset: 'utf8',
  minify: true,
  metafile: true,
  logLevel: 'warning',
};
