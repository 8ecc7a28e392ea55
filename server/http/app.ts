import type { BlockList } from 'node:net';
import type { HttpBindings } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import type { Logger } from 'pino';
import { Code, ResultCode } from '../contract/envelope.ts';
import { holdsAny } from '../contract/marks.ts';
import { EDGE_FILTER } from '../contract/sync.ts';
import { languageOf, text } from '../contract/text.ts';
import { API_TOKEN_PREFIX, type Caller, type Sessions } from '../identity/sessions.ts';
import type { SystemConfig } from '../system/config.ts';
import { hashSecret } from '../system/secrets.ts';
import { ApiError, invalidField } from './api-error.ts';
import { readBody } from './body.ts';
import { clientAddress } from './client-address.ts';
import { consoleFiles } from './console-files.ts';
import type { Route } from './route.ts';
import { validate } from './validate.ts';

type Env = { Bindings: HttpBindings };

/** Told of every failed call of someone who is signed in. It must not throw. */
export type OnFailure = (
  caller: Caller,
  route: Route,
  id: string,
  error: ApiError,
) => Promise<void>;

interface Parts {
  routes: Route[];
  sessions: Sessions;
  config: SystemConfig;
  trustProxy: BlockList | undefined;
  log: Logger;
  consoleFolder: string;
  onFailure: OnFailure;
}

const TOKEN_STOPPED = text(
  'This API token is unknown, revoked, expired or stopped. See its status under Accounts',
  '该 API 令牌不存在、已吊销、已过期或已停用，请在账号管理中查看其状态',
);

const languageFor = (context: Context) => languageOf(context.req.header('language'));
const parametersOf = ({ path }: Route) => path.split(':').length - 1;

/** Mounts the route table under /api, with the console everywhere else. */
export function createApp(parts: Parts): Hono<Env> {
  const app = new Hono<Env>();
  app.use(async (context, next) => {
    context.header('Cache-Control', 'no-store');
    await next();
  });
  // The first match answers, and `/cameras/:id/preview` must not take `/cameras/import/preview`.
  for (const route of parts.routes.toSorted((a, b) => parametersOf(a) - parametersOf(b))) {
    app.on(route.method, `/api${route.path}`, async (context) => {
      try {
        return succeed(context, route, await call(parts, context, route));
      } catch (error) {
        return fail(parts.log, context, error, route);
      }
    });
  }
  app.route('/', consoleFiles(parts.consoleFolder, parts.config));
  app.onError((error, context) => fail(parts.log, context, error));
  return app;
}

async function call(parts: Parts, context: Context<Env>, route: Route) {
  if (route.access === 'public') return route.handle(await readRequest(parts, context, route));
  const caller = await identify(parts, context);
  try {
    // Before the body, so that a stranger learns nothing from validation...
    authorize(caller, route);
    const request = await readRequest(parts, context, route);
    // ...and after it, because a body can be held back until the right has been withdrawn.
    const current = route.body ? authorize(await identify(parts, context), route) : caller;
    return await route.handle({ ...request, caller: current });
  } catch (error) {
    if (error instanceof ApiError)
      await parts.onFailure(caller, route, context.req.param('id') ?? '', error);
    throw error;
  }
}

async function identify({ sessions, trustProxy }: Parts, context: Context<Env>): Promise<Caller> {
  const bearer = /^Bearer (\S+)$/i.exec(context.req.header('authorization') ?? '')?.[1];
  const token = context.req.header('x-token') || context.req.header('token') || bearer;
  if (!token) throw new ApiError('no-token');
  const caller = await sessions.authenticate({
    tokenHash: hashSecret(token),
    address: clientAddress(context.env.incoming, trustProxy),
    language: languageFor(context),
  });
  if (caller) return caller;
  if (token.startsWith(API_TOKEN_PREFIX))
    throw new ApiError('session-ended', { message: TOKEN_STOPPED });
  const isOver = await sessions.accountHasExpired(hashSecret(token));
  throw new ApiError('session-ended', isOver ? { data: { cause: 'account-expired' } } : {});
}

export function authorize(caller: Caller, { access, method }: Route): Caller {
  if (access === 'own-session') {
    // An API token has no password, address or session of its own to change.
    if (caller.kind === 'token' && method !== 'GET') throw new ApiError('forbidden');
    return caller;
  }
  if (caller.owes) throw new ApiError(caller.owes);
  if (access !== 'public' && !holdsAny(caller.marks, access)) throw new ApiError('forbidden');
  return caller;
}

/** Taking one of two values would act on other rows than were meant. */
function queryOf({ req }: Context) {
  const [name] = Object.entries(req.queries()).find(([, values]) => new Set(values).size > 1) ?? [];
  if (name === undefined) return req.query();
  throw invalidField(name, text(`Give ${name} only once`, `参数 ${name} 只能出现一次`));
}

async function readRequest({ config, trustProxy }: Parts, context: Context<Env>, route: Route) {
  const address = clientAddress(context.env.incoming, trustProxy);
  const options = {
    partial: route.method === 'PATCH' || route.partial,
    country: config.current.country,
  };
  const body = route.body
    ? validate(
        route.body,
        await readBody(context.env.incoming, route.body, route.limit?.(address)),
        options,
      )
    : {};
  const { [EDGE_FILTER]: edge, ...query } = queryOf(context);
  return {
    id: context.req.param('id') ?? '',
    query,
    edge: edge || context.req.header(EDGE_FILTER) || undefined,
    // `validate` has just held the values to the route's own fields.
    body: body as Record<string, never>,
    address,
    language: languageFor(context),
    origin: context.req.header('origin') ?? new URL(context.req.url).origin,
    incoming: context.env.incoming,
  };
}

function succeed(context: Context, route: Route, data: unknown) {
  if (data instanceof Response) return data;
  if (route.convention === 'result-code')
    return context.json({ result_code: ResultCode.success, err_msg: '', data });
  const message = languageFor(context) === 'zh-CN' ? '成功' : 'OK';
  return context.json({ code: Code.success, message, data: data ?? null }, route.status ?? 200);
}

function fail(log: Logger, context: Context, error: unknown, route?: Route) {
  // A caller that hangs up in the middle of its body is no fault of ours.
  const hasHungUp = error instanceof Error && error.message === 'aborted';
  if (!(error instanceof ApiError))
    log[hasHungUp ? 'debug' : 'error'](
      { err: error, method: context.req.method, path: context.req.path },
      'request failed',
    );
  const failure = error instanceof ApiError ? error : new ApiError('server-error');
  const { status } = failure;
  const envelope = failure.toEnvelope(languageFor(context));
  if (envelope.data.retryAfterS) context.header('Retry-After', String(envelope.data.retryAfterS));
  if (route?.convention !== 'result-code') return context.json(envelope, status);
  const result_code = status === 401 ? ResultCode.authorizationExpired : status;
  return context.json({ result_code, err_msg: envelope.message, data: envelope.data }, status);
}
