import { setTimeout as pause } from 'node:timers/promises';
import type { Core } from '../core.ts';
import { ApiError } from '../http/api-error.ts';
import { Lanes } from './lanes.ts';
import { hashSecret } from './secrets.ts';

const RETRY_MS = 25;
const MAX_TRIES = 800;

/** `Lanes` in which a key's jobs also wait for those of other processes. */
export class SharedLanes extends Lanes {
  constructor(
    private readonly core: Pick<Core, 'peers'>,
    private readonly kind: string,
    maxWaiting: number,
  ) {
    super(maxWaiting);
  }

  override run<Result>(key: string, job: () => Promise<Result>): Promise<Result> {
    const { peers } = this.core;
    if (!peers) return super.run(key, job);
    return super.run(key, async () => {
      // Tried rather than waited for, which would take a connection for each key.
      for (let tries = 0; tries < MAX_TRIES; tries++) {
        const release = await peers.tryLock(hashSecret(`${this.kind} ${key}`));
        if (release) return job().finally(release);
        await pause(RETRY_MS);
      }
      throw new ApiError('busy');
    });
  }
}
