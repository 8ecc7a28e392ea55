import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { findPostgres } from '../../scripts/programs.js';

const SETTINGS = {
  listen_addresses: '127.0.0.1',
  unix_socket_directories: '',
  fsync: 'off',
  full_page_writes: 'off',
  wal_level: 'minimal',
  max_wal_senders: 0,
  max_wal_size: '64MB',
  autovacuum: 'off',
  max_connections: 200,
};

/** PostgreSQL refuses to run as root. */
function unprivileged() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** A PostgreSQL server of our own on loopback, in a new folder under `place`. */
export async function startPostgres(place) {
  const programs = findPostgres();
  if (!programs)
    throw new Error('The tests need the PostgreSQL server; on Debian, the package postgresql.');
  const folder = mkdtempSync(join(place, 'sitewarden-postgres-'));
  const user = unprivileged();
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: { ...process.env, LC_ALL: 'C' } };
  const password = randomBytes(12).toString('hex');
  writeFileSync(join(folder, 'password'), password, { mode: 0o644 });
  // A language's collation, as most servers have, which sorts and folds case unlike SQLite.
  const locale = ['--encoding=UTF8', '--locale=C', '--locale-provider=icu', '--icu-locale=en-US'];
  const access = ['--username=sitewarden', '--pwfile=password', '--auth=scram-sha-256'];
  execFileSync(join(programs, 'initdb'), ['--no-sync', ...locale, ...access, 'data'], options);

  const port = await freePort();
  const settings = Object.entries({ ...SETTINGS, port }).map(
    ([name, value]) => `--${name}=${value}`,
  );
  let stop = async () => {};
  const start = async () => {
    const child = spawn(join(programs, 'postgres'), ['-D', 'data', ...settings], {
      ...options,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    const exited = once(child, 'exit');
    stop = async () => {
      child.kill('SIGINT');
      await exited;
    };
    let said = '';
    await new Promise((resolve, reject) => {
      child.stderr.on('data', function untilReady(text) {
        said += text;
        if (said.includes('ready to accept'))
          resolve(child.stderr.off('data', untilReady).resume());
      });
      exited.then(() => reject(new Error(`PostgreSQL did not start:\n${said}`)), reject);
    });
  };
  await start();
  return {
    url: `postgres://sitewarden:${password}@127.0.0.1:${port}/postgres`,
    start,
    stop: () => stop(),
    async remove() {
      await stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
