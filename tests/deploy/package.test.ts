import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { plainEnvironment } from '../../scripts/deployment/steps.js';
import { startTestAppliance } from '../support/appliance.ts';
import { FREE_PORTS, launch } from '../support/cli.ts';
import { install, pack, run } from '../support/installed.ts';

// The demo's test runs it from the installed package.

test('the package holds the build, the manual and the unit, and no source', async () => {
  const { paths } = await pack();
  expect(new Set(paths.map((path) => path.split('/')[0]))).toEqual(
    new Set(['README.md', 'README.zh-CN.md', 'deploy', 'dist', 'docs', 'package.json']),
  );
  expect(paths).toEqual(
    expect.arrayContaining(['deploy/sitewarden.service', 'dist/THIRD-PARTY-LICENCES.txt']),
  );
});

test('bundled code and fonts come with their licences', () => {
  const notices = readFileSync('dist/THIRD-PARTY-LICENCES.txt', 'utf8');
  for (const name of ['hono', 'aedes', 'leaflet', 'swagger-ui-dist', '@fontsource/noto-sans-sc']) {
    const own = join('node_modules', name);
    const file = readdirSync(own).find((entry) => /^licen[cs]e/i.test(entry));
    expect(notices.includes(`\n${name} `), name).toBe(true);
    expect(notices.includes(readFileSync(join(own, file), 'utf8').trim()), name).toBe(true);
  }
});

test('installed with --ignore-scripts, it simulates a lock, and serve says what is missing', async () => {
  const cwd = await install(['--ignore-scripts']);
  const command = join(cwd, 'node_modules/.bin/sitewarden');
  const options = { cwd, env: plainEnvironment() };

  const served = await launch(command, ['serve', ...FREE_PORTS], options).finished;
  expect(served.code).toBe(1);
  expect(served.stderr).toMatch(
    /^sitewarden: .*better-sqlite3.*--ignore-scripts.*npm rebuild.*\n$/,
  );
  expect(served.stderr).toContain(`in ${cwd}\n`);

  const script = "console.log(typeof (await import('sitewarden/simulator')).SimulatedLock)";
  const imported = await run(process.execPath, ['--input-type=module', '-e', script], options);
  expect(imported.stdout).toBe('function\n');

  const { admin, until } = await startTestAppliance();
  const lock = await admin.addLock();
  const asked = { ids: [lock.id], host: '127.0.0.1', replaceSecrets: true };
  const file = await admin
    .send('POST', '/field-devices/configuration-files', asked)
    .responseType('blob');
  writeFileSync(join(cwd, 'lock.json'), file.body);
  launch(command, ['simulate', 'lock.json'], options);
  await until(`/locks/${lock.id}`, { online: true });
});
