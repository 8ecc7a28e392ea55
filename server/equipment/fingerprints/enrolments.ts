import type { Cancel } from '../../../drivers/clock.ts';
import type { Enrolment } from '../../../drivers/equipment/device.ts';
import { fingerprints } from '../../contract/resources/fingerprints.ts';
import { text } from '../../contract/text.ts';
import { type Core, ownedHere } from '../../core.ts';
import { isOneOf } from '../../db/expressions.ts';
import { newId } from '../../db/ids.ts';
import type { Tables } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import { ApiError } from '../../http/api-error.ts';
import type { Actor } from '../../journal/entries.ts';
import type { Polling } from '../connecting/polling.ts';
import { faultIn, faultText } from '../faults.ts';

const FOLLOW_MS = 500;
/** Longer than any reader waits for a finger. */
const GIVE_UP_MS = 3 * 60_000;
const ERASE_AGAIN_MS = 60_000;

const BUSY = text('Somebody else is enrolling at this reader', '该录入设备正在为他人录入指纹');
const FULL = text(
  'This reader is full. Erase a fingerprint first',
  '该录入设备已存满，请先删除一枚指纹',
);

type Print = Tables['fingerprints'];
type State = Print['state'] | 'erased';

/** Enrols and erases prints. A slot is free only once its reader has confirmed that it is empty. */
export class Enrolments {
  private readonly timers = new Map<string, Cancel>();
  private readonly erasing = new Set<string>();
  private stopped = false;

  constructor(
    private readonly core: Core,
    private readonly polling: Polling,
  ) {
    // A centre's prints are its edges'.
    if (core.role === 'central') return;
    core.journal.on('row.deleted', async (tx, entries) => {
      const idsOf = (resource: string) =>
        entries.flatMap(({ body }) => (body.resource === resource ? body.id : []));
      for (const print of await this.having(tx, 'accountId', idsOf('accounts')))
        await this.discard(tx, print);
      // Nothing can reach that reader any more.
      for (const print of await this.having(tx, 'controllerId', idsOf('controllers')))
        await this.forget(tx, print);
    });
    core.journal.on('controller.online', async (tx, entries) => {
      const ids = entries.map(({ body }) => body.controllerId);
      for (const print of await this.having(tx, 'controllerId', ids))
        if (print.state === 'erasing') tx.afterCommit(() => this.erase(print));
    });
  }

  /** An enrolment that a stop cut short may have been completed, so its slot is erased. */
  async resume(tx: Tx) {
    const cut = await this.live(tx).where('state', '=', 'enrolling').execute();
    for (const print of cut) await this.change(tx, print, 'erasing');
  }

  stop() {
    this.stopped = true;
    for (const cancel of this.timers.values()) cancel();
  }

  /** `check` runs in the transaction that takes the slot. */
  async begin(
    accountId: string,
    controllerId: string,
    actor: Actor | undefined,
    check: (tx: Tx) => Promise<unknown>,
  ) {
    const { device, profile } = await this.polling.require(controllerId);
    const reader = device.fingerprints;
    if (!reader) throw new ApiError('no-fingerprint-reader');
    const print = await this.core.writes.run(async (tx) => {
      await check(tx);
      return this.reserve(tx, accountId, controllerId, reader.slots, actor);
    });
    const fault = await faultIn(reader.begin(print.slot));
    if (!fault) {
      this.follow(print, this.core.clock.elapsed() + GIVE_UP_MS);
      return print.id;
    }
    await this.core.writes.run((tx) => this.discard(tx, print));
    throw new ApiError('no-fingerprint-reader', { message: faultText(profile, fault) });
  }

  /** Cancels an enrolment, or erases a print as soon as its reader can be reached. */
  async discard(tx: Tx, print: Print, actor?: Actor) {
    if (print.state === 'failed') return this.forget(tx, print);
    if (print.state !== 'erasing') await this.change(tx, print, 'erasing', {}, actor);
    tx.afterCommit(() => this.erase(print));
  }

  private async reserve(
    tx: Tx,
    accountId: string,
    controllerId: string,
    slots: number,
    actor: Actor | undefined,
  ) {
    for (const print of await this.having(tx, 'accountId', [accountId]))
      if (print.state === 'failed') await this.forget(tx, print);
    const held = (await this.having(tx, 'controllerId', [controllerId])).filter(
      ({ state }) => state !== 'failed',
    );
    if (held.some(({ state }) => state === 'enrolling'))
      throw new ApiError('wrong-state', { message: BUSY });
    const taken = new Set(held.map(({ slot }) => slot));
    let slot = 1;
    while (taken.has(slot)) slot++;
    if (slot > slots) throw new ApiError('wrong-state', { message: FULL });
    const print: Print = {
      ...ownedHere(this.core, newId(), actor?.accountId ?? null),
      ...{ accountId, controllerId, slot, state: 'enrolling', presses: 0, needed: null, why: null },
    };
    await tx.db.insertInto('fingerprints').values(print).execute();
    await this.change(tx, print, 'enrolling', {}, actor);
    return print;
  }

  private follow(print: Print, deadline: number) {
    this.later(print, FOLLOW_MS, async () => {
      const reader = this.polling.current(print.controllerId)?.device.fingerprints;
      const progress = await reader?.progress().catch(() => undefined);
      const isLate = this.core.clock.elapsed() > deadline;
      if (await this.core.writes.run((tx) => this.advance(tx, print.id, progress, isLate)))
        this.follow(print, deadline);
    });
  }

  /** True while it goes on. */
  private async advance(tx: Tx, id: string, progress: Enrolment | undefined, isLate: boolean) {
    const print = await this.live(tx).where('id', '=', id).executeTakeFirst();
    if (print?.state !== 'enrolling') return false;
    if (progress?.state === 'done') await this.change(tx, print, 'enrolled');
    else if (progress?.state === 'failed')
      await this.change(tx, print, 'failed', { why: progress.why });
    else if (isLate) await this.discard(tx, print);
    else {
      if (progress)
        await this.update(tx, print, { presses: progress.presses, needed: progress.needed });
      return true;
    }
    return false;
  }

  private erase(print: Print) {
    if (this.erasing.has(print.id)) return;
    this.erasing.add(print.id);
    void this.guarded(async () => {
      const isEmpty = await this.empty(print);
      await this.core.writes.run(async (tx) => {
        if (!(await this.live(tx).where('id', '=', print.id).executeTakeFirst())) return;
        if (isEmpty) await this.change(tx, print, 'erased');
        else this.later(print, ERASE_AGAIN_MS, async () => this.erase(print));
      });
    }).finally(() => this.erasing.delete(print.id));
  }

  private async empty({ controllerId, slot }: Print): Promise<boolean> {
    const reader = (await this.polling.find(controllerId))?.device.fingerprints;
    if (!reader) return false;
    if (!(await faultIn(reader.erase(slot)))) return true;
    // It erases nothing while it waits for a finger, which it may be doing for a print that is given up.
    const wanted = this.live({ db: this.core.reads })
      .where('controllerId', '=', controllerId)
      .where('state', '=', 'enrolling');
    if (await wanted.executeTakeFirst()) return false;
    return !((await faultIn(reader.cancel())) ?? (await faultIn(reader.erase(slot))));
  }

  private later({ id }: Print, delayMs: number, action: () => Promise<void>) {
    this.timers.get(id)?.();
    if (this.stopped) return;
    const cancel = this.core.clock.after(delayMs, () => {
      this.timers.delete(id);
      void this.guarded(action);
    });
    this.timers.set(id, cancel);
  }

  private guarded(action: () => Promise<void>) {
    return action().catch(
      (err) => this.stopped || this.core.log.error({ err }, 'fingerprint step failed'),
    );
  }

  private async change(
    tx: Tx,
    print: Print,
    state: State,
    more: Partial<Print> = {},
    actor?: Actor,
  ) {
    const { id, accountId, controllerId, slot } = print;
    await (state === 'erased'
      ? this.forget(tx, print)
      : this.update(tx, print, { ...more, state }));
    const body = { id, accountId, controllerId, slot, state };
    await this.core.journal.append(tx, [{ type: 'fingerprint.changed', body, actor }]);
  }

  private forget(tx: Tx, print: Print) {
    this.timers.get(print.id)?.();
    this.timers.delete(print.id);
    return this.update(tx, print, { deletedAt: this.core.clock.now() });
  }

  private async update(tx: Tx, { id }: Print, columns: Partial<Print>) {
    await tx.db
      .updateTable('fingerprints')
      .set((eb) => ({
        ...columns,
        updatedAt: this.core.clock.now(),
        revision: eb('revision', '+', 1),
      }))
      .where('id', '=', id)
      .execute();
    this.core.changes.changed(tx, fingerprints.name, [id]);
  }

  private live({ db }: Pick<Tx, 'db'>) {
    return db.selectFrom('fingerprints').selectAll().where('deletedAt', 'is', null);
  }

  private async having(tx: Tx, column: 'accountId' | 'controllerId', ids: string[]) {
    return ids.length > 0 ? this.live(tx).where(isOneOf(column, ids)).execute() : [];
  }
}
