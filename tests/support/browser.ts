import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import jsQR from 'jsqr';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { findChromium } from '../../scripts/programs.js';
import { ADMIN_PASSWORD, apiAt, VERIFY_CODE } from './api.ts';

const PATIENCE_MS = 30_000;
const CLOSING_MS = 3000;
const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  // A page lives for seconds here, too short to repay optimising any but its hottest code.
  '--js-flags=--no-opt --invocation-count-for-maglev=5000 --min-semi-space-size=32',
];
const RETRY_PAUSES_MS = [20, 30, 50, 50, 50, 50, 100];

/**
 * After a quarter of a second Playwright looks for an element only twice a second, and it has no
 * setting for that. This reaches inside it, so it fails plainly if an upgrade moves the method.
 */
function retrySooner(page) {
  const frames = Object.getPrototypeOf(page._connection.toImpl(page.mainFrame()));
  if (!frames.retryWithProgressAndBackoff) throw new Error('Playwright retries in another way now');
  frames.retryWithProgressAndBackoff = function (progress, action) {
    return this.retryWithProgressAndTimeouts(progress, RETRY_PAUSES_MS, action);
  };
}

/** Starts Chromium for this file's tests. Returns a way to open the console of an appliance. */
export function useConsole() {
  let browser = { close: async () => {} };
  beforeAll(async () => {
    const executablePath = findChromium();
    if (!executablePath) throw new Error('Chromium was not found; `npm test` installs it');
    browser = await chromium.launch({ executablePath, args: FLAGS });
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
    retrySooner(page);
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
    page.on(
      'request',
      (request) =>
        request
          .url()
          .replace(/^blob:/, '')
          .startsWith(origin) ||
        request.url().startsWith('data:') ||
        faults.push(request.url()),
    );
    onTestFinished(async () => {
      // Closing never returns if it meets a navigation half way. The browser's own end clears that up.
      await Promise.race([context.close(), setTimeout(CLOSING_MS)]);
      expect(faults.filter((fault) => !expected.some((pattern) => pattern.test(fault)))).toEqual(
        [],
      );
    });
    return Object.assign(page, helpers(page, port), {
      expectErrors: (pattern) => expected.push(pattern),
    });
  };
}

function helpers(page, port) {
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
    /** Waits for the picture, since a code is answered together with its id. */
    async answerVerification() {
      await page.locator('.verification img').waitFor();
      await page.getByLabel('Verification code', { exact: true }).fill(VERIFY_CODE);
    },
    /** A link of the navigation, as opposed to a tab of the same name. */
    menuLink: (name) => page.getByRole('navigation').getByRole('link', { name, exact: true }),
    row: (text) => page.locator('tbody tr', { hasText: text }),
    path: () => new URL(page.url()).pathname,
    see: (text, within = page) =>
      within
        .getByText(text, { exact: typeof text === 'string' })
        .first()
        .waitFor(),
    input: (label, within = dialog()) =>
      within.locator('input, textarea').and(page.getByLabel(new RegExp(`^${label}\\s*\\*?$`))),
    async choose(field, option) {
      await field.click();
      await page.getByRole('option', { name: option }).click();
    },
    /** Opens `path` signed in. It goes round the sign-in page, which has tests of its own. */
    async enter(path, username = 'admin', password = ADMIN_PASSWORD) {
      const { token, ...info } = await apiAt(() => port).post('/login', { username, password });
      const items = {
        'sitewarden.token': token,
        'sitewarden.user': JSON.stringify(info),
        'sitewarden.remember': 'yes',
      };
      // Once only, even if the console signs out and reloads before the script is taken away.
      const script = await page.addInitScript((given) => {
        if (window.name !== given['sitewarden.token']) Object.assign(localStorage, given);
        window.name = given['sitewarden.token'];
      }, items);
      await page.goto(path);
      await script.dispose();
    },
    /** What a phone would read from this picture. */
    async readQrCode(image) {
      const side = 300;
      const pixels = await image.evaluate(async (element, size) => {
        await element.decode();
        const context = new OffscreenCanvas(size, size).getContext('2d');
        context.drawImage(element, 0, 0, size, size);
        return [...context.getImageData(0, 0, size, size).data];
      }, side);
      return jsQR(Uint8ClampedArray.from(pixels), side, side).data;
    },
    chooseFile: (buffer, input = dialog().locator('input[type=file]')) =>
      input.setInputFiles({ name: 'upload', mimeType: 'application/octet-stream', buffer }),
    /** Presses a button of the dialog, and returns the path of the file that it gives. */
    async downloadBy(name, timeout = PATIENCE_MS) {
      const [file] = await Promise.all([
        page.waitForEvent('download', { timeout }),
        button(name, dialog()).click(),
      ]);
      return file.path();
    },
    /** The text of one column of the table. */
    column: (place) => page.locator(`tbody td:nth-child(${place})`).allInnerTexts(),
    /** The menu and the header are the same on every screen, and half of the work. */
    async seriousAccessibilityFindings({ withFrame = false } = {}) {
      const exclude = withFrame ? [] : ['.mantine-AppShell-navbar', '.mantine-AppShell-header'];
      if (!(await page.evaluate('Boolean(window.axe)')))
        await page.evaluate(readFileSync('node_modules/axe-core/axe.min.js', 'utf8'));
      // Only the rules that can give such a finding, which takes half the time.
      const { violations } =
        await page.evaluate(`axe.run({ include: ['html'], exclude: ${JSON.stringify(exclude)} }, {
        preload: false,
        resultTypes: ['violations'],
        runOnly: axe._audit.rules
          .filter(({ enabled, tags }) => enabled && !tags.some((tag) => axe._audit.tagExclude.includes(tag)))
          .filter(({ impact }) => impact !== 'minor' && impact !== 'moderate')
          .map(({ id }) => id),
      }).then(({ violations }) => ({ violations }))`);
      return violations
        .filter(({ impact }) => impact === 'serious' || impact === 'critical')
        .flatMap(({ id, nodes }) =>
          nodes.map(({ html, any }) => `${id}: ${html.slice(0, 160)} ${any[0]?.message ?? ''}`),
        );
    },
  };
}
