import i18next from 'i18next';
import { useCallback } from 'react';
import { initReactI18next, useTranslation } from 'react-i18next';
import { type Language, languageOf, type Text } from '../server/contract/text.ts';

const STORAGE_KEY = 'sitewarden.language';

/** The first are those of signing in, the shell and the dashboard: a tenth of all. */
const CATALOGUES = {
  first: {
    'en-US': () => import('first-words:en-US'),
    'zh-CN': () => import('first-words:zh-CN'),
  },
  all: {
    'en-US': () => import('./locales/en-US.ts'),
    'zh-CN': () => import('./locales/zh-CN.ts'),
  },
};

let needed: keyof typeof CATALOGUES = 'first';

async function addWords(language: Language) {
  const catalogue = needed;
  const { default: words } = await CATALOGUES[catalogue][language]();
  i18next.addResourceBundle(language, 'translation', words, true);
  if (needed !== catalogue) await addWords(language);
}

/** Call before showing any other part. */
export function loadAllWords() {
  needed = 'all';
  return addWords(currentLanguage());
}

export const currentLanguage = (): Language => languageOf(i18next.language);

export async function startI18n() {
  await i18next.use(initReactI18next).init({
    resources: {},
    fallbackLng: false,
    // React escapes what it renders, so escaping here too would garble users' text.
    interpolation: { escapeValue: false },
    saveMissing: true,
    missingKeyHandler: (_languages, _namespace, key) => console.error(`No text for ${key}`),
  });
  await setLanguage(languageOf(localStorage.getItem(STORAGE_KEY)));
}

export async function setLanguage(language: Language) {
  await addWords(language);
  await i18next.changeLanguage(language);
  localStorage.setItem(STORAGE_KEY, language);
  document.documentElement.lang = language;
}

/** `t` is for the console's own wording, and `say` for the labels that declarations carry. */
export function useWords() {
  const { t, i18n } = useTranslation();
  const language = languageOf(i18n.language);
  const say = useCallback((text: Text) => text[language], [language]);
  return { t, say, language };
}
