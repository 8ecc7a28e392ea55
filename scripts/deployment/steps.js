// What the checks of a deployment share. They run on Linux and macOS.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { findProgram } from '../programs.js';

const PATIENCE_MS = 120_000;
const RETRY_MS = 100;

/** The variables of a plain shell: without what `npm run` adds, or an appliance's own. */
export const plainEnvironment = () =>
  Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) =>
        !/^(SITEWARDEN_|npm_(command|execpath|package_|lifecycle_|config_\w*prefix))/.test(name),
    ),
  );

/** Runs a program in view, and throws if it fails.
 * @param {string[]} words @param {import('node:child_process').SpawnOptions} [options] */
export async function run([program = '', ...args], options = {}) {
  console.log(`> ${program} ${args.join(' ')}`);
  const child = spawn(program, args, { stdio: 'inherit', env: plainEnvironment(), ...options });
  const [status, signal] = await once(child, 'exit');
  if (status !== 0) throw new Error(`${program} ended with ${status ?? signal}.`);
}

/** Asks until the answer is something, and gives that.
 * @template Answer @param {string} what @param {() => Promise<Answer> | Answer} ask */
export async function until(what, ask) {
  for (const end = performance.now() + PATIENCE_MS; performance.now() < end; ) {
    const answer = await ask();
    if (answer) return answer;
    await setTimeout(RETRY_MS);
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

/** @param {string} name @param {string} advice */
export function needProgram(name, advice) {
  if (!findProgram(name)) throw new Error(`This needs ${name} on PATH. ${advice}`);
}

/** Runs a check in a folder that is then removed. A failure is printed, and the exit code is 1.
 * @param {(folder: string) => Promise<void>} check */
export async function inTemporaryFolder(check) {
  const folder = mkdtempSync(join(tmpdir(), 'sitewarden-check-'));
  try {
    await check(folder);
  } catch (error) {
    console.error(`FAILED: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Installs conda-forge's Node 24, with npm and its headers, under `prefix`.
 * @param {string} prefix @param {string} advice what to do without micromamba */
export async function installNode24(prefix, advice) {
  needProgram('micromamba', advice);
  const from = ['--override-channels', '--channel', 'conda-forge'];
  await run(['micromamba', 'create', '--yes', '--quiet', '--prefix', prefix, ...from, 'nodejs=24']);
}
