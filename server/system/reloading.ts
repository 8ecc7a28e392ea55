import type { Core } from '../core.ts';
import type { Tx } from '../db/write-queue.ts';

const RETRY_MS = 5000;

/**
 * Keeps a copy in memory true to the database, by running `load` at each signal of the topic. That
 * is in a transaction, so that it cannot overtake a change by this process and put an older state back.
 */
export function reloadOn(
  { signals, writes, log }: Pick<Core, 'signals' | 'writes' | 'log'>,
  topic: string,
  load: (tx: Tx) => Promise<void>,
) {
  const reload = () =>
    writes.run(load).catch((err) => {
      if (writes.isClosed) return;
      log.error({ err, topic }, 'could not read a change, and will try again');
      setTimeout(reload, RETRY_MS).unref();
    });
  signals.on(topic, reload);
}
