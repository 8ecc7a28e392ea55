import assert from 'node:assert/strict';
import { X509Certificate } from 'node:crypto';
import { statSync } from 'node:fs';
import { connectAsync } from 'mqtt';
import { ask, loadConsole, signIn, unlock } from './api.js';
import { createContainer } from './container.js';

const SITE = { name: 'Check', code: 'CHECK', type: 'server-room', longitude: 116, latitude: 40 };
const DEVICE_NO = 'CHECK0001';

const passed = (/** @type {string} */ what) => console.log(`ok  ${what}`);

/** Adds a lock, plays its part over TLS, and opens it.
 * @param {import('./api.js').Call} call @param {number} port @param {string} ca */
async function openLock(call, port, ca) {
  const site = await call('/sites', SITE);
  const { id, secret } = await call('/locks', {
    deviceNo: DEVICE_NO,
    type: 'A1901',
    siteId: site.id,
  });
  const credentials = { clientId: DEVICE_NO, username: DEVICE_NO, password: secret };
  const lock = await connectAsync(`mqtts://127.0.0.1:${port}`, { ...credentials, ca }, false);
  const say = (/** @type {object} */ message) =>
    lock.publish(`sw/v1/${DEVICE_NO}/up`, JSON.stringify({ ...message, ts: Date.now() }), {
      qos: 1,
    });
  try {
    lock.on('message', (_topic, payload) => {
      const { type, id: commandId } = JSON.parse(String(payload));
      if (type === 'unlock')
        say({ type: 'unlocked', epoch: 1, seq: 1, method: 'remote', commandId });
    });
    await lock.subscribeAsync(`sw/v1/${DEVICE_NO}/down`, { qos: 1 });
    say({ type: 'status', lock: 'locked', door: 'closed' });
    await unlock(call, id);
  } finally {
    await lock.endAsync(true);
  }
}

/** Throws at the first thing that the image does wrong.
 * @param {string[]} buildah @param {string} image @param {string} folder */
export async function tryImage(buildah, image, folder) {
  const { settings, exec, start } = await createContainer(buildah, image, folder);
  assert.deepEqual(Object.keys(settings.Volumes), ['/data']);
  const version = exec(['node', '--version']).stdout.trim();
  assert.match(version, /^v24\./);
  const doctor = exec([...settings.Entrypoint, 'doctor']);
  assert.equal(doctor.status, 0, doctor.stdout + doctor.stderr);
  for (const subject of ['ffmpeg', 'serial ports'])
    assert.match(doctor.stdout, new RegExp(`^ok +${subject}:`, 'm'));
  passed(`Node ${version}, one volume, and doctor finds ffmpeg and serial support`);

  let box = await start();
  try {
    const { uid } = statSync(`/proc/${box.pid}`);
    assert.notEqual(uid, 0);
    assert.equal(exec(['test', '-w', '/opt/sitewarden/dist/cli.js']).status, 1);
    passed(`it runs as user ${uid}, who cannot change the program`);

    const ca = new X509Certificate(exec(['cat', '/data/tls.pem']).stdout).toString();
    const secure = () => ({ port: box.portOf('https'), ca });
    const plain = { port: box.portOf('http') };
    await loadConsole(secure());
    assert.equal((await ask(plain, '/')).headers.location, `https://127.0.0.1:${secure().port}/`);
    assert.equal((await ask(secure(), '/api/login/getVerify')).status, 200);
    passed('the console is on HTTPS, with the certificate in the volume, and HTTP redirects');

    await openLock(await signIn(secure()), box.portOf('mqtts'), ca);
    passed('a lock on MQTT over TLS confirmed an unlock');

    const health = () => exec(settings.Healthcheck.Test.slice(1), { SITEWARDEN_PORT: plain.port });
    assert.equal(health().status, 0);
    assert.equal(await box.stop(), 0);
    assert.match(box.logged(), /"msg":"stopped"/);
    assert.match(health().stderr, /does not answer/);
    assert.equal(health().status, 1);
    passed(
      `${settings.StopSignal} stops it cleanly; the health check passes before and fails after`,
    );

    box = await start();
    assert.equal((await (await signIn(secure()))('/open-records')).items.length, 1);
    assert.equal(exec([...settings.Entrypoint, 'verify']).status, 0);
    passed('started again, it has its certificate and the record, and the journal verifies');
  } finally {
    await box.stop();
  }
}
