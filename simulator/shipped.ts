import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = dirname(fileURLToPath(import.meta.url));

/** Holds the panel's page and the scenarios. This code is bundled both into it and into the folder above. */
export const SHIPPED_FOLDER = basename(here) === 'simulator' ? here : join(here, 'simulator');
