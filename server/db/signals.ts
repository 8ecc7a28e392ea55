import type { Peers } from './peers.ts';
import type { Tx } from './write-queue.ts';

type Listener = (detail: string) => void;

/** Tells every process on this database, this one included, that something has been committed. */
export class Signals {
  private readonly listeners = new Map<string, Set<Listener>>();

  constructor(private readonly peers?: Pick<Peers, 'publish'>) {}

  /** `detail` is short, such as an id. An empty one means that anything of the topic may have changed. */
  send(tx: Tx, topic: string, detail = '') {
    tx.afterCommit(() => this.deliver(topic, detail));
    this.tellOthers(tx, topic, detail);
  }

  /** For a change that this process has already followed. */
  tellOthers(tx: Tx, topic: string, detail = '') {
    this.peers?.publish(tx, topic, detail);
  }

  /** Returns what ends the listening. */
  on(topic: string, listener: Listener): () => void {
    const listeners = this.listeners.get(topic) ?? new Set();
    this.listeners.set(topic, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  /** To this process's own listeners. */
  deliver(topic: string, detail: string) {
    for (const listener of [...(this.listeners.get(topic) ?? [])]) listener(detail);
  }

  /** After a time in which signals could not be heard. */
  deliverAll() {
    for (const topic of [...this.listeners.keys()]) this.deliver(topic, '');
  }
}
