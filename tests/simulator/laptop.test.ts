import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { expect, onTestFinished, test } from 'vitest';
import { ensureCertificate } from '../../server/security/certificate.ts';
import {
  ApplianceClient,
  loadPlan,
  registerFleet,
  SimulatedLock,
  Simulation,
} from '../../simulator/index.ts';
import { ADMIN_PASSWORD } from '../support/api.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { launch, startCommand } from '../support/cli.ts';
import { temporaryFolder } from '../support/folders.ts';
import { ManualClock } from '../support/manual-clock.ts';
import { FIRST_EQUIPMENT_PORT } from '../support/ports.ts';
import { scenarioOf, typedFile } from '../support/simulator.ts';
import { startBare } from '../support/starting.ts';

const WRONG_PIN = 'ab'.repeat(32);

/** The package with nothing beside it: no node_modules, and no program on the PATH. */
function bareCopy() {
  const cwd = temporaryFolder();
  cpSync('dist', join(cwd, 'dist'), { recursive: true, filter: (path) => path !== 'dist/web' });
  cpSync('package.json', join(cwd, 'package.json'));
  const node = (args, env = {}) =>
    launch(process.execPath, args, { cwd, env: { PATH: '', ...env } });
  return { cwd, node, simulate: (args, env?) => node(['dist/cli.js', 'simulate', ...args], env) };
}

test('a bare copy of the package accepts an appliance that speaks only TLS, from start to finish', async () => {
  const ports = ['--port', '0', '--mqtt-port', 'off', '--https-port', '0', '--mqtts-port', '0'];
  const { stdout } = await startCommand(['serve', '--data', temporaryFolder(), ...ports]);
  const [url] = /https:\S+/.exec(stdout);
  const [, pin] = /SHA-256 (\S+)/.exec(stdout);
  const { cwd, node, simulate } = bareCopy();
  const signIn = { SITEWARDEN_PASSWORD: ADMIN_PASSWORD };
  const ends = async (run, code, said) => {
    const finished = await run.finished;
    expect([finished.stdout + finished.stderr, finished.code]).toEqual([
      expect.stringMatching(said),
      code,
    ]);
  };

  const register = ['register', 'fleet.json5', '--url', url, '--sites', '2', '--first-port', '0'];
  await ends(simulate(register, signIn), 1, `not trusted.*${pin}, give that with --fingerprint`);
  await ends(simulate([...register, '--fingerprint', pin], signIn), 0, '2 sites with 8 devices');
  await ends(simulate(['check', 'fleet.json5']), 1, 'SITEWARDEN_TOKEN, or .* SITEWARDEN_PASSWORD');
  const check = (...scenarios) =>
    simulate(['check', 'fleet.json5', ...scenarios.flatMap((one) => ['--scenario', one])], signIn);
  await ends(check('break-in'), 0, /ok +A forced-door alarm is raised.*PASSED: 1 of 1/s);
  const wrong = scenarioOf({ expect: 'lock', with: { online: false }, withinS: 0 });
  await ends(check(wrong), 1, /FAIL .*online true.*FAILED: Typed\. 0 of 1/s);

  const running = simulate(['fleet.json5', '--panel-port', '0']);
  await expect.poll(() => running.stdout + running.stderr).toContain('is online');
  const [, panel] = /Panel +(\S+)/.exec(running.stdout);
  expect((await fetch(`${panel}panel.js`)).headers.get('Content-Type')).toContain('javascript');
  running.child.kill('SIGINT');
  expect(await running.finished).toMatchObject({ code: 0, stderr: '' });

  writeFileSync(
    join(cwd, 'program.js'),
    `import { loadPlan, servePanel, shippedScenarios, Simulation } from 'sitewarden/simulator';
    const simulation = await Simulation.start(await loadPlan(['fleet.json5']));
    await simulation.connect();
    await simulation.equip();
    const answer = await simulation.world.perform('SIM-0002', { do: 'present-key', key: 'SIMKEY001' });
    const panel = await servePanel(simulation.world, { port: 0 });
    console.log(answer.allowed, (await fetch(panel.url)).status, (await shippedScenarios()).length);
    await Promise.all([panel.stop(), simulation.stop()]);`,
  );
  await ends(node(['program.js']), 0, /^true 200 5\n$/);

  const equipment = [{ deviceNo: 'SENSOR01', profile: 'xy-md02', serialPath: 'COM3' }];
  const serial = typedFile({ format: 'sitewarden-fleet/1', sites: [{ code: 'A', equipment }] });
  await ends(simulate([serial]), 1, /^sitewarden: SENSOR01 cannot use COM3: .*“serialport”.*\n$/);
  await ends(simulate(['remove', 'fleet.json5'], signIn), 0, 'Deleted 15 simulated rows');
});

test('an authority can be trusted in place of a fingerprint, and plain HTTP is told where to go', async () => {
  const data = temporaryFolder();
  const secured = { httpsPort: 0, mqttsPort: 0, adminPassword: ADMIN_PASSWORD };
  const { appliance, clock } = await startBare({ data, ...secured });
  const authorityIn = (file) => `${new X509Certificate(readFileSync(file))}`;
  const ca = authorityIn(join(data, 'tls.pem'));
  const other = authorityIn((await ensureCertificate(join(temporaryFolder(), 'other.pem'))).cert);
  const origin = `https://127.0.0.1:${appliance.httpsPort}`;
  const signIn = (address, password = ADMIN_PASSWORD) =>
    ApplianceClient.signIn(address, { username: 'admin', password });
  await expect(signIn({ origin: `http://127.0.0.1:${appliance.port}` })).rejects.toThrow(
    `give its address as ${origin}`,
  );
  await expect(signIn({ origin, trust: { ca: other } })).rejects.toThrow('not trusted');
  const client = await signIn({ origin, trust: { ca } });
  await expect(signIn({ origin, trust: { ca } }, 'mistyped')).rejects.toThrow('cannot sign in');

  const file = join(temporaryFolder(), 'fleet.json5');
  await registerFleet(client, file, {
    sites: 1,
    firstPort: FIRST_EQUIPMENT_PORT,
    clock,
    caFile: typedFile(ca),
  });
  expect(readFileSync(file, 'utf8')).not.toContain('fingerprint');
  const simulation = await Simulation.start(await loadPlan([file], { clock }), { clock });
  onTestFinished(() => simulation.stop());
  await Promise.all([simulation.connect(), simulation.equip()]);
  await expect.poll(() => client.get('/locks/summary')).toMatchObject({ online: 2 });
});

test('a server with another certificate is sent neither a password nor a device’s secret', async () => {
  const pem = readFileSync((await ensureCertificate(join(temporaryFolder(), 'other.pem'))).cert);
  const heard = [];
  const server = createServer({ cert: pem, key: pem }, (socket) =>
    socket.on('error', () => {}).on('data', (bytes) => heard.push(bytes)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const tls = { fingerprint: WRONG_PIN };
  const shown = `${new X509Certificate(pem).fingerprint256}, which is not the one given`;
  await expect(
    ApplianceClient.signIn(
      { origin: `https://127.0.0.1:${port}`, trust: tls },
      { token: 'secret' },
    ),
  ).rejects.toThrow(shown);
  const device = { deviceNo: 'LOCK0001', type: 'A1901', secret: 'secret', trustedKey: {} };
  const lock = new SimulatedLock({ ...device, host: '127.0.0.1', port, tls }, new ManualClock());
  await expect(lock.connect()).rejects.toThrow(shown);
  lock.stop();
  await once(server.close(), 'close');
  expect(heard).toEqual([]);
});

test.each([
  ['beside the plain one', 0],
  ['alone', null],
])('a configuration file carries the TLS port %s, and its lock calls that', async (_, mqttPort) => {
  const { admin, appliance, clock, until } = await startTestAppliance({ mqttPort, mqttsPort: 0 });
  const lock = await admin.addLock();
  const generate = async (more = {}) => {
    const asked = { ids: [lock.id], host: '127.0.0.1', replaceSecrets: true, ...more };
    const reply = admin.send('POST', '/field-devices/configuration-files', asked);
    return JSON.parse((await reply.responseType('blob').expect(200)).body);
  };
  expect((await generate({ mqttsPort: 18_883 })).tls.port).toBe(18_883);
  const file = await generate();
  expect(file).toMatchObject({
    centre: { port: appliance.mqttPort || appliance.mqttsPort },
    tls: { port: appliance.mqttsPort, fingerprint: appliance.tls.certificate.fingerprint },
  });
  const connect = async (trust?) => {
    const simulation = await Simulation.start(await loadPlan([typedFile(file)], { trust }), {
      clock,
    });
    onTestFinished(() => simulation.stop());
    await simulation.connect();
  };
  await expect(connect({ fingerprint: WRONG_PIN })).rejects.toThrow('not the one given');
  await connect();
  await until(`/locks/${lock.id}`, { online: true });
});
