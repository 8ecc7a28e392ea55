import type { IncomingMessage } from 'node:http';
import type { Fields, ValuesOf } from '../contract/fields.ts';
import type { Audience } from '../contract/marks.ts';
import type { Resource } from '../contract/resource.ts';
import type { Action } from '../contract/resources/operations.ts';
import type { Language } from '../contract/text.ts';
import type { Caller } from '../identity/sessions.ts';
import type { BodyLimit } from './body.ts';

/**
 * Who may call: anyone; any signed-in user, about their own session (even while they owe a password
 * change or two-step set-up); any user who owes neither; or a holder of any one of these marks.
 * There is no default.
 */
export type Access = 'public' | 'own-session' | Audience;

interface Description<Body extends Fields> {
  method: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  /** Under /api. It may contain `:id`. */
  path: string;
  summary: string;
  /** Validated before `handle` runs. With PATCH, fields that are left out stay out. */
  body?: Body;
  /** In place of the usual limit on a body. It may throw to refuse the sender's body unread. */
  limit?(address: string): BodyLimit;
  /** The content type of a body that is one file, which `handle` reads from `incoming`. */
  rawBody?: string;
  /** For the OpenAPI document: a multipart body that `handle` reads from `incoming`, and validates. */
  streamedBody?: Fields;
  /** Makes a POST treat its body as a PATCH does. */
  partial?: true;
  /** For the OpenAPI document; `handle` validates its own query. */
  query?: Fields;
  returns?: { row: Resource } | { page: Resource };
  /** The content type of a reply that is not the envelope. */
  replyType?: string;
  status?: 202;
  /** Answers with `result_code` and `err_msg` in place of the envelope. */
  convention?: 'result-code';
  /** What the operation log calls a refused attempt, where the method and path do not say. */
  attempt?: { action?: Action; resource?: string };
}

interface Request<Body extends Fields> {
  id: string;
  query: Record<string, string>;
  body: ValuesOf<Body>;
  address: string;
  language: Language;
  /** The address that the caller used for the appliance. It is only the caller's word. */
  origin: string;
  incoming: IncomingMessage;
  /** At a centre: the edge that the caller has chosen. */
  edge?: string;
  /** At an edge: set when the centre has passed the call on. */
  requestId?: string;
}

/** The `data` of the reply, or a whole Response for anything that is not the envelope. */
type Reply = unknown;

interface PublicRoute<Body extends Fields> extends Description<Body> {
  access: 'public';
  handle(request: Request<Body>): Reply;
}

interface GuardedRoute<Body extends Fields> extends Description<Body> {
  access: Exclude<Access, 'public'>;
  handle(request: Request<Body> & { caller: Caller }): Reply;
}

export type Route = PublicRoute<Fields> | GuardedRoute<Fields>;

export function route<const Body extends Fields>(definition: GuardedRoute<Body>): Route {
  return definition as GuardedRoute<Fields>;
}

export function publicRoute<const Body extends Fields>(
  definition: Omit<PublicRoute<Body>, 'access'>,
): Route {
  return { ...definition, access: 'public' } as PublicRoute<Fields>;
}
