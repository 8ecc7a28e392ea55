import { type ChildProcess, execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import type { Envelope } from '../../server/contract/envelope.ts';
import { inParts } from '../../server/system/pacing.ts';

const CLI = 'dist/cli.js';
export const PASSWORD = 'benchmark';

/** The built appliance in a process of its own, on loopback. */
export class ApplianceProcess {
  private token = '';

  private constructor(
    private readonly child: ChildProcess,
    readonly port: number,
    readonly mqttPort: number,
  ) {}

  /** Resolves once it answers over HTTP. */
  static async start(data: string): Promise<ApplianceProcess> {
    const flags = [
      '--data',
      data,
      '--host',
      '127.0.0.1',
      '--port',
      '0',
      '--mqtt-port',
      '0',
      '--log-level',
      'error',
    ];
    const child = spawn(process.execPath, [CLI, 'serve', ...flags], {
      env: { ...process.env, SITEWARDEN_ADMIN_PASSWORD: PASSWORD },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const killChild = () => child.kill('SIGKILL');
    process.once('exit', killChild);
    child.once('exit', () => process.off('exit', killChild));
    const [output] = await Promise.race([once(child.stdout, 'data'), once(child, 'exit')]);
    const [port, mqttPort] = [...String(output).matchAll(/127\.0\.0\.1:(\d+)/g)].map((match) =>
      Number(match[1]),
    );
    if (!port || !mqttPort) throw new Error('the appliance did not start');
    const appliance = new ApplianceProcess(child, port, mqttPort);
    await appliance.call('/health');
    return appliance;
  }

  get pid(): number {
    return this.child.pid ?? 0;
  }

  async signIn() {
    ({ token: this.token } = await this.call<{ token: string }>('/login', {
      username: 'admin',
      password: PASSWORD,
    }));
  }

  /** Later calls are made with this API token. */
  useToken(token: string) {
    this.token = token;
  }

  /** On a thread of its own, so that gathering a large file does not delay this one's other calls. */
  async download(path: string): Promise<Buffer> {
    const source = `const { parentPort, workerData } = require('node:worker_threads');
      fetch(...workerData).then((reply) => reply.arrayBuffer()).then((file) => parentPort.postMessage(file, [file]));`;
    const workerData = [
      `http://127.0.0.1:${this.port}/api${path}`,
      { headers: { 'X-token': this.token } },
    ];
    const [file] = await once(new Worker(source, { eval: true, workerData }), 'message');
    return Buffer.from(file);
  }

  async call<Data>(path: string, body?: object): Promise<Data> {
    const response = await fetch(`http://127.0.0.1:${this.port}/api${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { 'X-token': this.token },
      body: body instanceof FormData ? body : body && JSON.stringify(body),
    });
    const reply = (await response.json()) as Envelope<Data>;
    if (!response.ok) throw new Error(`${path}: ${reply.message}`);
    return reply.data;
  }

  /** Imports `count` rows, in files of the size that every resource takes. */
  async importRows(resource: string, count: number, row: (number: number) => object) {
    for (const rows of inParts(
      Array.from({ length: count }, (_, number) => row(number)),
      1000,
    )) {
      const lines = [Object.keys(rows[0] ?? {}), ...rows.map(Object.values)];
      const form = new FormData();
      form.set(
        'file',
        new Blob([lines.map((cells) => `"${cells.join('","')}"`).join('\n')]),
        'rows.csv',
      );
      await this.call(`/${resource}/import`, form);
    }
  }

  residentMegabytes(): number {
    // Starting a program takes this process tens of milliseconds, which would spoil what it is timing.
    const status = `/proc/${this.child.pid}/status`;
    const kibibytes = Number(
      existsSync(status)
        ? /VmRSS:\s*(\d+)/.exec(readFileSync(status, 'utf8'))?.[1]
        : execFileSync('ps', ['-o', 'rss=', '-p', String(this.child.pid)], { encoding: 'utf8' }),
    );
    return (kibibytes * 1024) / 1e6;
  }

  /** The processor time that it has used, on all its threads. */
  processorMs(): number {
    const stat = `/proc/${this.child.pid}/stat`;
    if (existsSync(stat)) {
      const [user, system] =
        readFileSync(stat, 'utf8').split(') ').at(-1)?.split(' ').slice(11) ?? [];
      return 10 * (Number(user) + Number(system));
    }
    const time = execFileSync('ps', ['-o', 'time=', '-p', String(this.child.pid)], {
      encoding: 'utf8',
    });
    return 1000 * time.split(':').reduce((seconds, part) => 60 * seconds + Number(part), 0);
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM') {
    this.child.kill(signal);
    await once(this.child, 'exit');
  }
}

export function verifies(data: string): boolean {
  return spawnSync(process.execPath, [CLI, 'verify', '--data', data]).status === 0;
}
