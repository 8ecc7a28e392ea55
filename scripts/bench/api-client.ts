import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Envelope } from '../../server/contract/envelope.ts';
import { inParts } from '../../server/system/pacing.ts';

export const PASSWORD = 'benchmark';

/** Calls an appliance on loopback. */
export class ApiClient {
  private token = '';

  constructor(readonly port: number) {}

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
}
