import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { temporaryFolder } from './folders.ts';

/** A self-signed one, by OpenSSL. */
export function makeCertificate(name, more = '-nodes') {
  const [key, cert] = ['key.pem', 'cert.pem'].map((file) => join(temporaryFolder(), file));
  const request = `req -x509 -newkey rsa:2048 ${more} -subj /CN=${name} -keyout ${key} -out ${cert}`;
  execFileSync('openssl', request.split(' '), { stdio: 'pipe' });
  return { key, cert };
}
