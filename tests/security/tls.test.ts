import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { connect as connectPlain } from 'node:net';
import { join } from 'node:path';
import { connect } from 'node:tls';
import { expect, onTestFinished, test } from 'vitest';
import { secureAddressOf } from '../../server/http/headers.ts';
import { MAX_CONNECTIONS } from '../../server/http/limits.ts';
import { ADMIN_PASSWORD } from '../support/api.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { makeCertificate } from '../support/certificates.ts';
import { FREE_PORTS, launch, sitewarden, startCommand } from '../support/cli.ts';
import { temporaryFolder } from '../support/folders.ts';
import { MINUTE } from '../support/manual-clock.ts';
import { startBare } from '../support/starting.ts';

const run = async (program, ...args) => (await launch(program, args).finished).stdout;

async function nameShownAt(port) {
  const socket = connect({ host: '127.0.0.1', port, rejectUnauthorized: false });
  await once(socket, 'secureConnect');
  const { CN } = socket.getPeerCertificate().subject;
  socket.destroy();
  return CN;
}

test('curl and mosquitto_pub, trusting only the generated certificate, sign in and report; HTTP redirects; files are private', async () => {
  const folder = join(temporaryFolder(), 'data');
  const flags = [
    'serve',
    '--data',
    folder,
    ...FREE_PORTS,
    '--https-port',
    '0',
    '--mqtts-port',
    '0',
  ];
  const server = await startCommand(flags);
  const portOf = (scheme, { stdout } = server) =>
    new RegExp(`${scheme}://127.0.0.1:(\\d+)`).exec(stdout)[1];
  const trusted = join(temporaryFolder(), 'trusted.pem');
  const certificate = new X509Certificate(readFileSync(join(folder, 'tls.pem')));
  writeFileSync(trusted, certificate.toString());
  expect(server.stdout).toContain(certificate.fingerprint256);

  const plain = `http://127.0.0.1:${portOf('http')}`;
  const curl = async (path, body, token = '') => {
    const sent = ['-H', `X-token: ${token}`, ...(body ? ['-d', JSON.stringify(body)] : [])];
    return JSON.parse(
      await run(
        'curl',
        '-sSL',
        '--noproxy',
        '*',
        '--cacert',
        trusted,
        ...sent,
        `${plain}/api${path}`,
      ),
    ).data;
  };
  const { token } = await curl('/login', { username: 'admin', password: ADMIN_PASSWORD });
  const site = await curl(
    '/sites',
    { name: 'A', code: 'A', type: 'server-room', longitude: 1, latitude: 1 },
    token,
  );
  const { id, deviceNo, secret } = await curl(
    '/locks',
    { deviceNo: 'SECURE01', type: 'A1901', siteId: site.id },
    token,
  );
  await run(
    ...['mosquitto_pub', '-h', 'localhost', '-p', portOf('mqtts'), '--cafile', trusted, '-q', '1'],
    ...['-i', deviceNo, '-u', deviceNo, '-P', secret, '-t', `sw/v1/${deviceNo}/up`, '-m'],
    JSON.stringify({ type: 'status', ts: Date.now(), lock: 'locked', door: 'closed', battery: 42 }),
  );
  expect(await curl(`/locks/${id}`, undefined, token)).toMatchObject({ battery: 42 });
  expect(await curl('/locks/setup', undefined, token)).toMatchObject({
    mqttsPort: Number(portOf('mqtts')),
    certificate: certificate.fingerprint256,
  });

  const redirected = await fetch(`${plain}/sites?q=a%20b`, { redirect: 'manual' });
  expect([redirected.status, redirected.headers.get('location')]).toEqual([
    307,
    `https://127.0.0.1:${portOf('https')}/sites?q=a%20b`,
  ]);
  expect((await fetch(`${plain}/api/health`, { redirect: 'manual' })).status).toBe(200);
  const loose = ['', ...readdirSync(folder, { recursive: true })].filter(
    (name) => statSync(join(folder, name)).mode & 0o077,
  );
  expect(loose).toEqual([]);

  // One that never finishes its handshake must not hold up the stop.
  const idle = connectPlain(Number(portOf('https')), '127.0.0.1').on('error', () => {});
  await once(idle, 'connect');
  expect((await server.stop()).code).toBe(0);
  const again = await startCommand([...flags, '--mqtt-port', 'off']);
  expect(again.stdout).toContain(certificate.fingerprint256);
  expect(again.stdout).not.toContain('mqtt://');
});

test('a supplied certificate is renewed without a restart, and a half-replaced pair changes nothing', async () => {
  const [first, second] = [makeCertificate('first'), makeCertificate('second')];
  const { appliance, clock, logs } = await startBare({
    httpsPort: 0,
    mqttsPort: 0,
    certificate: first,
  });
  const shown = () => Promise.all([appliance.httpsPort, appliance.mqttsPort].map(nameShownAt));
  expect(await shown()).toEqual(['first', 'first']);
  copyFileSync(second.cert, first.cert);
  clock.advance(2 * MINUTE);
  expect(await shown()).toEqual(['first', 'first']);
  expect(logs.filter(({ msg }) => msg.includes('the key is not the certificate’s'))).toHaveLength(
    1,
  );
  writeFileSync(first.key, `\ufeff${readFileSync(second.key, 'utf8').replaceAll('\n', '\r\n')}`);
  clock.advance(MINUTE);
  expect(await shown()).toEqual(['second', 'second']);
});

test('a certificate that cannot be used stops the start with its cause', async () => {
  const { cert, key } = makeCertificate('locked', '-passout pass:secret');
  const complaint = async (...flags) =>
    (await sitewarden(['serve', '--data', temporaryFolder(), ...FREE_PORTS, ...flags]).finished)
      .stderr;
  const given = (certFile, keyFile) =>
    complaint('--https-port', '0', '--tls-cert', certFile, '--tls-key', keyFile);
  expect(
    await Promise.all([
      given(cert, key),
      given('package.json', 'package.json'),
      given(cert, `${key}.none`),
      complaint('--tls-cert', cert),
    ]),
  ).toEqual([
    expect.stringContaining('has a passphrase'),
    expect.stringContaining('must be PEM'),
    expect.stringContaining('no such file'),
    expect.stringContaining('--https-port or --mqtts-port'),
  ]);
});

test.each([
  ['box.example.test:8080', null, 'https://box.example.test:8443/a?b'],
  ['[::1]:8080', null, 'https://[::1]:8443/a?b'],
  ['box.example.test', 'https://box.example.test', 'https://box.example.test/a?b'],
  ['10.0.0.5:8080', 'https://box.example.test', 'https://10.0.0.5:8443/a?b'],
  ['bad host', null, undefined],
])(
  'a plain request to %s, with the public address %s, is sent to %s',
  (host, publicAddress, wanted) => {
    expect(secureAddressOf({ url: '/a?b', headers: { host } }, 8443, publicAddress)).toBe(wanted);
  },
);

test('pages, replies, refusals and files all carry the security headers', async () => {
  const { admin, appliance } = await startTestAppliance();
  for (const path of ['/', '/api/health', '/api/none', '/api/sites/export?all=true']) {
    const { headers } = await fetch(`http://127.0.0.1:${appliance.port}${path}`, {
      headers: { 'X-token': admin.token },
    });
    expect(Object.fromEntries(headers), path).toMatchObject({
      'x-content-type-options': 'nosniff',
      'x-frame-options': 'DENY',
      'referrer-policy': 'same-origin',
    });
  }
});

test('one sender cannot take every connection', async () => {
  const { admin, appliance } = await startTestAppliance();
  const open = async () => {
    const socket = connectPlain({
      port: appliance.port,
      host: '127.0.0.1',
      localAddress: '127.0.0.9',
    });
    onTestFinished(() => void socket.destroy());
    await once(socket.on('error', () => {}).resume(), 'connect');
    return socket;
  };
  const held = [];
  while (held.length < MAX_CONNECTIONS.ofOneSender) held.push(await open());
  await once(await open(), 'close');
  expect(held.filter(({ destroyed }) => destroyed)).toEqual([]);
  expect(await admin.read('/health')).toMatchObject({ status: 'ok' });
  held[0].destroy();
  await expect.poll(() => admin.from(9).read('/health')).toMatchObject({ status: 'ok' });
});
