import { hash } from 'node:crypto';
import { BUCKETS, type Document } from './protocol.ts';

const short = (text: string) => hash('sha256', text).slice(0, 16);

export const keyOf = ({ table, id }: Pick<Document, 'table' | 'id'>) => `${table}/${id}`;

export const digestOf = (document: Document) => short(JSON.stringify(document));

/** The sum of the key's characters, which is even enough for ids that end in random digits. */
export function bucketOf(key: string): number {
  let sum = 0;
  for (let place = 0; place < key.length; place++)
    sum = (sum * 31 + key.charCodeAt(place)) % 65_521;
  return sum % BUCKETS;
}

export interface Digests {
  buckets: string[];
  whole: string;
}

/** Lets the two sides find where they differ without listing what they hold. */
export function digestsOf(held: Iterable<{ key: string; digest: string }>): Digests {
  const lines = Array.from({ length: BUCKETS }, (): string[] => []);
  for (const { key, digest } of held) lines[bucketOf(key)]?.push(`${key} ${digest}`);
  const buckets = lines.map((bucket) => short(bucket.sort().join('\n')));
  return { buckets, whole: short(buckets.join('\n')) };
}
