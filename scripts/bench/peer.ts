import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { EVENTS_IN_FLIGHT } from '../../firmware/event-log.ts';
import { findProgram } from '../programs.js';
import { lockNo } from './doors.ts';
import { CONNECTIONS } from './ingest.ts';
import { LoadLock } from './load-lock.ts';
import { report } from './report.ts';

const PACKAGES = ['node-red@4.1', 'node-red-node-sqlite@1.1'];
const EVENTS_EACH = { warmUp: 20, measured: 150 };
const PATIENCE_MS = 300_000;

/** `BENCH_PEER` names a folder in which to keep it between runs, since its SQLite may have to be compiled. */
function installNodeRed(temporary: string) {
  const folder = process.env.BENCH_PEER ?? temporary;
  const modules = join(folder, 'node_modules');
  if (!existsSync(join(modules, 'node-red'))) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), '{"allowScripts":{"sqlite3":true}}');
    execFileSync('npm', ['install', '--no-audit', '--no-fund', ...PACKAGES], { cwd: folder });
  }
  return modules;
}

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await new Promise((resolve) => probe.close(resolve));
  return port;
}

/** Resolves, with what stops it, once the program has printed `sign`. */
async function launch(program: string, flags: string[], sign: string) {
  const child = spawn(program, flags);
  const stop = () => child.kill('SIGKILL');
  process.once('exit', stop);
  let printed = '';
  await new Promise((resolve, reject) => {
    child.once('exit', () => reject(new Error(`${program} ended: ${printed}`)));
    for (const output of [child.stdout, child.stderr])
      output.on('data', (text) => {
        printed += text;
        if (printed.includes(sign)) resolve(undefined);
      });
  });
  return stop;
}

function startMosquitto(folder: string, port: number) {
  const program = findProgram('mosquitto');
  if (!program) throw new Error('Mosquitto was not found; `npm test` installs it');
  const config = join(folder, 'mosquitto.conf');
  // By default it drops what a slow subscriber has not taken, past 1,000 messages.
  const lines = ['max_queued_messages 0', 'max_inflight_messages 1000', 'set_tcp_nodelay true'];
  writeFileSync(
    config,
    [...lines, `listener ${port} 127.0.0.1`, 'allow_anonymous true\n'].join('\n'),
  );
  return launch(program, ['-c', config], ' running');
}

/** The flow that its users draw: subscribe, name the values, insert. */
async function startNodeRed(folder: string, brokerPort: number, database: string) {
  const modules = installNodeRed(folder);
  const steps = [
    { type: 'mqtt in', topic: 'sw/v1/+/up', qos: '1', datatype: 'utf8', broker: 'broker' },
    {
      type: 'function',
      outputs: 1,
      func: 'return { params: { $device: msg.topic, $body: msg.payload } };',
    },
    {
      type: 'sqlite',
      mydb: 'db',
      sqlquery: 'prepared',
      sql: 'insert into events values ($device, $body)',
    },
  ];
  const flow = [
    { id: 'tab', type: 'tab' },
    {
      id: 'broker',
      type: 'mqtt-broker',
      broker: '127.0.0.1',
      port: brokerPort,
      protocolVersion: 4,
    },
    { id: 'db', type: 'sqlitedb', db: database, mode: 'RW' },
    ...steps.map((step, place) => ({
      ...{ ...step, id: `step${place}`, z: 'tab', x: 100, y: 100 },
      wires: [place + 1 < steps.length ? [`step${place + 1}`] : []],
    })),
  ];
  const settings = {
    ...{ httpAdminRoot: false, httpNodeRoot: false, credentialSecret: false },
    ...{ uiHost: '127.0.0.1', flowFile: 'flows.json', telemetry: { enabled: false } },
  };
  writeFileSync(join(folder, 'flows.json'), JSON.stringify(flow));
  writeFileSync(join(folder, 'settings.js'), `module.exports = ${JSON.stringify(settings)}`);
  const flags = [join(modules, 'node-red/red.js'), '--userDir', folder];
  const stop = await launch(process.execPath, flags, 'Connected to broker');
  // It says so before it has subscribed.
  await pause(1000);
  return stop;
}

/** The same locks and events, stored by Node-RED behind Mosquitto. `ours` has our rate for each number in flight. */
export async function benchPeer(folder: string, ours: Map<number, number>) {
  mkdirSync(folder);
  const database = join(folder, 'events.db');
  const db = new Sqlite(database);
  db.pragma('journal_mode = WAL');
  db.exec('create table events (device text, body text)');
  const stored = db.prepare<[], number>('select coalesce(max(rowid), 0) from events').pluck();
  const port = await freePort();
  const stops = [await startMosquitto(folder, port), await startNodeRed(folder, port, database)];
  const locks = await Promise.all(
    Array.from({ length: CONNECTIONS }, (_, number) => LoadLock.connect(port, lockNo(number), '-')),
  );

  // Mosquitto acknowledges before anything is stored, so the time runs to the last row.
  const storeAll = async (each: number) => {
    const [began, before] = [performance.now(), stored.get() ?? 0];
    const sendAll = (lock: LoadLock, last = lock.acknowledged + each - EVENTS_IN_FLIGHT) =>
      lock.run(EVENTS_IN_FLIGHT, () => lock.acknowledged <= last, []);
    await Promise.all(locks.map((lock) => sendAll(lock)));
    while ((stored.get() ?? 0) < before + each * CONNECTIONS) {
      if (performance.now() > began + PATIENCE_MS) throw new Error('Node-RED lost events');
      await pause(50);
    }
    return (each * CONNECTIONS * 1000) / (performance.now() - began);
  };
  await storeAll(EVENTS_EACH.warmUp);
  const theirs = await storeAll(EVENTS_EACH.measured);
  for (const lock of locks) lock.close();
  for (const stop of stops) stop();
  db.close();

  report({ name: 'Node-RED 4 with Mosquitto and SQLite', value: theirs, unit: 'events/s' });
  for (const [inFlight, rate] of ours)
    report({
      name: `  Sitewarden against it, ${inFlight} in flight each`,
      value: rate / theirs,
      unit: 'times',
      target: inFlight === EVENTS_IN_FLIGHT ? { atLeast: 7 } : undefined,
    });
}
