import assert from 'node:assert/strict';
import { ask, loadConsole, signIn, unlock } from './api.js';
import { start } from './started.js';

/** One of the demo's locks that has no fault. */
const SOUND_LOCK = 'DEMO0011';

/**
 * Runs the demo of an installed command, opens a lock with it and stops it. Throws if any of it fails.
 * @param {string} command @param {string} cwd
 */
export async function tryDemo(command, cwd) {
  const demo = await start([command, 'demo', '--port', '0', '--mqtt-port', '0'], cwd);
  try {
    const address = { port: demo.portOf('http') };
    await loadConsole(address);
    // Its picture is drawn by a package that is installed and not bundled.
    assert.equal((await ask(address, '/api/login/getVerify')).status, 200);
    const call = await signIn(address);
    const [lock] = (await call(`/locks?q=${SOUND_LOCK}`)).items;
    assert(lock, `The demo has no lock ${SOUND_LOCK}.`);
    await unlock(call, lock.id);
  } finally {
    await demo.stop();
  }
  assert.equal(await demo.ended, 0, `The demo did not stop cleanly: ${demo.logged()}`);
}
