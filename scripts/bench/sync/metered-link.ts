import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** What a segment carries on most links, and what its IP and TCP headers, its TLS record and its acknowledgement add. */
const SEGMENT_BYTES = 1400;
const OVERHEAD_BYTES = 52 + 22 + 52;
/** TCP's and TLS's handshakes, with a chain of certificates. */
const CONNECTION_BYTES = 6000;

/** A TCP link that counts what passes, both ways, and can be taken down. */
export class MeteredLink {
  bytes = 0;
  /** With an estimate of what TLS, TCP and IP would add. */
  billedBytes = 0;
  isUp = true;
  url = '';
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer((near) => this.carry(near));

  private constructor(private readonly port: number) {}

  static async to(port: number): Promise<MeteredLink> {
    const link = new MeteredLink(port);
    await once(link.server.listen(0, '127.0.0.1'), 'listening');
    link.url = `http://127.0.0.1:${(link.server.address() as AddressInfo).port}`;
    return link;
  }

  zero() {
    this.bytes = 0;
    this.billedBytes = 0;
  }

  takeDown() {
    this.isUp = false;
    for (const socket of this.sockets) socket.destroy();
  }

  close() {
    this.takeDown();
    this.server.close();
  }

  private carry(near: Socket) {
    if (!this.isUp) return void near.destroy();
    this.billedBytes += CONNECTION_BYTES;
    const far = connect(this.port, '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      this.sockets.add(from.setNoDelay());
      from.on('data', ({ length }) => {
        this.bytes += length;
        this.billedBytes += length + OVERHEAD_BYTES * Math.ceil(length / SEGMENT_BYTES);
      });
      from.on('error', () => {}).on('close', () => this.sockets.delete(from) && to.destroy());
      from.pipe(to);
    }
  }
}
