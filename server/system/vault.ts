import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createKeyFile } from './key-file.ts';
import { openWith, sealWith } from './sealing.ts';

/**
 * Encrypts the secrets that must be read back, such as the mail password. Its key is a file, made
 * on first use, so that the database alone gives none of them away.
 */
export class Vault {
  private key: Buffer | undefined;

  constructor(private readonly file: string) {}

  seal(secret: string): string {
    if (!this.key) createKeyFile(this.file, () => randomBytes(32).toString('hex'));
    return sealWith(this.load(), secret);
  }

  /** Undefined when the key file is missing or is another one. */
  open(text: string): string | undefined {
    try {
      return openWith(this.load(), text);
    } catch {
      return undefined;
    }
  }

  private load(): Buffer {
    this.key ??= Buffer.from(readFileSync(this.file, 'utf8').trim(), 'hex');
    return this.key;
  }
}
