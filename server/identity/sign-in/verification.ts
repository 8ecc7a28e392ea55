import { randomInt } from 'node:crypto';
import type { VerificationCode } from '../../contract/session.ts';
import { text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import { ApiError } from '../../http/api-error.ts';
import { SharedTally } from '../../system/shared-tally.ts';
import { senderOf } from '../../system/tally.ts';
import { Tickets } from '../../system/tickets.ts';
import { newToken } from '../sessions.ts';

const LIFE_MS = 5 * 60_000;
const MAX_PER_MINUTE = 60;
/** None that the picture's font lets be taken for another. */
const LEGIBLE = 'ABCEFHKMNPRTWXY3468';

const randomText = () =>
  Array.from({ length: 4 }, () => LEGIBLE[randomInt(LEGIBLE.length)]).join('');

export interface Answer {
  verifyId: string | null;
  verifyCode: string | null;
}

/** Verification codes. They only slow scripts down; the throttle is what stops guessing. */
export class Verification {
  private readonly codes: Tickets<string>;
  private readonly asked: SharedTally;

  constructor(
    core: Core,
    private readonly newText = randomText,
  ) {
    this.codes = new Tickets(core, 'verification-codes', LIFE_MS);
    this.asked = new SharedTally(core, 'codes-asked', 60_000);
  }

  async issue(address: string): Promise<VerificationCode> {
    await this.asked.addOrRefuse(senderOf(address), MAX_PER_MINUTE);
    // Loaded here, because it parses its font on loading.
    const { default: draw } = await import('svg-captcha');
    const [verifyId, code] = [newToken(), this.newText()];
    await this.codes.set(verifyId, code);
    const svg = (draw as unknown as Draw)(code, { width: 132, height: 44, fontSize: 52, noise: 1 });
    return { verifyId, image: `data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}` };
  }

  /** A code is good for one try, right or wrong. */
  async check({ verifyId, verifyCode }: Answer) {
    const expected = await this.codes.take(verifyId ?? '');
    if (expected && verifyCode?.replace(/\s/g, '').toUpperCase() === expected) return;
    const message = verifyCode
      ? text(
          'The verification code is wrong or has expired. Try this one',
          '验证码错误或已过期，请重新输入',
        )
      : text('Please enter the verification code', '请输入验证码');
    throw new ApiError('verification-failed', {
      errors: [{ field: 'verifyCode', message }],
      data: { verificationDue: true },
    });
  }
}

/** The package's main export, which its types leave out. */
type Draw = (code: string, options: object) => string;
