import { readFileSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { findChromium } from '../../scripts/programs.js';
import { ADMIN_PASSWORD } from './api.ts';

const PATIENCE_MS = 20_000;

/** Starts Chromium for this file's tests. Returns a way to open the console of an appliance. */
export function useConsole() {
  let browser = { close: async () => {} };
  beforeAll(async () => {
    const executablePath = findChromium();
    if (!executablePath) throw new Error('Chromium was not found; `npm test` installs it');
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  });
  afterAll(() => browser.close());

  return async (port, { language, ...options } = {}) => {
    const origin = `http://127.0.0.1:${port}`;
    const context = await browser.newContext({
      baseURL: origin,
      viewport: { width: 1280, height: 800 },
      reducedMotion: 'reduce',
      timezoneId: 'UTC',
      ...options,
    });
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    if (language)
      await page.addInitScript(
        (chosen) => localStorage.setItem('sitewarden.language', chosen),
        language,
      );

    // Every test also holds the console to these: no script error, policy violation or outside request.
    const faults = [];
    const expected = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => {
      if (message.type() === 'error' && !message.text().startsWith('Failed to load resource'))
        faults.push(message.text());
    });
    page.on('request', (request) => request.url().startsWith(origin) || faults.push(request.url()));
    onTestFinished(async () => {
      await context.close();
      expect(faults.filter((fault) => !expected.some((pattern) => pattern.test(fault)))).toEqual(
        [],
      );
    });
    return Object.assign(page, helpers(page), {
      expectErrors: (pattern) => expected.push(pattern),
    });
  };
}

function helpers(page) {
  const button = (name, within = page) => within.getByRole('button', { name, exact: true });
  const dialog = () => page.getByRole('dialog').last();
  const submitSignIn = async (username = 'admin', password = ADMIN_PASSWORD) => {
    await page.locator('[autocomplete=username]').fill(username);
    await page.locator('[autocomplete=current-password]').fill(password);
    await page.keyboard.press('Enter');
  };
  return {
    button,
    dialog,
    submitSignIn,
    path: () => new URL(page.url()).pathname,
    see: (text, within = page) =>
      within
        .getByText(text, { exact: typeof text === 'string' })
        .first()
        .waitFor(),
    input: (label) =>
      dialog()
        .locator('input, textarea')
        .and(page.getByLabel(new RegExp(`^${label}\\s*\\*?$`))),
    async choose(field, option) {
      await field.click();
      await page.getByRole('option', { name: option }).click();
    },
    /** Signs in and lands on `path`. */
    async enter(path, ...credentials) {
      await page.goto(`/login?${new URLSearchParams({ redirect: path })}`);
      await submitSignIn(...credentials);
      await page.waitForURL((url) => url.pathname !== '/login');
    },
    /** The text of one column of the table. */
    column: (place) => page.locator(`tbody td:nth-child(${place})`).allInnerTexts(),
    async seriousAccessibilityFindings() {
      await page.evaluate(readFileSync('node_modules/axe-core/axe.min.js', 'utf8'));
      const { violations } = await page.evaluate('axe.run({ preload: false })');
      return violations
        .filter(({ impact }) => impact === 'serious' || impact === 'critical')
        .flatMap(({ id, nodes }) =>
          nodes.map(({ html, any }) => `${id}: ${html.slice(0, 160)} ${any[0]?.message ?? ''}`),
        );
    },
  };
}
