// Installs the last commit from a git URL as docs/installing.md says, with nothing prepared for it,
// and opens a lock. Then does so again after moving the installation, as to a box with no internet.
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inTemporaryFolder, run } from './steps.js';
import { tryDemo } from './try-demo.js';

const COMMAND = 'node_modules/.bin/sitewarden';

await inTemporaryFolder(async (folder) => {
  const [repository, installed, moved] = [
    join(folder, 'sitewarden.git'),
    join(folder, 'installed'),
    join(folder, 'moved'),
  ];
  await run(['git', 'clone', '--quiet', '--bare', '.', repository]);
  await run(['npm', 'install', '--prefix', installed, `git+${pathToFileURL(repository)}`], {
    cwd: folder,
  });
  await tryDemo(join(installed, COMMAND), folder);
  console.log(`ok  installed from git on Node ${process.version}, the demo opened a lock`);

  const archive = join(folder, 'installed.tar.gz');
  await run(['tar', '-czf', archive, '-C', installed, '.']);
  for (const gone of [installed, repository]) rmSync(gone, { recursive: true });
  mkdirSync(moved);
  await run(['tar', '-xzf', archive, '-C', moved]);
  await tryDemo(join(moved, COMMAND), folder);
  console.log('ok  unpacked in another folder, it did so again');
});
