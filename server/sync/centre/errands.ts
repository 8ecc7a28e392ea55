import { operations } from '../../contract/resources/index.ts';
import { type Text, text } from '../../contract/text.ts';
import type { Route } from '../../http/route.ts';
import type { Values } from '../../http/validate.ts';
import type { Caller } from '../../identity/sessions.ts';
import type { ResourceStore } from '../../resources/store.ts';
import type { Call } from '../protocol.ts';
import type { Edit } from './edits.ts';
import { alwaysRevokes, mayWait } from './manners.ts';
import type { Errand } from './relay.ts';

/** A call as any route gets it. */
export type Asked = Omit<Parameters<Route['handle']>[0], 'body'> & {
  body: Values;
  caller?: Caller;
};

/** Where the operation log's word for a route says too little. */
const DEEDS: Record<string, Text | undefined> = {
  '/lockdowns': text('Lock down', '封控'),
  '/lockdowns/:id/lift': text('Lift a lockdown', '解除封控'),
  '/authorizations/end': text('End a task', '终止任务'),
  '/keys/:id/issue': text('Issue a key', '发放钥匙'),
  '/keys/:id/hand-back': text('Take a key back', '收回钥匙'),
  '/keys/:id/report-lost': text('Report a key lost', '挂失钥匙'),
  '/alarms/transfer': text('Transfer to a work order', '告警转工单'),
  '/field-devices/upgrade': text('Upgrade firmware', '升级固件'),
};

const BY_METHOD = { GET: 'read', POST: 'created', PATCH: 'updated', DELETE: 'deleted' } as const;

function deedOf({ method, path, attempt }: Route, store: ResourceStore | undefined): Text {
  const action = attempt?.action ?? BY_METHOD[method];
  const { label } = operations.fields.action.options[action];
  const noun =
    ['created', 'updated', 'deleted', 'reviewed'].includes(action) && store?.resource.noun;
  return (
    DEEDS[path] ??
    (noun ? text(`${label['en-US']}: ${noun['en-US']}`, label['zh-CN'] + noun['zh-CN']) : label)
  );
}

export function errandOf(
  route: Route,
  store: ResourceStore | undefined,
  asked: Asked,
  edgeId: string,
  { edit, ...more }: Partial<Errand> & { edit?: Edit } = {},
): Errand {
  const { id, query, body, address, language, origin, caller } = asked;
  const call: Call = {
    method: route.method,
    path: route.path,
    id,
    query,
    body,
    address,
    language,
    origin,
    accountId: caller?.accountId ?? null,
    revokes: alwaysRevokes(route),
    ...edit,
  };
  return {
    ...{ edgeId, call, isLive: !mayWait(route), revokes: call.revokes || !!call.takesAway },
    ...{ deed: deedOf(route, store), resource: store?.resource.name, targetId: id || null },
    ...more,
  };
}
