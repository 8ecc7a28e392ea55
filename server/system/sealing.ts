import { createCipheriv, createDecipheriv } from 'node:crypto';
import { randomBits } from './random.ts';

const CIPHER = 'aes-256-gcm';

/** `key` has 32 bytes. */
export function sealWith(key: Buffer, secret: string): string {
  const nonce = Buffer.from(randomBits().subarray(0, 12));
  const cipher = createCipheriv(CIPHER, key, nonce);
  const sealed = Buffer.concat([cipher.update(secret, 'utf8'), cipher.final()]);
  return [nonce, sealed, cipher.getAuthTag()].map((part) => part.toString('base64url')).join('.');
}

/** Throws unless the text was sealed with this key. */
export function openWith(key: Buffer, text: string): string {
  const [nonce, sealed, tag] = text.split('.').map((part) => Buffer.from(part, 'base64url'));
  if (!nonce || !sealed || !tag) throw new Error('this text is not sealed');
  const decipher = createDecipheriv(CIPHER, key, nonce, { authTagLength: 16 });
  decipher.setAuthTag(tag);
  return Buffer.concat([decipher.update(sealed), decipher.final()]).toString('utf8');
}
