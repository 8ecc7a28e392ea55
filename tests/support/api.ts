import { Agent } from 'node:http';
import { buffer } from 'node:stream/consumers';
import request from 'supertest';

export const ADMIN_PASSWORD = 'admin-password';
export const USER_PASSWORD = 'user-password';
/** What every verification code of a test appliance says. */
export const VERIFY_CODE = 'AB34';

function fileOrJson(response, done) {
  const isJson = response.headers['content-type'].includes('json');
  buffer(response).then((bytes) => done(null, isJson ? JSON.parse(bytes) : bytes), done);
}

/** Calls the API over HTTP as one user, or as nobody. */
export function apiAt(port, token?, localAddress?) {
  const send = (method, path, body?) => {
    const call = request(`http://127.0.0.1:${port()}`)[method.toLowerCase()](`/api${path}`);
    if (localAddress) call.agent(new Agent({ localAddress }));
    if (/\/(export|template|marked)\b|^\/downloads/.test(path)) call.buffer(true).parse(fileOrJson);
    // As a browser does. On a connection that is to close, an early refusal breaks an upload's pipe.
    call.set('Connection', 'keep-alive');
    if (api.token) call.set('X-token', api.token);
    return body === undefined ? call : call.send(body);
  };
  /** The `data` of a call that must succeed. */
  const data = async (method, path, body?) => {
    const { status, body: reply } = await send(method, path, body);
    if (reply.code !== 20000)
      throw new Error(`${method} ${path} gave ${status}: ${JSON.stringify(reply)}`);
    return reply.data;
  };
  let made = 0;
  const api = {
    token,
    send,
    read: (path) => data('GET', path),
    post: (path, body?) => data('POST', path, body),
    patch: (path, body) => data('PATCH', path, body),
    remove: (path) => data('DELETE', path),
    list: async (path) => (await data('GET', path)).items,
    /** The same caller at another loopback address. */
    from: (host) => apiAt(port, token, `127.0.0.${host}`),
    withToken: (other) => apiAt(port, other, localAddress),
    /** The fields that answer a new verification code. */
    verified: async () => ({
      verifyId: (await data('GET', '/login/getVerify')).verifyId,
      verifyCode: VERIFY_CODE,
    }),
    signIn: async (username = 'admin', password = ADMIN_PASSWORD, more = {}) =>
      api.withToken((await data('POST', '/login', { username, password, ...more })).token),
    /** A call's status and reason, and the fields at fault if it names any. */
    async outcome(method, path, body?) {
      const { status, body: reply } = await send(method, path, body);
      const { reason, errors = [] } = status < 400 ? {} : reply.data;
      return [status, reason, ...errors.map(({ field }) => field)].join(' ').trim();
    },
    addSite: (fields = {}) => api.post('/sites', { ...SITE, code: `SITE-${++made}`, ...fields }),
    addLock: async (fields = {}) =>
      api.post('/locks', {
        deviceNo: `LOCK${String(++made).padStart(4, '0')}`,
        type: 'A1901',
        ...fields,
        siteId: fields.siteId ?? (await api.addSite()).id,
      }),
  };
  return api;
}

export const SITE = {
  name: 'Test site',
  code: 'TEST',
  type: 'server-room',
  longitude: 116.4,
  latitude: 39.9,
};
