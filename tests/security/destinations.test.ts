import { expect, test } from 'vitest';
import { barOn, Destinations } from '../../drivers/destinations.ts';
import { startTestAppliance } from '../support/appliance.ts';

const OWN = { addresses: ['192.0.2.10', '2001:db8::10'], ports: [8080, 8443] };

test.each([
  ...[
    '169.254.0.1',
    '169.254.169.254',
    '::ffff:169.254.169.254',
    '::ffff:a9fe:a9fe',
    '64:ff9b::169.254.169.254',
  ],
  ...['fe80::1', 'FE80::1%eth0', 'febf::1', 'fd00:ec2::254', '100.100.100.200'],
])('%s is barred on every port', (address) => {
  expect([80, 502, 8080].map((port) => barOn(address, port, OWN))).toEqual(
    Array(3).fill('link-local'),
  );
});

test.each([
  ...['127.0.0.1', '127.8.9.10', '0.0.0.0', '::1', '0:0:0:0:0:0:0:1', '::', '::ffff:127.0.0.1'],
  ...['192.0.2.10', '::ffff:192.0.2.10', '2001:DB8:0::10'],
])('%s is barred on the ports of the API alone', (address) => {
  expect([8080, 8443, 25, 1883].map((port) => barOn(address, port, OWN))).toEqual([
    ...['own-api', 'own-api', undefined, undefined],
  ]);
});

test.each([
  '192.0.2.11',
  '10.0.0.5',
  '169.253.255.255',
  '169.255.0.0',
  'fec0::1',
  '100.100.100.201',
  '2001:db8::11',
])('%s may be called', (address) => expect(barOn(address, 8080, OWN)).toBeUndefined());

test('a name is judged by all that it stands for, each time that it is called', async () => {
  const answers = [['192.0.2.20'], ['192.0.2.20', '169.254.1.1'], ['127.0.0.1']];
  const destinations = new Destinations((_name, _options, done) =>
    done(
      null,
      answers.shift().map((address) => ({ address, family: 4 })),
    ),
  );
  destinations.ownPorts.push(8080);
  const { host, lookup } = destinations.to('hooks.example.test', 8080);
  const look = () =>
    new Promise((resolve) =>
      lookup(host, {}, (error, address) => resolve(error?.message ?? address)),
    );
  expect([await look(), await look(), await look()]).toEqual([
    '192.0.2.20',
    '169.254.1.1 port 8080 is a link-local address',
    '127.0.0.1 port 8080 is this appliance’s own console',
  ]);
  expect(destinations.to('169.254.1.1', 80).host).not.toBe('169.254.1.1');
});

test('no webhook, mail, device, camera, broker or centre can be the appliance’s own API', async () => {
  const { admin, appliance, until } = await startTestAppliance({ database: null });
  const { port } = appliance;
  const { id: siteId } = await admin.addSite();
  const said = async (path, body) => JSON.stringify((await admin.send('POST', path, body)).body);
  for (const [place, host] of ['127.0.0.1', 'localhost', '0x7f.1'].entries()) {
    const channels = [
      { kind: 'webhook', url: `http://${host}:${port}/api/health`, secret: 'x'.repeat(16) },
      ...(place < 2 ? [{ kind: 'mqtt', host, port, topic: 'alarms' }] : []),
    ];
    for (const channel of channels) {
      const { id } = await admin.post('/notification-channels', {
        ...channel,
        name: channel.kind + place,
      });
      expect(await said(`/notification-channels/${id}/test`, {}), channel.kind).toContain(
        'own console',
      );
    }
  }
  const at = { host: '127.0.0.1', port };
  await admin.post('/email-config/modify', {
    ...at,
    enabled: true,
    security: 'none',
    fromAddress: 'a@example.test',
  });
  expect(await said('/email-config/test', { to: 'b@example.test' })).toContain('own console');
  expect(
    await said('/controllers/test', { ...at, deviceNo: 'SENSOR01', profile: 'xy-md02', siteId }),
  ).toContain('own console');
  expect(await said('/cameras/test', { ...at, path: '/live' })).toContain('own console');
  const broker = await admin.post('/brokers', { ...at, name: 'Own', siteId });
  await until(`/brokers/${broker.id}`, { cause: 'barred' });
  await admin.post('/sync-link', { url: `http://127.0.0.1:${port}`, token: 'none' });
  await until('/sync-link', { lastError: { fault: 'barred' } });
});
