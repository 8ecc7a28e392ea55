import type { Signals } from '../db/signals.ts';
import type { Tx } from '../db/write-queue.ts';

/** Past this many changed rows, listeners are told to read the whole list again. */
const MAX_IDS = 200;

/** Changed rows by resource. Null stands for the whole list. */
export type ChangeSet = Map<string, Set<string> | null>;

/** In a ChangeSet, the accounts whose own rights, menus or settings have changed. */
export const RIGHTS = ':rights';

/** In a ChangeSet, that changes have been missed, so that anything may have changed. */
export const EVERYTHING = ':everything';

/** Collects what has been committed, for the live stream. It holds nothing while nobody listens. */
export class ChangeFeed {
  private pending: ChangeSet = new Map();
  private readonly rightsWatchers: (() => void)[] = [];
  private listener: (() => void) | undefined;

  /** `signals` is given where there are other processes. */
  constructor(private readonly signals?: Signals) {
    signals?.on('changes', (detail) => {
      const [resource, ids]: [string, string[] | null] = detail
        ? JSON.parse(detail)
        : [EVERYTHING, null];
      this.note(resource, ids);
      if (resource === RIGHTS || resource === EVERYTHING)
        for (const watcher of this.rightsWatchers) watcher();
    });
  }

  changed(tx: Tx, resource: string, ids: Iterable<string> | null) {
    if (!this.signals) return tx.afterCommit(() => this.note(resource, ids));
    const listed = ids && [...ids];
    tx.afterCommit(() => this.note(resource, listed));
    const told = listed && listed.length <= MAX_IDS ? listed : null;
    this.signals.tellOthers(tx, 'changes', JSON.stringify([resource, told]));
  }

  /** Makes open streams check their callers again, and tells these accounts, or all, to do so too. */
  rightsChanged(tx: Tx, accountIds: string[] | null = null) {
    this.changed(tx, RIGHTS, accountIds);
    for (const watcher of this.rightsWatchers) tx.afterCommit(watcher);
  }

  onRightsChanged(watcher: () => void) {
    this.rightsWatchers.push(watcher);
  }

  listen(listener: (() => void) | undefined) {
    this.listener = listener;
  }

  take(): ChangeSet {
    const taken = this.pending;
    this.pending = new Map();
    return taken;
  }

  private note(resource: string, ids: Iterable<string> | null) {
    if (!this.listener) return;
    let known = ids && this.pending.get(resource);
    if (known === undefined) known = new Set();
    for (const id of ids ?? []) known?.add(id);
    if (known?.size === 0) return;
    this.pending.set(resource, known && known.size <= MAX_IDS ? known : null);
    this.listener();
  }
}
