import i18next from 'i18next';
import { initReactI18next, useTranslation } from 'react-i18next';
import type { Words } from '../../../drivers/profiles/model.ts';
import english from './locales/en-US.json';
import chinese from './locales/zh-CN.json';

type Language = keyof Words;

type PathsOf<Texts> = {
  [Name in keyof Texts & string]: Texts[Name] extends string
    ? Name extends `${infer Plural}_${string}`
      ? Plural
      : Name
    : `${Name}.${PathsOf<Texts[Name]>}`;
}[keyof Texts & string];

/** i18next's own types know only one catalogue, which is the console's. */
const t = (key: PathsOf<typeof english>, values?: Record<string, unknown>): string =>
  i18next.t(key as string, { ...values, defaultValue: key as string });

const STORAGE_KEY = 'sitewarden.language';

const languageOf = (tag: string): Language => (/^zh/i.test(tag) ? 'zh-CN' : 'en-US');

export async function setLanguage(language: Language) {
  await i18next.changeLanguage(language);
  localStorage.setItem(STORAGE_KEY, language);
  document.documentElement.lang = language;
  document.title = t('title');
}

/** The console's link names its own language. */
export async function startWords() {
  await i18next.use(initReactI18next).init({
    resources: { 'en-US': { translation: english }, 'zh-CN': { translation: chinese } },
    fallbackLng: false,
    // React escapes what it renders.
    interpolation: { escapeValue: false },
  });
  const asked = new URLSearchParams(location.search).get('language');
  if (asked) history.replaceState(null, '', location.pathname + location.hash);
  await setLanguage(languageOf(asked ?? localStorage.getItem(STORAGE_KEY) ?? navigator.language));
}

export function useWords() {
  const { i18n } = useTranslation();
  const language = languageOf(i18n.language);
  return {
    t,
    language,
    say: (words: Words) => words[language],
    /** A code of the protocol's, which may be newer than the wording. */
    term: (group: string, code: string): string =>
      i18next.t(`${group}.${code}`, { defaultValue: code }),
  };
}
