// npm runs this before it packs the package or installs it from git, and both need dist/.
// It also runs it after `npm ci`, which is set-up's step and is followed by a build of its own;
// and npm 10 runs it in spite of --ignore-scripts.
import { env } from 'node:process';

const { npm_command: command, npm_config_ignore_scripts: ignoresScripts } = env;

if (command !== 'ci' && ignoresScripts !== 'true') await import('./build.js');
