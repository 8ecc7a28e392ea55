import type { Core } from '../../core.ts';
import type { Db } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import { readSetting, writeSetting } from '../../system/settings.ts';
import type { Vault } from '../../system/vault.ts';
import { type Digests, digestOf, digestsOf, keyOf } from '../digests.ts';
import type { Document } from '../protocol.ts';
import { type Holdings, readHoldings } from './holdings.ts';
import { shareOf } from './sharing.ts';

export const SHARES_CHANGED = 'shares';

export type Shared = { key: string; digest: string; document: Document };

interface Edition {
  version: number;
  holdings: Holdings;
  digests: Map<string, Digests>;
  /** Most documents are the same object in every share. */
  digested: WeakMap<Document, Shared>;
}

/** The time of the latest change, so that what has aged out of a share is the same in every process. */
const versionIn = async (db: Db) => Number((await readSetting(db, 'shareVersion')) ?? 0);

/** What each edge is to hold of the centre's rows. It is worked out afresh after any change to them. */
export class Shares {
  private edition: Edition | undefined;
  private reading: Promise<void> | undefined;

  constructor(
    private readonly core: Core,
    private readonly vault: Vault,
  ) {}

  /** Returns the version that has the change. */
  async changed(tx: Tx): Promise<number> {
    const version = Math.max((await versionIn(tx.db)) + 1, this.core.clock.now());
    await writeSetting(tx, 'shareVersion', String(version));
    this.core.signals.send(tx, SHARES_CHANGED);
    return version;
  }

  async digestsFor(edgeId: string): Promise<Digests & { version: number }> {
    const edition = await this.current();
    const digests = edition.digests.get(edgeId) ?? digestsOf(sharedIn(edition, edgeId));
    edition.digests.set(edgeId, digests);
    return { ...digests, version: edition.version };
  }

  async of(edgeId: string): Promise<Shared[]> {
    return sharedIn(await this.current(), edgeId);
  }

  private async current(): Promise<Edition> {
    const { core, vault } = this;
    const version = await versionIn(core.reads);
    while (!this.edition || this.edition.version < version) {
      // In a transaction, so that it is of one moment: half an edit could be more than anyone granted.
      this.reading ??= core.writes
        .run(async ({ db }) => {
          const read = await versionIn(db);
          const holdings = await readHoldings(db, vault, core.nodeId, read);
          this.edition = { version: read, holdings, digests: new Map(), digested: new WeakMap() };
        })
        .finally(() => {
          this.reading = undefined;
        });
      await this.reading;
    }
    return this.edition;
  }
}

function sharedIn({ holdings, digested }: Edition, edgeId: string): Shared[] {
  return shareOf(holdings, edgeId).map((document) => {
    const shared = digested.get(document) ?? {
      key: keyOf(document),
      digest: digestOf(document),
      document,
    };
    digested.set(document, shared);
    return shared;
  });
}
