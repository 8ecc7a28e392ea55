// npm runs this before it packs the package or installs it from git, and both need dist/.
import { existsSync } from 'node:fs';

const { npm_command: command, npm_config_ignore_scripts: ignoresScripts } = process.env;

// `npm ci` is set-up's step, and a build follows it. npm 10 packs with this script in spite of the flag.
if (command === 'ci' || ignoresScripts === 'true') process.exit(0);
if (!existsSync('node_modules/esbuild')) {
  console.error(
    process.env.npm_config_global === 'true'
      ? 'npm cannot build a package from git with --global. Use --prefix DIR alone: see docs/installing.md.'
      : 'The build needs the development packages. Run `npm ci` first.',
  );
  process.exit(1);
}
await import('./build.js');
