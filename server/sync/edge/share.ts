import type { Core } from '../../core.ts';
import { isOneOf } from '../../db/expressions.ts';
import type { Tx } from '../../db/write-queue.ts';
import { errorMessage } from '../../system/fatal.ts';
import { inParts } from '../../system/pacing.ts';
import { Slots } from '../../system/slots.ts';
import type { Vault } from '../../system/vault.ts';
import type { Bell } from '../bell.ts';
import { bucketOf, type Digests, digestsOf, keyOf } from '../digests.ts';
import { CENTRE, type Document, shareReply } from '../protocol.ts';
import { upsertRows } from '../upserts.ts';
import type { Adopter } from './adopting.ts';
import { duePleas, pleaAgainst, recordPlea } from './pleas.ts';
import type { Session } from './session.ts';

const DOCUMENTS_PER_COMMIT = 25;

type Received = Document & { digest: string };

/** The centre's rows that this edge holds. */
export class Share {
  /** A plea is waiting for a lock to reach the centre. */
  awaitsPush = false;
  private digests: Digests | undefined;
  private generation = 0;
  private readonly turns = new Slots(1);
  private readonly fetching = new Map<string, Promise<void>>();

  constructor(
    private readonly core: Core,
    private readonly vault: Vault,
    private readonly adopter: Adopter,
  ) {}

  /** While there is a plea to make, the digest matches no centre's. */
  async held() {
    const { reads } = this.core;
    const failed = await this.unapplied().where('failure', 'is not', null).limit(1000).execute();
    const plea = await reads.selectFrom('pleas').select('id').limit(1).executeTakeFirst();
    return {
      digest: plea ? '' : (await this.digestsNow()).whole,
      failed: failed.map(({ key }) => key),
    };
  }

  /** Makes the pleas, and takes what differs. */
  exchange({ post, run }: Session) {
    return this.turns.run(async () => {
      const { core, vault } = this;
      // Before they are read, so that a push which ends meanwhile is not missed.
      this.awaitsPush = true;
      const { ids: made, pleas, isCut } = await duePleas(core.reads, vault);
      this.awaitsPush = isCut;
      const { buckets } = await this.digestsNow();
      const reply = await post('/share', { run, buckets, pleas }, shareReply);
      await core.writes.run(({ db }) =>
        db.deleteFrom('pleas').where(isOneOf('id', made)).execute(),
      );

      const held = new Map((await this.allHeld()).map(({ key, digest }) => [key, digest]));
      await this.apply(
        reply.documents.filter((one) => held.get(keyOf(one)) !== one.digest),
        reply.restored,
      );
      const [sent, differing] = [new Set(reply.documents.map(keyOf)), new Set(reply.buckets)];
      const withdrawn = [...held.keys()].filter(
        (key) => differing.has(bucketOf(key)) && !sent.has(key),
      );
      for (const keys of inParts(withdrawn, DOCUMENTS_PER_COMMIT)) {
        await this.write(async (tx) => {
          for (const key of keys) await this.adopter.withdraw(tx, key);
          await tx.db.deleteFrom('received_documents').where(isOneOf('key', keys)).execute();
        });
      }
      await this.applyWaiting();
    });
  }

  retry() {
    return this.turns.run(() => this.applyWaiting());
  }

  /** Has the centre's version of a row fetched again, now that it has been changed here. */
  async doubt(tx: Tx, key: string) {
    await upsertRows(
      tx.db,
      'received_documents',
      ['key'],
      [{ key, digest: '', unapplied: null, failure: null }],
    );
    tx.afterCommit(() => this.forgetDigests());
  }

  forgetDigests() {
    this.digests = undefined;
    this.generation++;
  }

  /** Tells the centre at once of what has been revoked here, and does not wait for the next poll. */
  async plead(session: Session, bell: Bell) {
    while (!session.signal.aborted)
      if (await bell.wait(3_600_000, session.signal)) await this.exchange(session);
  }

  /** Takes rows that become this edge's own, one by one. Returns why any could not be stored. */
  takeOver(documents: Document[], take: (tx: Tx, document: Document) => Promise<unknown>) {
    return this.turns.run(async () => {
      const { writes, rightOfWay } = this.core;
      const failures: string[] = [];
      for (const document of documents) {
        await rightOfWay.give();
        await writes
          .run((tx) => take(tx, document))
          .catch((err) => failures.push(`${keyOf(document)}: ${errorMessage(err)}`));
      }
      await this.applyWaiting();
      return failures;
    });
  }

  async awaitingFiles(): Promise<string[]> {
    return (await this.waiting()).filter(({ file }) => file).map(keyOf);
  }

  /** Does nothing unless the document is waiting for its file. */
  fetchFile(session: Session, key: string): Promise<void> {
    const fetched =
      this.fetching.get(key) ??
      this.download(session, key).finally(() => this.fetching.delete(key));
    this.fetching.set(key, fetched);
    return fetched;
  }

  unapplied() {
    return this.core.reads
      .selectFrom('received_documents')
      .select(['key', 'failure'])
      .where('unapplied', 'is not', null);
  }

  private async download({ client, signal }: Session, key: string) {
    const [wanted] = await this.waiting(key);
    if (!wanted?.file) return;
    const file = await client.download(`/files/${encodeURIComponent(key)}`, { signal });
    await this.turns.run(async () => {
      const [document] = await this.waiting(key);
      if (document?.digest === wanted.digest)
        await this.write((tx) => this.applyIn(tx, document, { file }));
    });
  }

  private allHeld() {
    return this.core.slowReads.all(
      this.core.reads.selectFrom('received_documents').select(['key', 'digest']),
    );
  }

  private async digestsNow(): Promise<Digests> {
    const { generation } = this;
    const digests = this.digests ?? digestsOf(await this.allHeld());
    if (generation === this.generation) this.digests = digests;
    return digests;
  }

  private async waiting(key?: string): Promise<Received[]> {
    const all = this.unapplied().select('unapplied');
    const rows = await (key ? all.where('key', '=', key) : all).execute();
    return rows.flatMap(({ unapplied }) =>
      JSON.parse(`[${this.vault.open(unapplied ?? '') ?? ''}]`),
    );
  }

  private async applyWaiting() {
    await this.apply((await this.waiting()).filter(({ file }) => !file));
  }

  private async apply(documents: Received[], restored = false) {
    for (const part of inParts(documents, DOCUMENTS_PER_COMMIT)) {
      await this.core.rightOfWay.give();
      const all = this.write(async (tx) => {
        for (const document of part) await this.applyIn(tx, document, { restored });
      });
      if (
        await all.then(
          () => true,
          () => false,
        )
      )
        continue;
      for (const document of part) {
        await this.write((tx) => this.applyIn(tx, document, { restored })).catch((error) =>
          this.write((tx) => this.note(tx, document, errorMessage(error))),
        );
      }
    }
  }

  private async applyIn(
    tx: Tx,
    document: Received,
    { file, restored }: { file?: Buffer; restored?: boolean },
  ) {
    const plea = tx.db.selectFrom('pleas').select('id').where('documentKey', '=', keyOf(document));
    // The centre wrote this without knowing of what has been done here since.
    if (await plea.executeTakeFirst()) return;
    if (await this.objectTo(tx, document, restored)) return;
    const isWhole =
      (!document.file || file) && (await this.adopter.adopt(tx, document, CENTRE, file));
    await this.note(tx, document, isWhole ? undefined : null);
  }

  /** Once for each step back, so that a plea which the centre refuses is not made for ever. */
  private async objectTo(tx: Tx, document: Received, restored = false): Promise<boolean> {
    const held = await tx.db
      .selectFrom('received_documents')
      .select('revision')
      .where('key', '=', keyOf(document))
      .executeTakeFirst();
    const hasGoneBack = held && (restored || Number(document.row.revision) < (held.revision ?? 0));
    const plea = hasGoneBack && (await pleaAgainst(tx, document));
    if (!plea) return false;
    await recordPlea(tx, this.vault, plea);
    await this.note(tx, { ...document, digest: '' }, undefined);
    return true;
  }

  /** With a `failure`, even a null one, it is kept to be tried again. */
  private note({ db }: Tx, document: Received, failure: string | null | undefined) {
    const unapplied = failure === undefined ? null : this.vault.seal(JSON.stringify(document));
    const row = {
      key: keyOf(document),
      digest: document.digest,
      revision: document.row.revision ?? null,
      unapplied,
      failure: failure ?? null,
    };
    return upsertRows(db, 'received_documents', ['key'], [row]);
  }

  private write(work: (tx: Tx) => Promise<void>) {
    return this.core.writes.run(work).finally(() => this.forgetDigests());
  }
}
