import { expect, test } from 'vitest';
import { useConsole } from '../support/browser.ts';
import { buildLiteConsole, signInToDashboard, startWithConsole } from '../support/builds.ts';

const openConsole = useConsole();

/** The gzipped JavaScript that Chromium is sent, in KB of 1,000 bytes. */
async function weigh(consoleFolder) {
  const { appliance } = await startWithConsole(consoleFolder);
  const page = await openConsole(appliance.port);
  const scripts = [];
  page.on('request', (request) => request.url().endsWith('.js') && scripts.push(request));
  const sent = async () => {
    const sizes = await Promise.all(scripts.map((request) => request.sizes()));
    return Math.round(sizes.reduce((sum, size) => sum + size.responseBodySize, 0) / 1000);
  };
  await signInToDashboard(page);
  return sent();
}

test('from sign-in to the dashboard, the lite console is the lighter', async () => {
  const [usual, lite] = [await weigh('dist/web'), await weigh(await buildLiteConsole())];
  console.log(`JavaScript from sign-in to dashboard, gzipped: ${usual} KB; lite ${lite} KB`);
  expect(lite).toBeLessThan(usual);
});
