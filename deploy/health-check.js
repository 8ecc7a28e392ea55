// The image's health check: exits with 0 while the appliance answers. The plain port answers this
// one call even with HTTPS on, so no certificate is involved.
import { get } from 'node:http';

const PATIENCE_MS = 5000;
const LOOPBACK_OF = new Map([
  ['0.0.0.0', '127.0.0.1'],
  ['::', '::1'],
]);
const { SITEWARDEN_HOST: host = '127.0.0.1', SITEWARDEN_PORT: port = 8080 } = process.env;

/** @param {string} cause */
function fail(cause) {
  console.error(`Sitewarden does not answer on port ${port}: ${cause}`);
  process.exit(1);
}

setTimeout(fail, PATIENCE_MS, 'timed out');
get({ host: LOOPBACK_OF.get(host) ?? host, port, path: '/api/health' }, ({ statusCode }) =>
  statusCode === 200 ? process.exit(0) : fail(`status ${statusCode}`),
).on('error', ({ message }) => fail(message));
