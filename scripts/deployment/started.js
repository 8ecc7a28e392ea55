import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { plainEnvironment, until } from './steps.js';

export const ADMIN_PASSWORD = 'deployment-check';

/**
 * Starts a command that runs an appliance, and waits until it has said where it is.
 * @param {string[]} words @param {string} cwd
 */
export async function start([program = '', ...args], cwd) {
  const env = { ...plainEnvironment(), SITEWARDEN_ADMIN_PASSWORD: ADMIN_PASSWORD };
  const child = spawn(program, args, { cwd, env });
  let [printed, logged, hasEnded] = ['', '', false];
  child.stdout.on('data', (text) => {
    printed += text;
  });
  child.stderr.on('data', (text) => {
    logged += text;
  });
  /** @type {Promise<number | string>} the exit code, or the signal that ended it */
  const ended = once(child, 'close')
    .then(([code, signal]) => code ?? signal, String)
    .finally(() => {
      hasEnded = true;
    });
  const stop = () => {
    child.kill('SIGTERM');
    return ended;
  };
  try {
    await until('the appliance to start', () => hasEnded || /mqtts?:\/\//.test(printed));
    if (hasEnded) throw new Error(`${program} ended with ${await ended}: ${logged}`);
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    ended,
    stop,
    printed,
    logged: () => logged,
    /** @param {string} scheme */
    portOf: (scheme) => Number(new RegExp(` ${scheme}://[^:]+:(\\d+)`).exec(printed)?.[1]),
  };
}
