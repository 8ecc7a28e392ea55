import dayjs from 'dayjs';
import { TIME_UNITS } from '../../server/contract/durations.ts';
import type { Language } from '../../server/contract/text.ts';

/** In the browser's time zone, and in a form that reads the same in both languages. */
export const formatTime = (iso: string) => dayjs(iso).format('YYYY-MM-DD HH:mm:ss');

/** Undefined for less than a minute. */
export function formatAge(ageMs: number, language: Language): string | undefined {
  const unit = TIME_UNITS.find(({ seconds }) => seconds >= 60 && ageMs >= seconds * 1000);
  if (!unit) return undefined;
  const count = Math.floor(ageMs / 1000 / unit.seconds);
  const age = new Intl.RelativeTimeFormat(language, { style: 'short' }).format(-count, unit.name);
  return age.replace(/^(\d+)(?=\p{Script=Han})/u, '$1 ');
}

/** Rounded down, so that 100% means all. */
export const formatShare = (share: number) => `${Math.floor(share * 1000 + 1e-6) / 10}%`;

export function formatBytes(bytes: number): string {
  if (bytes < 2 ** 20) return `${Math.ceil(bytes / 2 ** 10)} KB`;
  const [size, unit] = bytes < 2 ** 30 ? [bytes / 2 ** 20, 'MB'] : [bytes / 2 ** 30, 'GB'];
  return `${Number(size.toFixed(1))} ${unit}`;
}
