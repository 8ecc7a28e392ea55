import type { Fields, ValuesOf } from '../contract/fields.ts';
import type { Mark } from '../contract/marks.ts';
import type { Resource } from '../contract/resource.ts';
import type { Caller } from '../identity/sessions.ts';

/**
 * Who may call: anyone; any signed-in user, about their own session (even before the forced first
 * password change); or a holder of any one of these marks. There is no default.
 */
export type Access = 'public' | 'own-session' | readonly Mark[];

interface Description<Body extends Fields> {
  method: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  /** Under /api. It may contain `:id`. */
  path: string;
  summary: string;
  /** Validated before `handle` runs. With PATCH, fields that are left out stay out. */
  body?: Body;
  /** For the OpenAPI document; `handle` validates its own query. */
  query?: Fields;
  returns?: { row: Resource } | { page: Resource };
  /** The content type of a reply that is not the envelope. */
  replyType?: string;
  status?: 202;
}

interface Request<Body extends Fields> {
  id: string;
  query: Record<string, string>;
  body: ValuesOf<Body>;
  address: string;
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
