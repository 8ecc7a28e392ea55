import { sql } from 'kysely';
import { MAX_PASS_HOURS } from '../contract/resources/authorizations.ts';
import { text } from '../contract/text.ts';
import { type KeyState, rotationFields } from '../contract/upkeep.ts';
import type { Condition } from '../db/expressions.ts';
import { dialectCan } from '../devices/lock-conditions.ts';
import { ApiError, invalidField } from '../http/api-error.ts';
import { type Route, route } from '../http/route.ts';
import { HOUR_MS } from '../insights/days.ts';
import { isoTime } from '../system/iso-time.ts';
import { writeSetting } from '../system/settings.ts';
import { adoptedKeys } from '../system/signing-key.ts';
import type { Parts } from './parts.ts';

const AT_EDGES = text(
  'Locks trust their own edge’s key. Replace it there',
  '锁信任的是所属节点的密钥，请到节点上更换',
);

export function keyRoutes({ core, signer, backups, options }: Parts): Route[] {
  const { reads, slowReads, writes, clock } = core;
  const state = async (): Promise<KeyState> => {
    const { kid, publicKey } = signer;
    const count = (among: Condition) => sql<number>`count(case when ${among} then 1 end)`;
    const [locks = { current: 0, behind: 0, unable: 0 }] = await slowReads.all(
      reads
        .selectFrom('locks')
        .leftJoin('lock_readings', 'lock_readings.lockId', 'locks.id')
        .select([
          count(sql`kid = ${kid}`).as('current'),
          count(sql`kid != ${kid}`).as('behind'),
          count(sql`kid is null`).as('unable'),
        ])
        .where(dialectCan('passes'))
        .where('locks.deletedAt', 'is', null)
        .where('locks.status', '!=', 'retired')
        .where('locks.nodeId', '=', core.nodeId),
    );
    const adoptedAt = (await adoptedKeys(reads)).at(-1)?.at;
    return { kid, publicKey, adoptedAt: adoptedAt ? isoTime(adoptedAt) : null, locks };
  };

  return [
    route({
      method: 'GET',
      path: '/signing-key',
      summary: 'The key that locks trust, and how many have it',
      access: ['health:view'],
      handle: state,
    }),
    route({
      method: 'POST',
      path: '/signing-key/rotate',
      summary: 'Replace it. The old key tells each lock of the new one, and is destroyed',
      access: ['upkeep:edit'],
      attempt: { action: 'key-rotated', resource: 'upkeep' },
      body: rotationFields,
      async handle({ caller, body }) {
        if (core.role === 'central') throw new ApiError('wrong-state', { message: AT_EDGES });
        const { unable } = (await state()).locks;
        if (unable > 0 && !body.anyway) {
          const message = text(
            `${unable} of the locks have never named the key that they trust. If their firmware cannot follow, they open for nothing until they are given the new key by hand`,
            `有 ${unable} 把锁从未上报所信任的密钥。若其固件不支持跟随更换，在手工写入新密钥之前将无法开锁`,
          );
          throw invalidField('anyway', message);
        }
        await writes.run(async (tx) => {
          const issued = tx.db
            .selectFrom('passes')
            .select((eb) => eb.fn.max('notAfter').as('until'));
          // Those that a restore has forgotten may last as long as any can.
          const longest = Math.max(
            (await issued.executeTakeFirst())?.until ?? 0,
            clock.now() + MAX_PASS_HOURS * HOUR_MS,
          );
          await signer.rotate(tx, body.leaked ? 0 : longest, caller.actor);
          await writeSetting(tx, 'offBoxAt', '0');
        });
        // Every earlier backup has a key that the locks no longer trust.
        if (options.unattended) backups.begin('manual');
        return state();
      },
    }),
  ];
}
