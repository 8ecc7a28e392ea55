import { IncomingMessage } from 'node:http';
import { Socket } from 'node:net';
import type { Line } from '../../simulator/appliance/line.ts';
import type { Appliance } from '../appliance.ts';
import { type Values, validate } from '../http/validate.ts';
import type { Caller } from '../identity/sessions.ts';
import { hashSecret } from '../system/secrets.ts';

const NO_REQUEST = new IncomingMessage(new Socket());

interface Session {
  token: string;
  caller: Caller;
}

/** One of the demo's people, who uses the API as anyone would. */
export class Acting implements Line {
  readonly origin: string;

  constructor(
    private readonly appliance: Appliance,
    private session: Session,
  ) {
    this.origin = `http://${session.caller.actor.address}:${appliance.port}`;
  }

  get token(): string {
    return this.session.token;
  }

  get caller(): Caller {
    return this.session.caller;
  }

  get accountId(): string {
    return this.caller.accountId;
  }

  /** A session lasts a month, and the demo's past three. */
  async signInAgain() {
    this.session = (await openSession(this.appliance, this.caller.actor)) ?? this.session;
  }

  async call<Data = { id: string }>(method: string, path: string, body?: object): Promise<Data> {
    const response = await fetch(`${this.origin}/api${path}`, {
      method,
      headers: { 'X-token': this.token },
      body: body instanceof FormData ? body : JSON.stringify(body),
    });
    const reply = (await response.json()) as { data: Data };
    if (!response.ok) throw new Error(`${method} ${path}: ${JSON.stringify(reply)}`);
    return reply.data;
  }

  /** A POST that goes straight to its route, since HTTP would take most of the time of making a past. */
  async perform<Data = { id: string }>(path: string, given: Values = {}, id = ''): Promise<Data> {
    const { caller, origin } = this;
    const route = this.appliance.routes.find((one) => one.method === 'POST' && one.path === path);
    if (!route) throw new Error(`there is no route POST ${path}`);
    const body = validate(route.body ?? {}, given) as Record<string, never>;
    const from = { address: caller.actor.address, language: caller.language, origin };
    const request = { ...from, caller, id, body, query: {}, incoming: NO_REQUEST };
    return (await route.handle(request)) as Data;
  }
}

async function openSession({ core, identity }: Appliance, actor: Caller['actor']) {
  const token = await core.writes.run((tx) => identity.sessions.open(tx, actor, true));
  const shown = { tokenHash: hashSecret(token), address: actor.address };
  const caller = await identity.sessions.authenticate({ ...shown, language: 'en-US' });
  return caller && { token, caller };
}

/** Undefined if the account has been deleted or disabled in a demo that is kept. */
export async function actAs(appliance: Appliance, host: string, username: string) {
  const account = await appliance.core.reads
    .selectFrom('accounts')
    .select('id')
    .where('username', '=', username)
    .where('status', '=', 'normal')
    .where('deletedAt', 'is', null)
    .executeTakeFirst();
  const session =
    account && (await openSession(appliance, { accountId: account.id, address: host }));
  return session && new Acting(appliance, session);
}
