import { LRUCache } from 'lru-cache';
import type { Db } from './tables.ts';
import type { Tx } from './write-queue.ts';

const MAX_VALUES = 30_000;

/**
 * Spares the ingest path from reading back what it wrote. A transaction checks values out, changes
 * them in place and writes them; if it is rolled back, they are dropped and read again next time.
 */
export class WriteCache<Value extends object> {
  private readonly values = new LRUCache<string, Value>({ max: MAX_VALUES });

  /** `load` returns a value for every key that it is given. */
  constructor(private readonly load: (db: Db, keys: string[]) => Promise<Map<string, Value>>) {}

  async checkOut(tx: Tx, keys: Iterable<string>): Promise<(key: string) => Value> {
    const checkedOut = new Map<string, Value>();
    const missing = new Set<string>();
    for (const key of keys) {
      const value = this.values.get(key);
      if (value) checkedOut.set(key, value);
      else missing.add(key);
    }
    if (missing.size > 0) {
      for (const [key, value] of await this.load(tx.db, [...missing])) {
        checkedOut.set(key, value);
        this.values.set(key, value);
      }
    }
    tx.afterRollback(() => {
      for (const key of checkedOut.keys()) this.values.delete(key);
    });
    return (key) => {
      const value = checkedOut.get(key);
      if (!value) throw new Error(`${key} was not checked out`);
      return value;
    };
  }

  forget(key: string) {
    this.values.delete(key);
  }
}
