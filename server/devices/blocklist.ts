import { LRUCache } from 'lru-cache';
import type { Clock } from '../../drivers/clock.ts';
import type { BlocklistEntry } from '../../drivers/lock/instructions.ts';
import type { Signer } from '../../drivers/lock/signing.ts';
import type { Db } from '../db/tables.ts';
import { readSetting } from '../system/settings.ts';

/** Keeps a part within the size of one message. */
const ENTRIES_PER_PART = 30;
const DAY_MS = 86_400_000;

/** A restore raises it with no entry. */
export async function storedListVersion(db: Db): Promise<number> {
  const latest = db.selectFrom('revocations').select('version').orderBy('version', 'desc');
  const generation = Number((await readSetting(db, 'listGeneration')) ?? 0);
  return Math.max(generation, (await latest.limit(1).executeTakeFirst())?.version ?? 0);
}

/** The blocklist as locks are sent it. It is the same for all, so each part is signed once. */
export class Blocklist {
  version = 0;
  /** In the order of their versions. */
  private entries: BlocklistEntry[] = [];
  /** Entries that ran out before this are left out of the parts. It is a day or two back. */
  private cutOff = 0;
  /** By the version that they follow on from. */
  private readonly parts = new LRUCache<number, { text: string; version: number }>({
    max: 1000,
    memoMethod: (after) => this.partAfter(after),
  });

  constructor(
    private readonly clock: Clock,
    private readonly signer: Signer,
  ) {}

  /** Those that have run out too, since it may be the clock that is wrong. */
  async load(db: Db) {
    const all = await db.selectFrom('revocations').select('entry').orderBy('version').execute();
    this.entries = all.map(({ entry }) => JSON.parse(entry));
    this.version = await storedListVersion(db);
  }

  add(entries: BlocklistEntry[]) {
    this.entries.push(...entries);
    this.version = entries.at(-1)?.version ?? this.version;
    this.parts.clear();
  }

  signAgain() {
    this.parts.clear();
  }

  /** The signed parts that bring a lock from this version to the present one. */
  after(held: number): string[] {
    const cutOff = (Math.floor(this.clock.now() / DAY_MS) - 1) * DAY_MS;
    if (cutOff !== this.cutOff) this.parts.clear();
    this.cutOff = cutOff;
    const texts: string[] = [];
    for (let after = held; after < this.version; ) {
      const part = this.parts.memo(after);
      texts.push(part.text);
      after = part.version;
    }
    return texts;
  }

  private partAfter(after: number) {
    const newer = this.entries.filter(({ version }) => version > after);
    const later = newer.filter(({ until }) => until > this.cutOff);
    const omitted =
      newer.reduce((last, { until }) => (until > this.cutOff ? last : Math.max(last, until)), 0) ||
      undefined;
    const entries = later.slice(0, ENTRIES_PER_PART);
    const version = later.length > entries.length ? (entries.at(-1)?.version ?? 0) : this.version;
    return {
      text: this.signer.seal({ type: 'blocklist', after, version, entries, omitted }),
      version,
    };
  }
}
