// Bundling takes packages away from their licences, most of which must go with every copy.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|notice|ofl)\b|\.licen[cs]e\.txt$/i;
const README_SECTION = /^#+ *licen[cs]e[\s\S]*/im;
const RULE = '='.repeat(100);

/** @type {Set<string>} */
const folders = new Set();

/** Remembers the packages of which something is in this bundle. @param {import('esbuild').Metafile} metafile */
export function noteBundled({ outputs }) {
  for (const { inputs } of Object.values(outputs))
    for (const [path, { bytesInOutput }] of Object.entries(inputs)) {
      const [folder] = PACKAGE_FOLDER.exec(path) ?? [];
      if (folder && bytesInOutput > 0) folders.add(folder);
    }
}

/** Throws for a package that states no terms at all, which may not be passed on. @param {string} folder */
function noticeOf(folder) {
  const read = (/** @type {string} */ file) => readFileSync(join(folder, file), 'utf8').trim();
  const { name, version, license, author } = JSON.parse(read('package.json'));
  const textsLike = (/** @type {RegExp} */ pattern) =>
    readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() && pattern.test(entry.name))
      .map((entry) => read(entry.name));
  const texts = textsLike(LICENCE_FILE);
  if (texts.length === 0)
    texts.push(...textsLike(/^readme/i).flatMap((text) => README_SECTION.exec(text) ?? []));
  if (!license && texts.length === 0) throw new Error(`${name} is bundled, and has no licence.`);
  const by = author ? ` Its author is ${author.name ?? author}.` : '';
  return [
    `${RULE}\n${name} ${version}${license ? ` (${license.type ?? license})` : ''}`,
    ...(texts.length > 0 ? texts : [`The package names its licence and holds no copy of it.${by}`]),
  ].join('\n\n');
}

/** The notices of all that has been bundled so far. */
export function licencesOfBundled() {
  const notices = new Set([...folders].map(noticeOf).sort());
  return `${['Sitewarden contains these packages.', ...notices].join('\n\n')}\n`;
}
