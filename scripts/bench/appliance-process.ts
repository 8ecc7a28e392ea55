import { type ChildProcess, execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { ApiClient, PASSWORD } from './api-client.ts';

const CLI = 'dist/cli.js';

/** The built appliance in a process of its own, on loopback. */
export class ApplianceProcess extends ApiClient {
  private constructor(
    private readonly child: ChildProcess,
    port: number,
    readonly mqttPort: number,
  ) {
    super(port);
  }

  /** Resolves once it answers over HTTP. */
  static async start(data: string, more: string[] = [], variables = {}): Promise<ApplianceProcess> {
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
    const child = spawn(process.execPath, [CLI, 'serve', ...flags, ...more], {
      env: { ...process.env, SITEWARDEN_ADMIN_PASSWORD: PASSWORD, ...variables },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const killChild = () => child.kill('SIGKILL');
    process.once('exit', killChild);
    child.once('exit', () => process.off('exit', killChild));
    const [output] = await Promise.race([once(child.stdout, 'data'), once(child, 'exit')]);
    const [port, mqttPort = 0] = [...String(output).matchAll(/127\.0\.0\.1:(\d+)/g)].map((match) =>
      Number(match[1]),
    );
    if (!port) throw new Error('the appliance did not start');
    const appliance = new ApplianceProcess(child, port, mqttPort);
    await appliance.call('/health');
    return appliance;
  }

  get pid(): number {
    return this.child.pid ?? 0;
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

  /** Files and sockets. Linux only. */
  openHandles(): number {
    return readdirSync(`/proc/${this.child.pid}/fd`).length;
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
    if (!this.child.kill(signal)) throw new Error('the appliance had ended by itself');
    await once(this.child, 'exit');
  }
}

export function verifies(data: string): boolean {
  return spawnSync(process.execPath, [CLI, 'verify', '--data', data]).status === 0;
}
