import { readdirSync, readFileSync } from 'node:fs';

/** @typedef {{ [key: string]: string | Catalogue }} Catalogue */

/** @param {Catalogue} catalogue @returns {[key: string, text: string][]} */
function flatten(catalogue, prefix = '') {
  return Object.entries(catalogue).flatMap(([key, value]) =>
    typeof value === 'string' ? [[prefix + key, value]] : flatten(value, `${prefix}${key}.`),
  );
}

/** @param {string} text */
const placeholders = (text) => [...new Set(text.match(/{{\w+/g))].sort().join();

/**
 * What keeps two languages from being equal: a missing or empty text, or differing placeholders.
 * @param {Record<string, Catalogue>} catalogues by language
 */
export function localeFaults(catalogues) {
  const languages = Object.entries(catalogues).map(([language, catalogue]) => ({
    language,
    // Chinese has no singular, so only the `_other` form of a plural must be everywhere.
    texts: new Map(flatten(catalogue).filter(([key]) => !key.endsWith('_one'))),
  }));
  const keys = new Set(languages.flatMap(({ texts }) => [...texts.keys()]));
  return [...keys].flatMap((key) => {
    const lacking = languages.filter(({ texts }) => !texts.get(key));
    if (lacking.length > 0) return lacking.map(({ language }) => `${language} lacks ${key}`);
    const forms = new Set(languages.map(({ texts }) => placeholders(texts.get(key) ?? '')));
    return forms.size > 1 ? [`${key} has different placeholders in each language`] : [];
  });
}

/** By file. @param {string} language @returns {Record<string, Catalogue>} */
export const catalogueOf = (language) =>
  Object.fromEntries(
    readdirSync(`web/locales/${language}`).map((file) => [
      file,
      JSON.parse(readFileSync(`web/locales/${language}/${file}`, 'utf8')),
    ]),
  );
