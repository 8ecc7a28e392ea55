import type { Language } from './text.ts';

export const TIME_UNITS = [
  { name: 'day', seconds: 86_400, 'en-US': 'd', 'zh-CN': '天' },
  { name: 'hour', seconds: 3600, 'en-US': 'h', 'zh-CN': '小时' },
  { name: 'minute', seconds: 60, 'en-US': 'min', 'zh-CN': '分' },
  { name: 'second', seconds: 1, 'en-US': 's', 'zh-CN': '秒' },
] as const;

/** The largest unit and the one after it, such as "2 h 5 min". */
export function formatDuration(seconds: number, language: Language): string {
  const size = Math.round(Math.abs(seconds));
  const largest = TIME_UNITS.findIndex((unit) => size >= unit.seconds);
  const parts = TIME_UNITS.slice(largest)
    .slice(0, 2)
    .map((unit, place, [first]) => ({
      count: Math.floor((place === 0 || !first ? size : size % first.seconds) / unit.seconds),
      label: unit[language],
    }))
    .filter(({ count }, place) => place === 0 || count > 0);
  return (seconds < 0 ? '−' : '') + parts.map(({ count, label }) => `${count} ${label}`).join(' ');
}
