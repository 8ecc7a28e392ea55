import type { Compilable } from 'kysely';
import { QueryThreads } from './query-threads.ts';

/** Runs queries where no search, sort or count can delay a door. */
export interface SlowReads {
  all<Row>(builder: Compilable<Row>): Promise<Row[]>;
}

/** SQLite's, which are other threads. */
export function threadedReads(file: string): SlowReads & Pick<QueryThreads, 'close'> {
  const threads = new QueryThreads(file, { threads: 2, readonly: true });
  return {
    all: async (builder) => threads.all(builder.compile()),
    close: () => threads.close(),
  };
}
