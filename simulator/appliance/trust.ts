import { isIP } from 'node:net';
import { Duplex } from 'node:stream';
import { connect, type TLSSocket } from 'node:tls';
import type { Address } from '../../drivers/lock/instructions.ts';
import { SimulatorFault } from '../fault.ts';

/** Which certificate to accept. With neither, one that an authority known to Node has signed. */
export interface Trust {
  /** SHA-256. It alone decides, whatever the certificate's names and dates. */
  fingerprint?: string;
  /** In PEM. */
  ca?: string;
}

/** As OpenSSL and browsers show it, or undefined if this is no SHA-256 fingerprint. */
export function tidyFingerprint(typed: string): string | undefined {
  const hex = typed.replace(/^.*=|[\s:-]/g, '').toUpperCase();
  return /^[0-9A-F]{64}$/.test(hex) ? hex.match(/../g)?.join(':') : undefined;
}

function objectionTo(socket: TLSSocket, { fingerprint }: Trust): string | undefined {
  const shown = socket.getPeerCertificate().fingerprint256;
  if (fingerprint)
    return tidyFingerprint(fingerprint) === shown
      ? undefined
      : `its certificate has the fingerprint ${shown}, which is not the one given`;
  return socket.authorized
    ? undefined
    : `its certificate is not trusted (${socket.authorizationError}). If the appliance prints the fingerprint ${shown}, give that with --fingerprint`;
}

/** A TLS connection that holds back what is written until the certificate is checked, so that no secret leaves before. */
export function trustedStream({ host, port }: Address, trust: Trust): Duplex {
  const servername = isIP(host) ? undefined : host;
  const socket = connect({ host, port, servername, ca: trust.ca, rejectUnauthorized: false });
  const checked = new Promise<void>((resolve) =>
    socket.setNoDelay().once('secureConnect', () => {
      const objection = objectionTo(socket, trust);
      if (!objection) return resolve();
      // The MQTT library passes on only errors that have a code.
      stream.destroy(Object.assign(new SimulatorFault(objection), { code: 'EUNTRUSTED' }));
    }),
  );
  const stream: Duplex = new Duplex({
    allowHalfOpen: false,
    read: () => void socket.resume(),
    write: (chunk, _encoding, done) => void checked.then(() => socket.write(chunk, done)),
    writev: (chunks, done) =>
      void checked.then(() => socket.write(Buffer.concat(chunks.map(({ chunk }) => chunk)), done)),
    final: (done) => void socket.end(done),
    destroy(error, done) {
      socket.destroy();
      done(error);
    },
  });
  socket.on('data', (bytes) => stream.push(bytes) || socket.pause());
  socket.on('end', () => stream.push(null)).on('error', (error) => stream.destroy(error));
  return stream;
}
