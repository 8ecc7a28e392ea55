import { holderOf } from '../../../drivers/lock/holder.ts';
import type { Fields, ValuesOf } from '../../contract/fields.ts';
import { keys as declared, issueFields, type Key } from '../../contract/resources/keys.ts';
import { text } from '../../contract/text.ts';
import { updateRow } from '../../db/row-write.ts';
import { ApiError } from '../../http/api-error.ts';
import { type Route, route } from '../../http/route.ts';
import type { Values } from '../../http/validate.ts';
import { WHOLE_ESTATE } from '../../identity/scope.ts';
import { requireRow } from '../../resources/reading.ts';
import { newSecret } from '../../system/secrets.ts';
import type { Parts } from '../parts.ts';

const STATES = declared.fields.state.options;

interface Step<Body extends Fields> {
  summary: string;
  body?: Body;
  applies(key: Key): boolean;
  values(body: ValuesOf<Body>): Values;
}

/** What happens to a key in someone's hands. Each is an edit of its row, which does the revoking. */
export function keyRoutes({ core, writer, revoker, stores: { keys } }: Parts): Route[] {
  const step = <const Body extends Fields>(
    name: string,
    { summary, body, applies, values }: Step<Body>,
  ) =>
    route({
      method: 'POST',
      path: `/keys/:id/${name}`,
      summary,
      access: ['keys:issue'],
      attempt: { action: 'updated' },
      body,
      returns: { row: keys.resource },
      handle: ({ caller, id, body: given }) =>
        core.writes.run(async (tx) => {
          const key = (await requireRow(tx.db, keys, caller, id)) as Key;
          if (!applies(key)) {
            const { label } = STATES[key.state ?? 'in-stock'];
            const message = text(
              `${key.deviceNo} is “${label['en-US']}”, so this cannot be done to it`,
              `${key.deviceNo} 当前为“${label['zh-CN']}”，不能执行该操作`,
            );
            throw new ApiError('wrong-state', { message });
          }
          // A key that is in scope only by its holder may still be taken back.
          const author = name === 'hand-back' ? { ...caller, scope: WHOLE_ESTATE } : caller;
          return writer.updateIn(tx, keys, author, id, values(given));
        }),
    });

  return [
    step('issue', {
      summary: 'Issue a key that is in stock to a person',
      body: issueFields,
      applies: ({ state }) => state === 'in-stock',
      values: ({ holderId }) => ({ holderId }),
    }),
    step('hand-back', {
      summary: 'Take a key back, and revoke its passes',
      applies: ({ holderId, state }) => holderId !== null && state !== 'lost',
      values: () => ({ holderId: null }),
    }),
    step('report-lost', {
      summary: 'Report a key lost, which puts it on the blocklist for a year',
      applies: ({ state }) => state !== 'lost',
      values: () => ({ status: 'lost' }),
    }),
    route({
      method: 'POST',
      path: '/keys/:id/secret',
      summary:
        'Issue a new secret, shown this once, and revoke the old one’s passes. A lost key that has turned up goes back into stock',
      access: ['keys:edit'],
      attempt: { action: 'secret-issued' },
      handle: ({ caller, id }) =>
        core.writes.run(async (tx) => {
          const key = await requireRow(tx.db, keys, caller, id);
          // Its secret is as good as the key, so whoever sees it could be its holder.
          if (key.holderId && key.status !== 'lost') {
            const message = text('Take the key back first', '请先收回该钥匙');
            throw new ApiError('wrong-state', { message });
          }
          if (key.status === 'lost') {
            const author = {
              ...caller,
              takesStep: true,
              marks: [...caller.marks, 'keys:issue' as const],
            };
            await writer.updateIn(tx, keys, author, id, { status: 'activated', holderId: null });
          }
          // A centre's edges do so themselves, when they see the new public key.
          if (core.role === 'edge') await revoker.revokeKey(tx, caller.actor, id, 'key-returned');
          const secret = newSecret();
          await updateRow(tx.db, 'keys', id, { publicKey: holderOf(secret).publicKey });
          const body = { resource: keys.resource.name, id };
          await core.journal.append(tx, [
            { type: 'device.secret-issued', body, actor: caller.actor },
          ]);
          return { secret };
        }),
    }),
  ];
}
