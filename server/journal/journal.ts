import { randomBytes } from 'node:crypto';
import { sql } from 'kysely';
import type { Clock } from '../../drivers/clock.ts';
import { bulkWriter } from '../db/bulk-write.ts';
import { prepared } from '../db/prepared.ts';
import type { Tx } from '../db/write-queue.ts';
import { settingOr } from '../system/settings.ts';
import { CHAIN_START, entryHash, type StoredEntry } from './chain.ts';
import { type Actor, ENTRY_VERSION, type Entry, type EntryType } from './entries.ts';
import { personalHashOf, personalText } from './personal.ts';

export type Appended<Type extends EntryType> = Entry<Type> & { at: number; position: number };
type Effect = (tx: Tx, entries: Entry[]) => Promise<void>;

type Head = { headPosition: number; headHash: string };

const readHead = prepared<{ stream: string }, Head>(
  ({ stream }) => sql`select "headPosition", "headHash" from journal_streams where id = ${stream}`,
);
const moveHead = prepared<Head & { stream: string }, never>(
  ({ stream, headPosition, headHash }) => sql`update journal_streams
    set "headPosition" = ${headPosition}, "headHash" = ${headHash} where id = ${stream}`,
);

/** The append-only, hash-chained record of what devices reported and people did. */
export class Journal {
  private readonly effects: Effect[] = [];
  private readonly insert = bulkWriter('journal');

  private constructor(
    readonly stream: string,
    private readonly clock: Clock,
  ) {}

  static async open(tx: Tx, clock: Clock): Promise<Journal> {
    const stream = await settingOr(tx, 'journalStream', randomBytes(8).toString('hex'));
    await tx.db
      .insertInto('journal_streams')
      .values({ id: stream, headPosition: 0, headHash: CHAIN_START })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    return new Journal(stream, clock);
  }

  /**
   * How one feature reacts to another. The effect gets each batch of entries of its types inside the
   * transaction that appends them, so both are stored or neither is.
   */
  on<Type extends EntryType>(
    type: Type | readonly Type[],
    effect: (tx: Tx, entries: Appended<Type>[]) => Promise<void>,
  ) {
    this.effects.push(ofTypes(type, effect));
  }

  /** An effect that runs before all others, and so can refuse a write before anything follows from it. */
  first<Type extends EntryType>(
    type: Type | readonly Type[],
    effect: (tx: Tx, entries: Appended<Type>[]) => Promise<void>,
  ) {
    this.effects.unshift(ofTypes(type, effect));
  }

  /** Told who is behind each batch of deeds. A refusal is none. */
  onActor(effect: (tx: Tx, actor: Actor) => Promise<void>) {
    this.effects.push(async (tx, entries) => {
      const actor = entries.find((entry) => entry.actor && entry.type !== 'refused')?.actor;
      if (actor) await effect(tx, actor);
    });
  }

  async append(tx: Tx, entries: Entry[]) {
    if (entries.length === 0) return;
    const [head] = await readHead(tx.db, { stream: this.stream });
    if (!head) throw new Error(`the journal has no stream ${this.stream}`);
    let { headPosition, headHash } = head;

    const rows = entries.map((entry): StoredEntry => {
      entry.at ??= this.clock.now();
      entry.position = ++headPosition;
      const personal = personalOf(entry);
      const row = {
        stream: this.stream,
        position: entry.position,
        at: entry.at,
        type: entry.type,
        version: ENTRY_VERSION,
        actorId: entry.actor?.accountId ?? null,
        body: JSON.stringify(entry.body),
        personal,
        personalHash: personal && personalHashOf(personal),
        hash: '',
      };
      headHash = entryHash(headHash, row);
      row.hash = headHash;
      return row;
    });
    await this.insert(tx.db, rows);
    await moveHead(tx.db, { stream: this.stream, headPosition, headHash });
    for (const effect of this.effects) await effect(tx, entries);
  }
}

function ofTypes<Type extends EntryType>(
  type: Type | readonly Type[],
  effect: (tx: Tx, entries: Appended<Type>[]) => Promise<void>,
): Effect {
  const types = new Set<string>([type].flat());
  return async (tx, entries) => {
    const matching = entries.filter((entry) => types.has(entry.type));
    if (matching.length > 0) await effect(tx, matching as unknown as Appended<Type>[]);
  };
}

function personalOf({ actor, personal }: Entry): string | null {
  if (!actor && !personal) return null;
  return personalText({ actor: actor && { address: actor.address }, subject: personal });
}
