import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { installNode24, needProgram, run } from './steps.js';

const NAME = 'localhost/sitewarden-base';
const CERTIFICATES = '/etc/ssl/certs/ca-certificates.crt';
/** Without these a package mirror of this machine's could not be used from inside the image. */
const BORROWED = [CERTIFICATES, '/etc/apt/apt.conf.d'];

/**
 * Stands in for the official Node image where no registry can be reached: a minimal Debian with
 * conda-forge's Node 24. Gives its name.
 * @param {string[]} buildah the command with its storage flags @param {string} folder
 */
export async function makeBaseImage(buildah, folder) {
  const advice = 'Or name an image to build on, with --base.';
  needProgram('debootstrap', `On Debian it is the package debootstrap. ${advice}`);
  const root = join(folder, 'base');
  await installNode24(join(root, 'opt/node'), advice);
  await run(['debootstrap', '--variant=minbase', 'bookworm', root], {
    stdio: ['ignore', 'ignore', 2],
  });
  for (const path of BORROWED.filter(existsSync))
    cpSync(path, join(root, path), { recursive: true, dereference: true });

  const variables = Object.entries({
    PATH: '/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/opt/node/bin',
    NODE_EXTRA_CA_CERTS: CERTIFICATES,
    // SQLite is compiled and not downloaded, as quickly as can be: this image is only for checking.
    npm_config_build_from_source: 'better-sqlite3',
    CFLAGS: '-O0',
    CXXFLAGS: '-O0',
  }).map(([name, value]) => `--env=${name}=${value}`);
  await run([...buildah, 'from', '--name=base', 'scratch']);
  await run([...buildah, 'copy', '--quiet', 'base', root, '/']);
  await run([...buildah, 'config', ...variables, 'base']);
  await run([...buildah, 'commit', '--quiet', '--rm', 'base', NAME]);
  return NAME;
}
