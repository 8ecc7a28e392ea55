import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { ADMIN_PASSWORD } from './started.js';
import { until } from './steps.js';

/** An appliance on loopback; over HTTPS if `ca`, the one certificate to trust, is given.
 * @typedef {{ port: number, ca?: string }} Address */
/** @typedef {{ id: string, status: string, secret: string, online: boolean, token: string }} Row */
/** @typedef {(path: string, body?: object) => Promise<Row & { items: Row[] }>} Call */

/** @param {Address} address @param {string} path @param {{ token?: string, body?: object }} [sent] */
export async function ask({ port, ca }, path, { token = '', body } = {}) {
  const headers = { 'X-token': token, 'Content-Type': 'application/json' };
  const options = { host: '127.0.0.1', port, ca, path, headers, method: body ? 'POST' : 'GET' };
  const request = (ca ? https : http).request(options).end(JSON.stringify(body));
  const [reply] = /** @type {[http.IncomingMessage]} */ (await once(request, 'response'));
  return { status: reply.statusCode, headers: reply.headers, text: await text(reply) };
}

/** @param {Address} address @returns {Promise<Call>} the administrator's calls, which must succeed */
export async function signIn(address) {
  let token = '';
  /** @type {Call} */
  const call = async (path, body) => {
    const { code, message, data } = JSON.parse(
      (await ask(address, `/api${path}`, { token, body })).text,
    );
    if (code !== 20000) throw new Error(`${path}: ${message}`);
    return data;
  };
  ({ token } = await call('/login', { username: 'admin', password: ADMIN_PASSWORD }));
  return call;
}

/** Throws unless the lock confirms. @param {Call} call @param {string} lockId */
export async function unlock(call, lockId) {
  await until('the lock to be online', async () => (await call(`/locks/${lockId}`)).online);
  const { id } = await call(`/locks/${lockId}/unlock`, { reason: 'Checking the installation' });
  const outcome = await until('the lock’s answer', async () => {
    const { status } = await call(`/commands/${id}`);
    return status !== 'sent' && status;
  });
  if (outcome !== 'confirmed') throw new Error(`The unlock was ${outcome}.`);
}

/** Throws unless the console's page and its script are served. @param {Address} address */
export async function loadConsole(address) {
  const [, script] = /<script [^>]*src="(.+?)"/.exec((await ask(address, '/')).text) ?? [];
  if (!script || (await ask(address, script)).status !== 200)
    throw new Error('The console is not served.');
}
