import { hash } from 'node:crypto';
import { DENIALS, type Denial } from '../../contract/access.ts';
import type { ValuesOf } from '../../contract/fields.ts';
import { commands, type unlockFields } from '../../contract/resources/commands.ts';
import { text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import { bit } from '../../db/column-types.ts';
import { newId } from '../../db/ids.ts';
import type { Db } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import { findLocks } from '../../devices/find-lock.ts';
import type { LockLinks } from '../../devices/lock-links.ts';
import { ApiError, invalidField } from '../../http/api-error.ts';
import { beyondOwnRights } from '../../identity/authority.ts';
import { rightsOf } from '../../identity/rights.ts';
import { WHOLE_ESTATE } from '../../identity/scope.ts';
import type { Caller } from '../../identity/sessions.ts';
import { writeImage } from '../../system/images.ts';
import { Tally } from '../../system/tally.ts';
import { Facts, type Ruling } from '../deciding/facts.ts';
import { recordOwnRefusal } from '../records/refusals.ts';
import type { Command, Commands } from './commands.ts';

/** Refusals are kept for ever, so one person's are recorded only this often. */
const REFUSALS_PER_MINUTE = 20;

const FAULTS = {
  needsPhoto: text('Take a photo of your face first', '请先拍摄人脸照片'),
  oldPhoto: text('This photo has been used before. Take a new one', '该照片已使用过，请重新拍摄'),
  notWaiting: text('This request is no longer waiting for approval', '该请求已不在等待复核'),
  busy: text(
    'This lock takes one unlock at a time. Wait a few seconds for the last one’s result',
    '该锁一次只能处理一条开锁指令，请稍候几秒，等待上一条的结果',
  ),
  notSecond: text('Another person must approve this', '必须由另一人复核'),
};

type Request = ValuesOf<typeof unlockFields> & {
  method: Command['method'];
  photo?: Uint8Array | null;
};
type Lock = Awaited<ReturnType<typeof findLocks>>[number];

/** Decides on the unlocks that go through the appliance, inside the transaction that stores them. */
export class RemoteUnlock {
  private readonly refused: Tally;

  constructor(
    private readonly core: Core,
    private readonly links: LockLinks,
    private readonly commands: Commands,
  ) {
    this.refused = new Tally(core.clock, 60_000);
  }

  /** From the console. `check` throws if a condition of the caller's own no longer holds. */
  send(
    caller: Caller,
    lockId: string,
    given: ValuesOf<typeof unlockFields>,
    check?: (tx: Tx) => Promise<void>,
  ) {
    return this.committingRefusal(async (tx) => {
      const [lock] = await findLocks(tx.db, caller.scope, [lockId]);
      await check?.(tx);
      if (lock?.status !== 'activated') throw new ApiError('device-disabled');
      return this.begin(tx, caller, lock, { ...given, method: 'remote' });
    });
  }

  /** From the door. The task decides, whatever the caller's scope. */
  scan(caller: Caller, lockId: string, given: Omit<Request, 'method' | 'admitted'>) {
    return this.committingRefusal(async (tx) => {
      // A task that is over might seem to be in force.
      if (this.core.time.doubt()) throw new ApiError('clock-wrong');
      const [lock] = await findLocks(tx.db, WHOLE_ESTATE, [lockId]);
      if (!lock) throw new ApiError('device-not-found');
      return this.begin(tx, caller, lock, { ...given, admitted: null, method: 'scan' });
    });
  }

  /** Everything is judged again, since minutes may have passed. Whoever asked may also withdraw. */
  review(caller: Caller, id: string, approved: boolean) {
    return this.committingRefusal(async (tx) => {
      const command = await tx.db
        .selectFrom('commands')
        .selectAll()
        .where('id', '=', id)
        .executeTakeFirst();
      if (!command) throw new ApiError('not-found');
      const { userId, lockId } = command;
      const [lock] = await findLocks(tx.db, caller.scope, [lockId]);
      if (!lock || command.status !== 'awaiting-approval')
        throw new ApiError('wrong-state', { message: FAULTS.notWaiting });
      if (
        approved
          ? !(await isSecondPerson(tx.db, caller, userId))
          : userId !== caller.accountId && !caller.marks.includes('locks:approve')
      )
        throw beyondOwnRights(FAULTS.notSecond);

      const now = this.core.clock.now();
      if (approved) {
        const bar = (await stillMay(tx.db, userId, lock)) ? undefined : 'no-permission';
        const question = {
          lockId,
          userId,
          method: 'remote',
          at: now,
          override: command.override === 1,
          bar,
        } as const;
        const ruling = await new Facts(tx.db, now).rule(question);
        if (!ruling.allowed)
          return this.refuse(tx, userId, lock, 'remote', { ...ruling, mayOverride: false });
        this.requireReady(lock.deviceNo);
      }
      const outcome = approved
        ? ({ status: 'sent', sentAt: now } as const)
        : ({ status: 'declined' } as const);
      await this.commands.settle(tx, id, { ...outcome, approverId: caller.accountId });
      await this.core.journal.append(tx, [
        { type: 'command.reviewed', body: { id, lockId, approved }, actor: caller.actor },
      ]);
      if (approved)
        await this.commands.dispatch(tx, command, lock.deviceNo, {
          accountId: userId,
          address: '',
        });
      return id;
    });
  }

  /** Records it, and gives the error to be thrown once that is committed. */
  async refuse(
    tx: Tx,
    userId: string,
    lock: Lock,
    method: Command['method'],
    ruling: Ruling,
  ): Promise<ApiError> {
    const cause = ruling.reason as Denial;
    const { siteId } = lock;
    if (siteId && this.refused.tryAdd(userId, REFUSALS_PER_MINUTE) === 0) {
      const about = { lockId: lock.id, deviceNo: lock.deviceNo, siteId };
      await recordOwnRefusal(this.core, tx, {
        ...about,
        userId,
        method,
        cause,
        taskId: ruling.grant?.version.taskId,
      });
    }
    const data = { cause, mayOverride: cause === 'lockdown' ? ruling.mayOverride : undefined };
    return new ApiError('access-refused', { message: DENIALS[cause], data });
  }

  private requireReady(deviceNo: string) {
    if (!this.links.canReach(deviceNo)) throw new ApiError('device-offline');
    if (this.links.isBusy(deviceNo)) throw new ApiError('wrong-state', { message: FAULTS.busy });
  }

  private async committingRefusal(work: (tx: Tx) => Promise<string | ApiError>): Promise<string> {
    this.core.rightOfWay.claim();
    const outcome = await this.core.writes.run(work);
    if (outcome instanceof ApiError) throw outcome;
    return outcome;
  }

  private async begin(tx: Tx, caller: Caller, lock: Lock, request: Request) {
    const { clock, nodeId, changes } = this.core;
    const { method, reason, admitted, override, photo } = request;
    const { id: lockId, deviceNo, siteId } = lock;
    const { accountId: userId } = caller;
    if (!siteId && method === 'remote') throw new ApiError('device-offline');
    const now = clock.now();
    const ruling = await new Facts(tx.db, now).rule({
      lockId,
      userId,
      method,
      at: now,
      override,
    });
    if (!ruling.allowed || !siteId) return this.refuse(tx, userId, lock, method, ruling);
    const photoHash = method === 'scan' ? await checkPhoto(tx.db, userId, photo) : null;
    this.requireReady(deviceNo);

    const site = tx.db.selectFrom('sites').select('secondApproval').where('id', '=', siteId);
    const waits =
      method === 'remote' && (await site.executeTakeFirstOrThrow()).secondApproval === 1;
    const command: Command = {
      ...{ id: newId(), nodeId, revision: 1, deletedAt: null },
      ...{ lockId, siteId, userId, method, reason, admitted, photoHash },
      ...{ refusal: null, answeredAt: null, approverId: null },
      taskId: ruling.grant?.version.taskId ?? null,
      override: bit(ruling.override),
      status: waits ? 'awaiting-approval' : 'sent',
      sentAt: clock.now(),
    };
    await tx.db.insertInto('commands').values(command).execute();
    if (photo && photoHash) await writeImage(tx, `face/${command.id}`, photo);
    changes.changed(tx, commands.name, [command.id]);
    await this.commands[waits ? 'hold' : 'dispatch'](tx, command, deviceNo, caller.actor);
    return command.id;
  }
}

export async function needsPhoto(db: Db, userId: string): Promise<boolean> {
  const account = db.selectFrom('accounts').select('faceVerification').where('id', '=', userId);
  return (await account.executeTakeFirstOrThrow()).faceVerification === 1;
}

/** Returns its hash, or null where none is needed, and so none is kept. */
async function checkPhoto(db: Db, userId: string, photo: Request['photo']): Promise<string | null> {
  if (!(await needsPhoto(db, userId))) return null;
  if (!photo) throw invalidField('photo', FAULTS.needsPhoto);
  const photoHash = hash('sha256', photo);
  const earlier = db
    .selectFrom('commands')
    .select('id')
    .where((eb) => eb.and({ userId, photoHash }));
  if (await earlier.executeTakeFirst()) throw invalidField('photo', FAULTS.oldPhoto);
  return photoHash;
}

/** An API token is no person, and is the same one as whoever issued it. */
async function isSecondPerson(db: Db, caller: Caller, askerId: string): Promise<boolean> {
  const asker = await db
    .selectFrom('accounts')
    .select(['kind', 'createdBy'])
    .where('id', '=', askerId)
    .executeTakeFirstOrThrow();
  const behind = asker.kind === 'token' ? asker.createdBy : askerId;
  return caller.kind === 'person' && caller.accountId !== behind;
}

async function stillMay(db: Db, userId: string, lock: Lock): Promise<boolean> {
  const { marks, scope } = await rightsOf(db, userId);
  const inScope = await findLocks(db, scope, [lock.id]).catch(() => []);
  return (
    inScope.length > 0 && (marks.includes('locks:unlock') || marks.includes('locks:commission'))
  );
}
