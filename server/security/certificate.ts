import { createPrivateKey, X509Certificate } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { hostname, networkInterfaces } from 'node:os';
import { createSecureContext, type SecureContext } from 'node:tls';
import { errorCode, errorMessage, Fatal } from '../system/fatal.ts';
import { createKeyFile } from '../system/key-file.ts';

/** Fixed, so that a box which first boots in 1970 makes the same. Devices pin it, so it is not renewed. */
const MADE_FOR = { notBeforeDate: new Date('2020-01-01'), notAfterDate: new Date('2049-12-31') };

const CAUSES: [RegExp, string][] = [
  [/KEY_VALUES_MISMATCH|KEY_TYPE_MISMATCH/, 'the key is not the certificate’s'],
  [/NO_START_LINE|OSSL_UNSUPPORTED/, 'both must be PEM, which begins with -----BEGIN'],
];

export interface CertificateFiles {
  /** With the chain after it. */
  cert: string;
  key: string;
}

export interface Certificate {
  pem: { cert: string; key: string };
  context: SecureContext;
  subject: string;
  /** SHA-256, as OpenSSL and browsers show it. */
  fingerprint: string;
  expiresAt: number;
  isSelfSigned: boolean;
}

/** Throws a Fatal that names the cause. */
export function readCertificate(files: CertificateFiles): Certificate {
  try {
    // Windows' editors add a byte order mark.
    const read = (file: string) => readFileSync(file, 'utf8').replace(/^\ufeff/, '');
    const pem = { cert: read(files.cert), key: read(files.key) };
    if (/ENCRYPTED PRIVATE KEY|,ENCRYPTED/.test(pem.key))
      throw new Error('the key has a passphrase; remove it');
    const context = createSecureContext(pem);
    const leaf = new X509Certificate(pem.cert);
    if (!leaf.checkPrivateKey(createPrivateKey(pem.key))) throw new Error(CAUSES[0]?.[1]);
    return {
      ...{ pem, context, fingerprint: leaf.fingerprint256, expiresAt: Date.parse(leaf.validTo) },
      subject: leaf.subject?.replaceAll('\n', ', ') ?? leaf.subjectAltName ?? '',
      isSelfSigned: leaf.subject === leaf.issuer,
    };
  } catch (error) {
    const cause = CAUSES.find(([code]) => code.test(errorCode(error)))?.[1] ?? errorMessage(error);
    const names = [...new Set([files.cert, files.key])].join(' and ');
    throw new Fatal(`cannot use ${names} for TLS: ${cause}`);
  }
}

/** Makes a self-signed one for this machine's names, with its key in the same file, unless that is there. */
export async function ensureCertificate(file: string): Promise<CertificateFiles> {
  if (!existsSync(file)) {
    const { generate } = (await import('selfsigned')).default;
    const cards = Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? []);
    const made = await generate([{ name: 'commonName', value: 'Sitewarden' }], {
      ...{ ...MADE_FOR, keyType: 'ec', curve: 'P-256', algorithm: 'sha256' },
      extensions: [
        { name: 'basicConstraints', cA: false },
        { name: 'extKeyUsage', serverAuth: true },
        {
          name: 'subjectAltName',
          altNames: [
            ...['localhost', hostname()].map((value) => ({ type: 2 as const, value })),
            ...cards.map(({ address: ip }) => ({ type: 7 as const, ip })),
          ],
        },
      ],
    });
    createKeyFile(file, () => `${made.cert.trim()}\n${made.private.trim()}\n`);
  }
  return { cert: file, key: file };
}
