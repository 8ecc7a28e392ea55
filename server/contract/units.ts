import type { Language } from './text.ts';

/** Other units keep their symbols in Chinese. */
const IN_CHINESE: Partial<Record<string, string>> = {
  ms: '毫秒',
  s: '秒',
  min: '分钟',
  m: '米',
};

export function withUnit(value: number | string, unit: string | undefined, language: Language) {
  if (!unit) return String(value);
  if (unit === '%') return `${value}%`;
  return `${value} ${(language === 'zh-CN' && IN_CHINESE[unit]) || unit}`;
}
