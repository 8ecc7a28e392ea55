import Sqlite from 'better-sqlite3';
import { errorCode } from '../system/fatal.ts';

/**
 * Takes the operating system's lock on `file` and returns its release, or undefined when it is
 * held. Unlike a pid file, the lock ends with its process, however that ends.
 */
export function tryLock(file: string): (() => void) | undefined {
  const connection = new Sqlite(file, { timeout: 0 });
  try {
    connection.pragma('journal_mode = MEMORY');
    connection.exec('begin exclusive');
    return () => connection.close();
  } catch (error) {
    connection.close();
    if (errorCode(error) === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}
