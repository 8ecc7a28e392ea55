import type { Core } from '../core.ts';
import { newSecret } from '../system/secrets.ts';
import { Tickets } from '../system/tickets.ts';
import type { Caller, Presented, Sessions } from './sessions.ts';

/** Secrets that stand for one session's wish to read one file, since a player or a download can send no token. */
export class FileLinks {
  private readonly links: Tickets<Presented & { id: string }>;

  constructor(
    core: Core,
    private readonly sessions: Sessions,
    kind: string,
    lifeMs: number,
  ) {
    this.links = new Tickets(core, kind, lifeMs);
  }

  async issue({ tokenHash, actor, language }: Caller, id: string): Promise<string> {
    const secret = newSecret();
    await this.links.set(secret, { tokenHash, address: actor.address, language, id });
    return secret;
  }

  /** `caller` has the rights of now, and is undefined once the session has ended. */
  async follow(secret: string) {
    const link = await this.links.get(secret);
    return link && { id: link.id, caller: await this.sessions.authenticate(link) };
  }
}
