import { chromium } from 'playwright-core';
import { findChromium } from '../programs.js';
import { PASSWORD } from './api-client.ts';
import type { ApplianceProcess } from './appliance-process.ts';

/** Signs in as the administrator, in Chromium with no graphics card, and goes on to `path`. */
export async function openConsole({ port }: ApplianceProcess, path: string) {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('Chromium was not found; `npm test` installs it');
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu'] });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(`http://127.0.0.1:${port}/login?redirect=${path}`);
  await page.locator('[autocomplete=username]').fill('admin');
  await page.locator('[autocomplete=current-password]').fill(PASSWORD);
  await page.keyboard.press('Enter');
  return { browser, page };
}
