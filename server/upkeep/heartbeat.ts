import { SendFault } from '../../drivers/notify/fault.ts';
import { call, isSuccess } from '../../drivers/notify/http.ts';
import { errorMessage } from '../system/fatal.ts';
import type { Needs } from './parts.ts';
import { readUpkeep } from './settings.ts';

/** Calls an address of the operator's at intervals, so that its silence tells them of a dead box. */
export class Heartbeat {
  /** Of the latest call. `failure` is null if it was answered. */
  last: { at: number; failure: string | null } | undefined;
  private sentAt = -Infinity;
  private sending: Promise<void> | undefined;
  private readonly stopping = new AbortController();

  constructor(private readonly needs: Pick<Needs, 'core' | 'vault'>) {}

  /** Call it only after a write has succeeded: a box that cannot store records is as good as dead. */
  async sendIfDue(leewayMs: number) {
    const { clock, reads } = this.needs.core;
    const { heartbeatMin } = await readUpkeep(reads);
    if (clock.elapsed() - this.sentAt + leewayMs >= heartbeatMin * 60_000) void this.send();
  }

  send(): Promise<void> {
    this.sending ??= this.beat()
      .catch((err) => this.needs.core.log.error({ err }, 'could not send the heartbeat'))
      .finally(() => {
        this.sending = undefined;
      });
    return this.sending;
  }

  async stop() {
    this.stopping.abort();
    await this.sending;
  }

  private async beat() {
    const { clock, reads, destinations } = this.needs.core;
    const { sealedHeartbeat } = await readUpkeep(reads);
    if (sealedHeartbeat === null) return;
    this.sentAt = clock.elapsed();
    const url = this.needs.vault.open(sealedHeartbeat);
    // Not the other side's words, which may repeat the address.
    const failure = url
      ? await call(
          { clock, destinations, signal: this.stopping.signal },
          { method: 'GET', url },
        ).then(
          (reply) => (isSuccess(reply) ? null : `HTTP ${reply.status}`),
          (error) => (error instanceof SendFault ? error.why : errorMessage(error)),
        )
      : 'secret-unreadable';
    this.last = { at: clock.now(), failure };
  }
}
