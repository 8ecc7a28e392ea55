import type { HttpBindings } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import type { Logger } from 'pino';
import { Code } from '../contract/envelope.ts';
import { holdsAny } from '../contract/marks.ts';
import { languageOf } from '../contract/text.ts';
import type { Caller, Sessions } from '../identity/sessions.ts';
import { ApiError } from './api-error.ts';
import { readBody } from './body.ts';
import { consoleFiles } from './console-files.ts';
import type { Access, Route } from './route.ts';
import { validate } from './validate.ts';

type Env = { Bindings: HttpBindings };

interface Parts {
  routes: Route[];
  sessions: Sessions;
  log: Logger;
  consoleFolder: string;
}

const language = (context: Context) => languageOf(context.req.header('language'));
const addressOf = (context: Context<Env>) => context.env.incoming.socket.remoteAddress ?? '';

/** Mounts the route table under /api, with the console everywhere else. */
export function createApp({ routes, sessions, log, consoleFolder }: Parts): Hono<Env> {
  async function authorize(
    context: Context<Env>,
    access: Exclude<Access, 'public'>,
  ): Promise<Caller> {
    const token = context.req.header('x-token') || context.req.header('token');
    if (!token) throw new ApiError('no-token');
    const caller = await sessions.authenticate(token, addressOf(context));
    if (!caller) throw new ApiError('session-ended');
    if (access === 'own-session') return caller;
    if (caller.mustChangePassword) throw new ApiError('password-change-required');
    if (!holdsAny(caller.marks, access)) throw new ApiError('forbidden');
    return caller;
  }

  async function call(context: Context<Env>, route: Route) {
    if (route.access === 'public') return route.handle(await readRequest(context, route));
    // Before the body, so that a stranger learns nothing from validation...
    const caller = await authorize(context, route.access);
    const request = await readRequest(context, route);
    // ...and after it, because a body can be held back until the right has been withdrawn.
    return route.handle({
      ...request,
      caller: route.body ? await authorize(context, route.access) : caller,
    });
  }

  const app = new Hono<Env>();
  app.use(async (context, next) => {
    context.header('X-Content-Type-Options', 'nosniff');
    context.header('Referrer-Policy', 'same-origin');
    context.header('Cache-Control', 'no-store');
    await next();
  });
  for (const route of routes) {
    app.on(route.method, `/api${route.path}`, async (context) => {
      const data = await call(context, route);
      if (data instanceof Response) return data;
      const message = language(context) === 'zh-CN' ? '成功' : 'OK';
      return context.json({ code: Code.success, message, data: data ?? null }, route.status ?? 200);
    });
  }
  app.all('/api/*', () => {
    throw new ApiError('no-such-call');
  });
  app.route('/', consoleFiles(consoleFolder));

  app.onError((error, context) => {
    if (!(error instanceof ApiError)) {
      log.error(
        { err: error, method: context.req.method, path: context.req.path },
        'request failed',
      );
    }
    const failure = error instanceof ApiError ? error : new ApiError('server-error');
    return context.json(failure.toEnvelope(language(context)), failure.status);
  });
  return app;
}

async function readRequest(context: Context<Env>, route: Route) {
  const partial = route.method === 'PATCH';
  const body = route.body
    ? validate(route.body, await readBody(context.env.incoming), { partial })
    : {};
  return {
    id: context.req.param('id') ?? '',
    query: context.req.query(),
    // `validate` has just held the values to the route's own fields.
    body: body as Record<string, never>,
    address: addressOf(context),
  };
}
