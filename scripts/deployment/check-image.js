// Builds the Dockerfile with buildah and runs the result on loopback. It needs root and no engine.
//   --base IMAGE  builds on this image, which is pulled, instead of on a stand-in
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { makeBaseImage } from './base-image.js';
import { inTemporaryFolder, needProgram, run } from './steps.js';
import { tryImage } from './try-image.js';

const IMAGE = 'localhost/sitewarden';
const { base } = parseArgs({ options: { base: { type: 'string' } } }).values;

await inTemporaryFolder(async (folder) => {
  if (process.getuid?.() !== 0) throw new Error('This needs root, on Linux.');
  needProgram('buildah', 'On Debian it is the package buildah.');
  const storage = [`--root=${join(folder, 'images')}`, `--runroot=${join(folder, 'run')}`];
  const buildah = ['buildah', '--storage-driver=vfs', ...storage];
  const from = base ?? (await makeBaseImage(buildah, folder));
  await run([
    ...[...buildah, 'bud', '--isolation=chroot', base ? '--pull' : '--pull-never'],
    // The other format, OCI, has no health check.
    ...['--format=docker', `--build-arg=BASE=${from}`, `--tag=${IMAGE}`, '.'],
  ]);
  await tryImage(buildah, IMAGE, folder);
});
