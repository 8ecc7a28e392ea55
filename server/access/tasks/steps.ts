import { text } from '../../contract/text.ts';
import { isOneOf } from '../../db/expressions.ts';
import type { Tx } from '../../db/write-queue.ts';
import { ApiError } from '../../http/api-error.ts';
import type { Route } from '../../http/route.ts';
import { APPLIANCE } from '../../identity/rights.ts';
import type { Actor } from '../../journal/entries.ts';
import { bulkRoute } from '../../resources/bulk-routes.ts';
import { draftEdit } from '../../resources/drafts.ts';
import { requireRow } from '../../resources/reading.ts';
import { isoTime } from '../../system/iso-time.ts';
import type { Parts } from '../parts.ts';

const ALL_OVER = text(
  'Only a task that is not over yet can be ended',
  '只有尚未结束的任务才能终止',
);

export function endTasksRoute({ core, writer, stores: { tasks } }: Parts): Route {
  return bulkRoute(core, tasks, {
    name: 'end',
    summary: 'End tasks now and revoke their passes. Those that are over already are left alone',
    marks: ['authorizations:edit'],
    action: 'updated',
    async handle(rows, { caller }) {
      const endedAt = isoTime(core.clock.now());
      const writes = rows
        .filter(({ status }) => status === 'active' || status === 'scheduled')
        .flatMap((row) => draftEdit(tasks, caller, row, { endedAt }) ?? []);
      if (writes.length === 0) throw new ApiError('wrong-state', { message: ALL_OVER });
      await core.writes.run((tx) => writer.applyIn(tx, tasks, writes));
      return { updated: writes.length };
    },
  });
}

/** A task names a lock for the sake of its door, so it stays with the door and not with the lock. */
export function keepTasksWithDoors({ core, writer, stores: { tasks } }: Parts) {
  const rewrite = async (
    tx: Tx,
    lockIds: string[],
    actor: Actor | undefined,
    change: (listed: string[]) => string[],
  ) => {
    if (lockIds.length === 0) return;
    const naming = await tx.db
      .selectFrom('task_locks')
      .innerJoin('tasks', 'tasks.id', 'taskId')
      .select('tasks.id')
      .distinct()
      .where(isOneOf('lockId', lockIds))
      .where('endedAt', 'is', null)
      .where('deletedAt', 'is', null)
      .execute();
    const author = { ...APPLIANCE, actor, takesStep: true };
    for (const { id } of naming) {
      const task = await requireRow(tx.db, tasks, author, id);
      await writer.updateIn(tx, tasks, author, id, { lockIds: change(task.lockIds as string[]) });
    }
  };

  core.journal.on('lock.replaced', async (tx, entries) => {
    for (const { body, actor } of entries) {
      await rewrite(tx, [body.lockId], actor, (listed) =>
        listed.map((id) => (id === body.lockId ? body.byLockId : id)),
      );
    }
  });
  // A lock that a restore had lost is still listed when it is added again, perhaps at another door.
  core.journal.on(['row.created', 'row.updated', 'row.deleted'], (tx, entries) => {
    const gone = entries
      .filter(
        ({ type, body }) =>
          body.resource === 'locks' && (type === 'row.created' || body.before?.siteId),
      )
      .map(({ body }) => body.id);
    return rewrite(tx, gone, entries[0]?.actor, (listed) =>
      listed.filter((id) => !gone.includes(id)),
    );
  });
}
