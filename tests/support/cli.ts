import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import { ADMIN_PASSWORD, apiAt } from './api.ts';
import { databaseOf } from './folders.ts';

export const FREE_PORTS = ['--port', '0', '--mqtt-port', '0'];

/** Runs a program and gathers what it prints. */
export function launch(program, args, options = {}) {
  const child = spawn(program, args, options);
  const run = {
    child,
    stdout: '',
    stderr: '',
    finished: once(child, 'close').then(([code]) => ({ ...run, code })),
  };
  child.stdout.on('data', (text) => Object.assign(run, { stdout: run.stdout + text }));
  child.stderr.on('data', (text) => Object.assign(run, { stderr: run.stderr + text }));
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await run.finished;
  });
  return run;
}

/** The built command, with none of the caller's own SITEWARDEN_ variables. */
export function sitewarden(args, env = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('SITEWARDEN_'));
  return launch(process.execPath, ['dist/cli.js', ...args], {
    env: { ...Object.fromEntries(inherited), ...env },
  });
}

export const startCommand = (args, env = { SITEWARDEN_ADMIN_PASSWORD: ADMIN_PASSWORD }) =>
  started(sitewarden(args, env));

/** Waits until `serve` or `demo` has said where it is. */
export async function started(run) {
  await expect
    .poll(() => (run.child.exitCode === null ? run.stdout : run.stderr), { timeout: 90_000 })
    .toMatch(/mqtts?:\/\//);
  const [port, mqttPort] = [...run.stdout.matchAll(/127\.0\.0\.1:(\d+)/g)].map((match) =>
    Number(match[1]),
  );
  const stop = (signal = 'SIGTERM') => {
    run.child.kill(signal);
    return run.finished;
  };
  return {
    port,
    mqttPort,
    pid: run.child.pid,
    stdout: run.stdout,
    anonymous: apiAt(() => port),
    stop,
  };
}

export const serve = (folder, env?) =>
  startCommand(['serve', '--data', folder, ...FREE_PORTS], env);
/** The flags that name an appliance's data, on either database. */
export const dataFlags = (folder) =>
  databaseOf.has(folder)
    ? ['--data', folder, '--database', databaseOf.get(folder)]
    : ['--data', folder];
export const verify = (folder) => sitewarden(['verify', ...dataFlags(folder)]).finished;
