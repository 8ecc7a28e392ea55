import { setTimeout as pause } from 'node:timers/promises';
import { type Cancel, every } from '../../drivers/clock.ts';
import { type Change, KEEP_ALIVE_MS } from '../contract/live.ts';
import { holdsAny } from '../contract/marks.ts';
import type { Core } from '../core.ts';
import type { Caller, Sessions } from '../identity/sessions.ts';
import { idsInScope } from '../resources/scoped-rows.ts';
import type { ResourceStore } from '../resources/store.ts';
import { ApiError } from './api-error.ts';
import { type ChangeSet, EVERYTHING, RIGHTS } from './change-feed.ts';
import { type Route, route } from './route.ts';

const MAX_STREAMS = 500;
/** So that no one account can use them all up. */
const MAX_STREAMS_EACH = 25;
/** A client that falls this many events behind is cut off; it reconnects and reads afresh. */
const MAX_UNSENT = 256;
/** The first change goes out at once; those that follow within this time go out together. */
const SPACING_MS = 50;

interface Subscriber {
  caller: Caller;
  controller: ReadableStreamDefaultController<Uint8Array>;
}

/**
 * Server-sent events that name changed rows and carry none of their data. Rights and scope are
 * checked again for every event, so a revoked session hears nothing more.
 */
export class LiveStream {
  private readonly subscribers = new Set<Subscriber>();
  private readonly stopKeepAlive: Cancel;
  private due = false;
  private sending: Promise<void> | undefined;

  constructor(
    private readonly core: Core,
    private readonly sessions: Sessions,
    private readonly stores: readonly ResourceStore[],
  ) {
    this.stopKeepAlive = every(core.clock, KEEP_ALIVE_MS, () => {
      for (const subscriber of this.subscribers) this.write(subscriber, ': alive\n\n');
      this.wake();
    });
  }

  route(): Route {
    return route({
      method: 'GET',
      path: '/live',
      summary:
        'Server-sent events: `ready`, then a `change` of {resource, ids} whenever rows in scope change, and `session` when /login/userinfo may have',
      access: 'signed-in',
      replyType: 'text/event-stream',
      handle: ({ caller }) => this.open(caller),
    });
  }

  async close() {
    this.stopKeepAlive();
    for (const subscriber of this.subscribers) this.end(subscriber);
    await this.sending;
  }

  private open(caller: Caller): Response {
    const theirs = [...this.subscribers].filter(
      (open) => open.caller.accountId === caller.accountId,
    );
    if (this.subscribers.size >= MAX_STREAMS || theirs.length >= MAX_STREAMS_EACH)
      throw new ApiError('busy');
    let subscriber: Subscriber;
    const body = new ReadableStream<Uint8Array>(
      {
        start: (controller) => {
          subscriber = { caller, controller };
          this.subscribers.add(subscriber);
          this.core.changes.listen(() => this.wake());
          this.write(subscriber, 'event: ready\ndata: {}\n\n');
        },
        cancel: () => this.forget(subscriber),
      },
      { highWaterMark: MAX_UNSENT },
    );
    const headers = {
      'Content-Type': 'text/event-stream',
      'Cache-Control': 'no-store',
      'Transfer-Encoding': 'chunked',
      // Tells a reverse proxy not to hold events back.
      'X-Accel-Buffering': 'no',
    };
    return new Response(body, { headers });
  }

  private wake() {
    if (this.subscribers.size === 0) return;
    this.due = true;
    this.sending ??= this.sendWhileDue();
  }

  private async sendWhileDue() {
    // Waits for the rest of the same commit's changes.
    await new Promise(setImmediate);
    while (this.due) {
      this.due = false;
      const changes = this.core.changes.take();
      for (const subscriber of [...this.subscribers]) {
        await this.send(subscriber, changes).catch((err) => {
          this.core.log.error({ err }, 'live stream failed');
          this.end(subscriber);
        });
      }
      await pause(SPACING_MS);
    }
    this.sending = undefined;
  }

  private async send(subscriber: Subscriber, changes: ChangeSet) {
    const caller = await this.sessions.refresh(subscriber.caller);
    if (!caller || caller.owes) return this.end(subscriber);
    const changesOf = (name: string) => (changes.has(EVERYTHING) ? null : changes.get(name));
    const affected = changesOf(RIGHTS);
    if (affected === null || affected?.has(caller.accountId))
      this.write(subscriber, 'event: session\ndata: {}\n\n');
    for (const store of this.stores) {
      const changed = changesOf(store.resource.name);
      if (changed === undefined || !holdsAny(caller.marks, store.resource.marks.view)) continue;
      const ids = changed && (await idsInScope(this.core.reads, store, caller.scope, [...changed]));
      if (ids?.length === 0) continue;
      const change: Change = { resource: store.resource.name, ids };
      this.write(subscriber, `event: change\ndata: ${JSON.stringify(change)}\n\n`);
    }
  }

  private write(subscriber: Subscriber, text: string) {
    if (!this.subscribers.has(subscriber)) return;
    if ((subscriber.controller.desiredSize ?? 0) <= 0) this.end(subscriber);
    else subscriber.controller.enqueue(Buffer.from(text));
  }

  private end(subscriber: Subscriber) {
    if (this.subscribers.has(subscriber)) subscriber.controller.close();
    this.forget(subscriber);
  }

  private forget(subscriber: Subscriber) {
    this.subscribers.delete(subscriber);
    if (this.subscribers.size === 0) this.core.changes.listen(undefined);
  }
}
