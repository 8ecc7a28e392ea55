import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { FREE_PORTS, launch, serve, sitewarden, startCommand, verify } from '../support/cli.ts';
import { runSql, temporaryFolder } from '../support/folders.ts';
import { listenLive } from '../support/live.ts';
import { connectPlainLock } from '../support/plain-lock.ts';

const passwordIn = (output) => /Password +(\S+)/.exec(output)?.[1];

async function expectOneLine(run, ...parts) {
  const { code, stdout, stderr } = await run.finished;
  expect({ code, stdout, lines: stderr.trimEnd().split('\n').length }).toEqual({
    code: 1,
    stdout: '',
    lines: 1,
  });
  for (const part of parts) expect(stderr).toContain(part);
}

const tryServe = (folder, ...flags) =>
  sitewarden(['serve', '--data', folder, ...FREE_PORTS, ...flags]);

test('--help names the commands, and each command its flags and their variables', async () => {
  expect(await sitewarden(['--help']).finished).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/serve.*demo.*verify/s),
  });
  const { stdout } = await sitewarden(['serve', '--help']).finished;
  expect(stdout).toMatch(
    /--data.*SITEWARDEN_DATA.*--host.*--port.*8080.*--mqtt-port.*1883.*SITEWARDEN_MQTT_PORT/s,
  );
});

test('the first start prints a random password once, which must be changed', async () => {
  const folder = join(temporaryFolder(), 'not', 'there', 'yet');
  const first = await startCommand(['serve'], {
    SITEWARDEN_DATA: folder,
    SITEWARDEN_PORT: '0',
    SITEWARDEN_MQTT_PORT: '0',
  });
  const password = passwordIn(first.stdout);
  expect(await first.anonymous.post('/login', { username: 'admin', password })).toMatchObject({
    user: { mustChangePassword: true },
  });
  expect((await first.stop()).stderr).not.toContain(password);
  for (const name of ['.', 'sitewarden.db', 'signing-key.pem'])
    expect(statSync(join(folder, name)).mode & 0o077).toBe(0);

  const second = await serve(folder);
  expect(passwordIn(second.stdout)).toBeUndefined();
  await expect(second.anonymous.signIn()).rejects.toThrow('401');
});

test.each(['SIGTERM', 'SIGINT'])(
  '%s stops it cleanly, with locks and consoles connected',
  async (signal) => {
    const folder = temporaryFolder();
    const appliance = await serve(folder);
    const admin = await appliance.anonymous.signIn();
    const lock = await admin.addLock();
    await (await connectPlainLock(appliance.mqttPort, lock)).event(1, 'unlocked');
    await admin.post(`/locks/${lock.id}/unlock`, { reason: 'Left in flight' });
    await admin.list('/open-records');
    await listenLive(appliance.port, admin.token);
    expect((await verify(folder)).code).toBe(0);

    const { code, stderr } = await appliance.stop(signal);
    expect(code).toBe(0);
    expect(
      stderr
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      { level: 'info', msg: 'started', port: appliance.port },
      { level: 'info', msg: 'stopped' },
    ]);
    expect(readdirSync(folder)).not.toContain('sitewarden.db-wal');
  },
);

test.each(['--port', '--mqtt-port'])(
  'a taken %s gets one line, and does not swallow the first password',
  async (flag) => {
    const squatter = createServer().listen(0, '127.0.0.1');
    onTestFinished(() => squatter.close());
    await once(squatter, 'listening');
    const folder = temporaryFolder();
    const port = String(squatter.address().port);
    await expectOneLine(
      tryServe(folder, flag, port),
      `port ${port} on 127.0.0.1 is already in use`,
      flag,
    );
    expect(passwordIn((await serve(folder, {})).stdout)).toHaveLength(16);
  },
);

test('a second process on the same folder gets one line, and leaves the first alone', async () => {
  const folder = temporaryFolder();
  const first = await serve(folder);
  await expectOneLine(tryServe(folder), 'another Sitewarden process', folder);
  await expect((await first.anonymous.signIn()).addSite()).resolves.toBeDefined();
});

test('a folder that cannot be written gets one line', async () => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'file'), '');
  await expectOneLine(
    tryServe(join(folder, 'file')),
    'cannot write to the data folder',
    'it is a file',
  );
  await expectOneLine(tryServe(join(folder, 'file', 'below')), 'cannot write to the data folder');

  // Root may write anywhere, so under root the command drops to an ordinary user once it is loaded.
  chmodSync(folder, 0o555);
  const dropRoot =
    "data:text/javascript,import fs from 'node:fs'; import { syncBuiltinESMExports } from 'node:module';" +
    'const { accessSync } = fs; fs.accessSync = (...args) => { if (process.getuid() === 0) process.setuid(65534); return accessSync(...args); }; syncBuiltinESMExports();';
  const run = launch(process.execPath, [
    '--import',
    dropRoot,
    'dist/cli.js',
    'serve',
    '--data',
    folder,
    ...FREE_PORTS,
  ]);
  await expectOneLine(run, 'cannot write to the data folder', 'permission denied');
  chmodSync(folder, 0o700);
});

test.each([
  "insert into kysely_migration values ('999-future', '2040-01-01')",
  'pragma user_version = 999',
])(
  'a database from a newer release gets one line and is left untouched (%s)',
  async (statement) => {
    const folder = temporaryFolder();
    await (await serve(folder)).stop();
    runSql(folder, statement);
    const before = readFileSync(join(folder, 'sitewarden.db'));
    await expectOneLine(tryServe(folder), 'newer release');
    await expectOneLine(sitewarden(['verify', '--data', folder]), 'newer release');
    expect(readFileSync(join(folder, 'sitewarden.db')).equals(before)).toBe(true);
  },
);

test('a file that is no database, a bad flag and a short password each get one line', async () => {
  const folder = temporaryFolder();
  await expectOneLine(tryServe(folder, '--port', 'eighty'), '--port', 'whole number');
  await expectOneLine(
    sitewarden(['serve', '--data', folder, ...FREE_PORTS], { SITEWARDEN_ADMIN_PASSWORD: 'abc' }),
    'SITEWARDEN_ADMIN_PASSWORD',
  );
  writeFileSync(join(folder, 'sitewarden.db'), 'a shopping list, and quite a long one'.repeat(20));
  await expectOneLine(tryServe(folder), 'is not a Sitewarden database');
});

test('the signing key survives a restart, and its loss is logged as an error', async () => {
  const folder = temporaryFolder();
  const run = async () => {
    const appliance = await serve(folder);
    const { kid } = await (await appliance.anonymous.signIn()).read('/locks/setup');
    return {
      kid,
      complained: (await appliance.stop()).stderr.includes('the signing key has changed'),
    };
  };
  const first = await run();
  expect(await run()).toEqual({ kid: first.kid, complained: false });
  rmSync(join(folder, 'signing-key.pem'));
  expect((await run()).complained).toBe(true);
});
