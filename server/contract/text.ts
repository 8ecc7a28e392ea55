export const LANGUAGES = ['en-US', 'zh-CN'] as const;
export type Language = (typeof LANGUAGES)[number];

/** Wording in both languages. The type makes it impossible to leave one out. */
export type Text = Record<Language, string>;

export const text = (english: string, chinese: string): Text => ({
  'en-US': english,
  'zh-CN': chinese,
});

/** Takes `zh`, `zh_CN`, `zh-Hans` and the like for Chinese, and anything else for English. */
export function languageOf(tag: string | null | undefined): Language {
  return tag?.trim().toLowerCase().startsWith('zh') ? 'zh-CN' : 'en-US';
}
