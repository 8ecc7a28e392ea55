import { fieldMessages } from '../../contract/field-messages.ts';
import { passwordProofFields } from '../../contract/session.ts';
import { text } from '../../contract/text.ts';
import { invalidField, throttled } from '../../http/api-error.ts';
import { SharedLanes } from '../../system/shared-lanes.ts';
import type { Parts } from '../parts.ts';
import type { Caller } from '../sessions.ts';
import { Backoff } from '../sign-in/throttle.ts';

/** Asks a signed-in user for their password, throttled, so that a borrowed screen cannot guess it. */
export class PasswordProof {
  private readonly lanes: SharedLanes;
  private readonly failures: Backoff;

  constructor(private readonly parts: Parts) {
    this.lanes = new SharedLanes(parts.core, 'password-proof', 4);
    this.failures = new Backoff(parts.core, 'wrong-proofs');
  }

  async matches({ accountId }: Caller, password: string): Promise<boolean> {
    const { passwordHash } = await this.parts.core.reads
      .selectFrom('accounts')
      .select('passwordHash')
      .where('id', '=', accountId)
      .executeTakeFirstOrThrow();
    return this.parts.passwords.matches(password, passwordHash ?? undefined, { urgent: true });
  }

  demand(caller: Caller, password: string | null): Promise<void> {
    const key = caller.accountId;
    return this.lanes.run(key, async () => {
      if (password === null)
        throw invalidField('pwd', fieldMessages.required(passwordProofFields.pwd));
      const waitMs = await this.failures.waitMs(key);
      if (waitMs > 0) throw throttled(waitMs);
      if (await this.matches(caller, password)) return this.failures.clear(key);
      await this.failures.add(key);
      const { writes, journal } = this.parts.core;
      const body = {
        action: 'updated',
        cause: 'wrong-password',
        resource: 'accounts',
        id: key,
      } as const;
      await writes.run((tx) =>
        journal.append(tx, [{ type: 'refused', body, actor: caller.actor }]),
      );
      throw invalidField('pwd', text('The current password is wrong', '当前密码错误'));
    });
  }
}
