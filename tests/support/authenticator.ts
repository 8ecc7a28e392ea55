import { createHmac } from 'node:crypto';

/** RFC 6238, written apart from the library that the appliance uses. */
export function authenticatorCode(base32, timeMs) {
  const bits = [...base32]
    .map((letter) =>
      'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'.indexOf(letter).toString(2).padStart(5, '0'),
    )
    .join('');
  const key = Buffer.from(bits.match(/.{8}/g).map((byte) => Number.parseInt(byte, 2)));
  const step = Buffer.alloc(8);
  step.writeBigUInt64BE(BigInt(Math.floor(timeMs / 30_000)));
  const mac = createHmac('sha1', key).update(step).digest();
  return String((mac.readUInt32BE(mac[19] & 15) & 0x7fffffff) % 1e6).padStart(6, '0');
}

/** Turns two-step sign-in on for a signed-in user. */
export async function enrol(user, clock, pwd) {
  const { secret } = await user.post('/login/totp/begin', { pwd });
  const { recoveryCodes } = await user.post('/login/totp/confirm', {
    otp: authenticatorCode(secret, clock.now()),
  });
  return { secret, recoveryCodes };
}
