import type { InstructionOf } from '../drivers/lock/instructions.ts';
import { type TrustedKey, type Unsealed, unseal } from '../drivers/lock/signing.ts';

const FORMER_KEYS = 4;

/** The appliance's key, as kept in flash. Only the present one can name the next. */
export class Keyring {
  /** Each is good only for the passes that it signed before it was replaced. */
  private former: (TrustedKey & { passesUntil: number })[] = [];
  private present: TrustedKey;

  constructor({ kid, publicKey }: TrustedKey) {
    this.present = { kid, publicKey };
  }

  get kid(): string {
    return this.present.kid;
  }

  open(text: string): Unsealed | undefined {
    const opened = unseal(text, this.present);
    if (!opened || opened.trusted || opened.claimed.type !== 'pass') return opened;
    const { notAfter } = opened.claimed;
    const byFormer = this.former.filter(({ passesUntil }) => notAfter <= passesUntil);
    return byFormer.map((key) => unseal(text, key)).find((one) => one?.trusted) ?? opened;
  }

  follow({ key, passesUntil }: InstructionOf<'key'>) {
    this.former = [...this.former, { ...this.present, passesUntil }]
      .slice(-FORMER_KEYS)
      .map((one) => ({ ...one, passesUntil: Math.min(one.passesUntil, passesUntil) }));
    this.present = key;
  }
}
