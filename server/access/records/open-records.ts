import { isOpeningSource } from '../../../drivers/lock/messages.ts';
import { openRecords } from '../../contract/resources/open-records.ts';
import type { Core } from '../../core.ts';
import { bulkWriter } from '../../db/bulk-write.ts';
import { bit } from '../../db/column-types.ts';
import { EpochDocuments, epochKey } from '../../db/epoch-documents.ts';
import { newId } from '../../db/ids.ts';
import type { Tables } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import type { Entry } from '../../journal/entries.ts';
import type { Appended } from '../../journal/journal.ts';
import type { Opener, Openers } from './judge.ts';
import { blankTrail, type Mark, note, type Opening, pair, prune, type Trail } from './pairing.ts';

export type EventEntry = Appended<'lock.event'>;

type OpenRecord = Tables['open_records'];

/** An opening that begins at `at`, or whose door then opens. */
export type NewOpening = Pick<OpenRecord, 'id' | 'lockId'> & { at: number };

/** The records that are new, and when those were opened that now count differently: new, flagged or withdrawn. */
interface Recount {
  newIds: string[];
  recountedAt: number[];
}

/** The openings that a batch begins, and what it newly finds of any. */
interface News extends Recount {
  openings: NewOpening[];
  findings: Entry[];
}

/** What a later or a late event can change. Who opened, how and where is written once. */
const REVISABLE = [
  'type',
  'status',
  'illegal',
  'incomplete',
  'clockWrong',
  'closeSeq',
  'closedAt',
  'deviceClosedAt',
  'doorOpenedAt',
  'doorClosedAt',
  'deletedAt',
] as const;

const timeOf = (mark: Mark) => mark.correctedTs ?? mark.ts;
const isIllegal = ({ kind, start }: Opening) => kind === 'forced' || start.illegal === true;

/** Keeps one record for each opening, whatever the order in which its events arrive. */
export class OpenRecords {
  /** Told after the commit, so that they can neither delay nor undo it. */
  readonly watchers: ((openings: NewOpening[]) => void)[] = [];
  /** Told in the transaction. */
  readonly counters: ((tx: Tx, recount: Recount) => Promise<void>)[] = [];
  private readonly trails = new EpochDocuments('opening_trails', blankTrail);
  private readonly write = bulkWriter('open_records', {
    key: 'id',
    update: REVISABLE,
    revise: true,
  });

  constructor(private readonly core: Core) {}

  async take(tx: Tx, entries: EventEntry[], openers: Openers) {
    const byEpoch = new Map<string, [EventEntry, ...EventEntry[]]>();
    for (const entry of entries) {
      const key = epochKey(entry.body.lockId, entry.body.event.epoch);
      const group = byEpoch.get(key);
      if (group) group.push(entry);
      else byEpoch.set(key, [entry]);
    }
    const trailOf = await this.trails.checkOut(tx, byEpoch.keys());

    const records: OpenRecord[] = [];
    const news: News = { findings: [], openings: [], newIds: [], recountedAt: [] };
    const newEpochs: EventEntry[] = [];
    for (const [key, group] of byEpoch) {
      const trail = trailOf(key);
      if (trail.received.length === 0 && group[0].body.event.epoch > 1) newEpochs.push(group[0]);
      records.push(...this.advance(trail, group, openers, news));
    }
    await this.trails.save(
      tx,
      [...byEpoch.keys()].map((key) => [key, trailOf(key)]),
    );
    await this.write(tx.db, records);
    for (const counter of this.counters) await counter(tx, news);
    this.core.changes.changed(
      tx,
      openRecords.name,
      records.map(({ id }) => id),
    );
    await this.core.journal.append(tx, news.findings);
    for (const watcher of this.watchers) tx.afterCommit(() => watcher(news.openings));
    for (const { body } of newEpochs)
      await this.endEarlierEpochs(tx, body.lockId, body.event.epoch);
  }

  /** Adds the entries to their trail and returns the records that this creates or changes. */
  private advance(
    trail: Trail,
    entries: [EventEntry, ...EventEntry[]],
    openers: Openers,
    news: News,
  ): OpenRecord[] {
    const before = new Map(pair(trail).map((opening) => [opening.start, opening]));
    const entryOf = new Map<Mark, EventEntry>();
    for (const entry of entries) {
      const mark = markOf(entry, openers.get(entry));
      note(trail, entry.body.event.seq, mark);
      if (mark) entryOf.set(mark, entry);
    }

    const records: OpenRecord[] = [];
    const openings = pair(trail);
    for (const opening of openings) {
      const earlier = before.get(opening.start);
      before.delete(opening.start);
      if (earlier && looksTheSame(earlier, opening)) continue;
      const source = entryOf.get(opening.start);
      const record = this.toRecord(opening, source ?? entries[0], source && openers.get(source));
      records.push(record);
      const { id: recordId, lockId, siteId, type, cause, userId } = record;
      const at = earlier ? !earlier.doorOpened && record.doorOpenedAt : source && record.openedAt;
      if (at) news.openings.push({ id: recordId, lockId, at });
      if (source) news.newIds.push(recordId);
      if (!earlier || isIllegal(earlier) !== isIllegal(opening))
        news.recountedAt.push(record.openedAt);
      const about = { recordId, lockId, siteId, deviceNo: entries[0].body.deviceNo };
      if (isIllegal(opening) && !(earlier && isIllegal(earlier)))
        news.findings.push({ type: 'opening.flagged', body: { ...about, type, cause } });
      if (record.override && !record.commandId && userId)
        news.findings.push({
          type: 'opening.overrode',
          body: about,
          actor: { accountId: userId, address: '' },
        });
    }
    // An unexplained opening whose unlock has now arrived is part of that unlock's record.
    for (const explained of before.values()) {
      news.recountedAt.push(timeOf(explained.start));
      records.push({ ...this.toRecord(explained, entries[0]), deletedAt: this.core.clock.now() });
    }
    prune(trail, openings);
    return records;
  }

  /** `opener` is given if the opening's first event is in this batch; `sibling` is any of its epoch. */
  private toRecord(opening: Opening, sibling: EventEntry, opener?: Opener): OpenRecord {
    const { kind, start, end, doorOpened, doorClosed } = opening;
    const { lockId, siteId, event, epochEnded } = sibling.body;
    start.recordId ??= newId();
    return {
      id: start.recordId,
      nodeId: this.core.nodeId,
      revision: 1,
      lockId,
      siteId,
      epoch: event.epoch,
      openSeq: start.seq,
      closeSeq: end?.seq ?? null,
      type: start.kind ?? kind,
      method: opener?.method ?? null,
      keyNo: opener?.keyNo ?? null,
      commandId: opener?.commandId ?? null,
      userId: opener?.userId ?? null,
      keyId: opener?.keyId ?? null,
      taskId: opener?.taskId ?? null,
      override: bit(opener?.override),
      cause: opener?.cause ?? null,
      status: end ? 'closed' : opening.nextSeq !== undefined || epochEnded ? 'unpaired' : 'open',
      illegal: bit(isIllegal(opening)),
      incomplete: bit(opening.incomplete),
      clockWrong: bit(start.correctedTs !== undefined || end?.correctedTs !== undefined),
      openedAt: timeOf(start),
      closedAt: end ? timeOf(end) : null,
      deviceOpenedAt: start.ts,
      deviceClosedAt: end?.ts ?? null,
      doorOpenedAt: doorOpened ? timeOf(doorOpened) : null,
      doorClosedAt: doorClosed ? timeOf(doorClosed) : null,
      receivedAt: start.receivedAt ?? sibling.at,
      deletedAt: null,
    };
  }

  /** Numbers of different epochs do not pair, so what was open when numbering restarted stays so. */
  async endEarlierEpochs(tx: Tx, lockId: string, epoch: number) {
    const ended = await tx.db
      .updateTable('open_records')
      .set((eb) => ({ status: 'unpaired', revision: eb('revision', '+', 1) }))
      .where('lockId', '=', lockId)
      .where('epoch', '<', epoch)
      .where('status', '=', 'open')
      .returning('id')
      .execute();
    this.core.changes.changed(
      tx,
      openRecords.name,
      ended.map(({ id }) => id),
    );
  }
}

function markOf(
  { at, body: { event, correctedTs, boltDrawn } }: EventEntry,
  opener: Opener | undefined,
): Mark | undefined {
  const { type, seq, ts } = event;
  if (type === 'alarm' || type === 'refused') return undefined;
  const mark: Mark = { seq, type, ts, correctedTs, boltDrawn };
  if (type === 'unlocked' || type === 'door-opened') mark.receivedAt = at;
  if (event.type !== 'unlocked' || opener?.commandId) return mark;
  const { method } = event;
  if (method === 'exit' || method === 'mechanical' || isOpeningSource(method)) mark.kind = method;
  else if (method === 'remote' || method === 'scan') mark.kind = 'uncommanded';
  if (mark.kind === 'uncommanded' || opener?.cause) mark.illegal = true;
  return mark;
}

function looksTheSame(a: Opening, b: Opening): boolean {
  return (
    a.kind === b.kind &&
    a.end === b.end &&
    a.doorOpened === b.doorOpened &&
    a.doorClosed === b.doorClosed &&
    a.incomplete === b.incomplete &&
    (a.end !== undefined || (a.nextSeq === undefined) === (b.nextSeq === undefined))
  );
}
