import { expect, test } from 'vitest';
import { parseProxies } from '../../server/http/client-address.ts';
import { ADMIN_PASSWORD } from '../support/api.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { FREE_PORTS, sitewarden, startCommand } from '../support/cli.ts';
import { temporaryFolder } from '../support/folders.ts';

/** The address that the operation log has for a call with this header. */
async function loggedFor(admin, forwarded?) {
  const call = admin.send('POST', '/customers', { name: crypto.randomUUID() });
  if (forwarded !== undefined) call.set('X-Forwarded-For', forwarded);
  const { id } = (await call.expect(200)).body.data;
  const entries = await admin.list('/operations?pageSize=100');
  return entries.find(({ targetId }) => targetId === id).address;
}

test('a forwarded address is believed only as far as trusted proxies wrote it', async () => {
  const { admin } = await startTestAppliance({
    trustProxy: parseProxies('127.0.0.1, 192.0.2.0/28,2001:db8:1::/48'),
  });
  for (const [forwarded, address] of [
    [undefined, '127.0.0.1'],
    ['198.51.100.7', '198.51.100.7'],
    ['203.0.113.9, 198.51.100.7', '198.51.100.7'],
    ['198.51.100.7,192.0.2.3, 2001:db8:1::5', '198.51.100.7'],
    ['198.51.100.7, 192.0.2.16', '192.0.2.16'],
    ['198.51.100.7:50000', '198.51.100.7'],
    ['[2001:db8:2::1]:50000', '2001:db8:2::1'],
    ['::ffff:198.51.100.7', '198.51.100.7'],
    ['198.51.100.7, unknown', '127.0.0.1'],
  ])
    expect(await loggedFor(admin, forwarded), forwarded).toBe(address);
  expect(await loggedFor(admin.from(2), '198.51.100.7')).toBe('127.0.0.2');

  const trustingNone = await startTestAppliance();
  expect(await loggedFor(trustingNone.admin, '198.51.100.7')).toBe('127.0.0.1');
});

test('behind a trusted proxy, one caller’s guesses do not make another wait', async () => {
  const { anonymous } = await startTestAppliance({ trustProxy: parseProxies('127.0.0.1') });
  const signIn = async (from, password) => {
    const body = { username: 'admin', password, ...(await anonymous.verified()) };
    return (await anonymous.send('POST', '/login', body).set('X-Forwarded-For', from)).status;
  };
  for (let made = 0; made < 5; made++) expect(await signIn('203.0.113.9', 'a guess')).toBe(401);
  expect(await signIn('203.0.113.9', ADMIN_PASSWORD)).toBe(429);
  expect(await signIn('198.51.100.7', ADMIN_PASSWORD)).toBe(200);
});

test('--trust-proxy takes addresses and networks, and nothing else', async () => {
  const serve = ['serve', '--data', temporaryFolder(), ...FREE_PORTS, '--trust-proxy'];
  expect(await sitewarden([...serve, 'balancer']).finished).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('as in 10.0.0.5,10.0.1.0/24'),
  });
  for (const list of ['', '10.0.0.1,', '10.0.0.0/33', '10.0.0.0/', '::/129'])
    expect(parseProxies(list), list).toBeUndefined();
  const { anonymous } = await startCommand([...serve, '127.0.0.0/8']);
  expect(await loggedFor(await anonymous.signIn(), '198.51.100.7')).toBe('198.51.100.7');
});
