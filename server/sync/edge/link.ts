import * as z from 'zod';
import type { LinkStatus } from '../../contract/sync.ts';
import type { Core } from '../../core.ts';
import { newId } from '../../db/ids.ts';
import { MIGRATIONS } from '../../db/migrations/index.ts';
import { errorMessage } from '../../system/fatal.ts';
import { isoTime } from '../../system/iso-time.ts';
import type { Vault } from '../../system/vault.ts';
import { VERSION } from '../../system/version.ts';
import type { MediaFiles } from '../../video/media/files.ts';
import { Bell } from '../bell.ts';
import { PROTOCOL } from '../protocol.ts';
import { type Centre, CentreClient, LinkError } from './client.ts';
import { readCursor } from './cursor.ts';
import { carryFiles } from './files.ts';
import { pollCentre } from './poller.ts';
import type { Requests } from './requests.ts';
import { Sender } from './sender.ts';
import type { Session } from './session.ts';
import type { Share } from './share.ts';

/** It never gives up. What only a person can put right is tried at the longest. */
const RETRY_MS = { first: 250, longest: 30_000 };
const PASSING = ['unreachable', 'timeout', 'failed'];

const helloReply = z.union([
  z.object({ state: z.literal('wait'), claim: z.string(), waitMs: z.number().max(60_000) }),
  z.object({ state: z.literal('joined'), name: z.string() }),
]);

export interface Parts {
  core: Core;
  vault: Vault;
  media: MediaFiles;
  share: Share;
  requests: Requests;
}

/** An edge's connection to its centre. */
export class Link {
  status: Pick<LinkStatus, 'state' | 'name' | 'contactAt' | 'lastError'> = {
    state: 'alone',
    name: null,
    contactAt: null,
    lastError: null,
  };
  readonly pleaBell: Bell;
  private readonly run = newId();
  private readonly sender: Sender;
  private readonly retryBell: Bell;
  private readonly fileBell: Bell;
  private failures = 0;
  private stopping = new AbortController();
  private running: Promise<void> | undefined;

  constructor(private readonly parts: Parts) {
    const { clock, writes } = parts.core;
    this.sender = new Sender(clock);
    this.retryBell = new Bell(clock);
    this.pleaBell = new Bell(clock);
    this.fileBell = new Bell(clock);
    writes.onCommit(this.sender.bell.ring);
  }

  async connect(centre: Centre | undefined) {
    await this.stop();
    this.stopping = new AbortController();
    this.status = {
      state: centre ? 'connecting' : 'alone',
      name: null,
      contactAt: null,
      lastError: null,
    };
    this.failures = 0;
    if (centre) this.running = this.keepUp(centre, this.stopping.signal);
  }

  /** Tries at once, and sends what would have waited. */
  hurry() {
    if (this.status.state === 'failing') this.retryBell.ring();
    this.sender.hurry();
  }

  async stop() {
    this.stopping.abort();
    await this.running;
  }

  private async keepUp(centre: Centre, stopped: AbortSignal) {
    const { clock, log } = this.parts.core;
    while (!stopped.aborted) {
      const client = new CentreClient(centre, this.parts.core);
      const err = await this.converse(client, stopped).catch((error: unknown) => error);
      client.close();
      if (stopped.aborted) return;
      const { fault, detail } =
        err instanceof LinkError ? err : new LinkError('failed', errorMessage(err));
      if (this.status.state !== 'failing' || this.status.lastError?.fault !== fault)
        log.warn(
          err instanceof LinkError ? { fault, detail } : { err },
          'the link to the centre is down',
        );
      this.status.state = 'failing';
      this.status.lastError = { at: isoTime(clock.now()), fault, detail };
      const waitMs = PASSING.includes(fault) ? RETRY_MS.first * 2 ** this.failures++ : Infinity;
      // Spread out, so that a centre which comes back is not met by all its edges at once.
      await this.retryBell.wait(
        Math.min(waitMs, RETRY_MS.longest) * (0.5 + Math.random() / 2),
        stopped,
      );
    }
  }

  /** Ends with the first failure of any of its loops, once the others have ended too. */
  private async converse(client: CentreClient, stopped: AbortSignal) {
    const { core, media } = this.parts;
    const ending = new AbortController();
    const end = () => ending.abort();
    stopped.addEventListener('abort', end);
    const { signal } = ending;
    const session: Session = {
      ...this.parts,
      ...{ client, signal, run: this.run },
      post: async (path, message, shape, holdMs) => {
        const reply = shape.safeParse(await client.post(path, message, { signal, holdMs }));
        if (!reply.success)
          throw new LinkError('not-a-centre', `the reply to ${path} is not well formed`);
        this.status.contactAt = isoTime(core.clock.now());
        // A hello or a poll that works says little while every push fails.
        if (path === '/push') this.failures = 0;
        return reply.data;
      },
    };
    let loops: Promise<void>[] = [];
    try {
      await this.greet(session);
      const { sender, fileBell: bell } = this;
      sender.isIdle = false;
      const onIdle = () => {
        this.failures = Math.min(this.failures, 2);
        bell.ring();
      };
      const onAnswer = () => {
        if (this.status.state !== 'connected') core.log.info('the link to the centre is up');
        this.status.state = 'connected';
        bell.ring();
      };
      loops = [
        pollCentre(session, onAnswer),
        sender.run(session, {
          onIdle,
          onStep: () => session.share.awaitsPush && this.pleaBell.ring(),
        }),
        session.share.plead(session, this.pleaBell),
        carryFiles(session, { media, bell, isTheirTurn: () => sender.isIdle && !signal.aborted }),
      ];
      await Promise.all(loops);
    } finally {
      end();
      stopped.removeEventListener('abort', end);
      await Promise.allSettled(loops);
    }
  }

  private async greet({ core, post, signal, run }: Session) {
    const { confirmed } = await readCursor(core.reads);
    const format = Object.keys(MIGRATIONS).length;
    const hello = {
      protocol: PROTOCOL,
      format,
      version: VERSION,
      node: core.nodeId,
      run,
      confirmed,
    };
    let reply = await post('/hello', hello, helloReply);
    while (reply.state === 'wait') {
      await new Bell(core.clock).wait(reply.waitMs, signal);
      reply = await post('/hello', { ...hello, claim: reply.claim }, helloReply);
    }
    this.status.name = reply.name;
  }
}
