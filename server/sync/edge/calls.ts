import { IncomingMessage } from 'node:http';
import { Socket } from 'node:net';
import { text } from '../../contract/text.ts';
import { ApiError } from '../../http/api-error.ts';
import { authorize } from '../../http/app.ts';
import type { Route } from '../../http/route.ts';
import { validate } from '../../http/validate.ts';
import type { Caller } from '../../identity/sessions.ts';
import { storeNamed } from '../../resources/store.ts';
import { unpackBody } from '../bodies.ts';
import type { Needs } from '../needs.ts';
import { type Call, CENTRE } from '../protocol.ts';
import { takeAway } from '../take-away.ts';

const FAULTS = {
  noAccount: text(
    'The account is disabled or unknown at this edge',
    '该账号在此节点已停用或不存在',
  ),
  inPart: text(
    'Something was changed at the edge first, so only what takes a right away was done',
    '节点上已有在先的变更，因此只执行了其中收回权限的部分',
  ),
};

export type CallNeeds = Pick<Needs, 'core' | 'sessions' | 'writer' | 'stores' | 'onFailure'>;

/** Carries out a call that was made at the centre, as if its author had called this edge. */
export async function handleCall(needs: CallNeeds, requestId: string, route: Route, call: Call) {
  const { id, query, address, language, origin, takesAway } = call;
  const request = () => {
    route.limit?.(address);
    const partial = route.method === 'PATCH' || route.partial;
    const { country } = needs.core.config.current;
    const body = validate(route.body ?? {}, unpackBody(call.body), { partial, country });
    const incoming = new IncomingMessage(new Socket());
    return { id, query, body: body as never, address, language, origin, incoming, requestId };
  };
  if (route.access === 'public') return route.handle(request());

  const actor = { accountId: call.accountId ?? '', address, requestId };
  const active = await needs.sessions.standIn(actor, language);
  const mayBeGone = (call.revokes || takesAway) && !(await wasStoppedHereFirst(needs, call));
  const caller = active ?? (mayBeGone && (await needs.sessions.standIn(actor, language, true)));
  if (!caller) throw new ApiError('beyond-own-rights', { message: FAULTS.noAccount });
  try {
    authorize(mayBeGone ? { ...caller, owes: undefined } : caller, route);
    if (active || !takesAway) return await route.handle({ ...request(), caller });
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (!takesAway || error.reason !== 'changed-meanwhile') {
      await needs.onFailure(caller, route, id, error);
      throw error;
    }
  }
  return onlyTakeAway(needs, route, call, caller);
}

/** While the link is down, the centre still lets in someone whom their own edge has disabled. */
async function wasStoppedHereFirst({ core }: CallNeeds, { accountId, at = 0 }: Call) {
  const stopped = core.reads
    .selectFrom('accounts')
    .select('id')
    .where('id', '=', accountId)
    .where('nodeId', '!=', CENTRE)
    .where((eb) => eb('status', '=', 'disabled').or('deletedAt', 'is not', null))
    .where('updatedAt', '<', at);
  return (await stopped.executeTakeFirst()) !== undefined;
}

/** An edit has lost to one made here, or its author has gone. What it takes away is taken all the same. */
async function onlyTakeAway(needs: CallNeeds, route: Route, call: Call, author: Caller) {
  const store = storeNamed(needs.stores, route.path.split('/')[1] ?? '');
  const rows = await needs.core.writes.run(async (tx) => {
    const edited = [];
    for (const [id, taken] of Object.entries(call.takesAway ?? {}))
      edited.push(await takeAway(needs, tx, { store, id, author }, taken));
    return edited;
  });
  if (!call.revokes) throw new ApiError('changed-meanwhile', { message: FAULTS.inPart });
  return route.method === 'PATCH' ? rows[0] : { updated: rows.length };
}
