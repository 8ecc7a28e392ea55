import type * as z from 'zod';
import type { Core } from '../../core.ts';
import type { Vault } from '../../system/vault.ts';
import type { CentreClient } from './client.ts';
import type { Requests } from './requests.ts';
import type { Share } from './share.ts';

/** From a hello to the first call that fails. */
export interface Session {
  core: Core;
  vault: Vault;
  client: CentreClient;
  share: Share;
  requests: Requests;
  run: string;
  signal: AbortSignal;
  post<Reply>(
    path: string,
    message: object,
    reply: z.ZodType<Reply>,
    holdMs?: number,
  ): Promise<Reply>;
}
