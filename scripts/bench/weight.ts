import { execFileSync } from 'node:child_process';
import { ApplianceProcess } from './appliance-process.ts';
import { openConsole } from './console.ts';
import { LoadLock } from './load-lock.ts';
import { report } from './report.ts';

async function weigh(appliance: ApplianceProcess, build: string, under: number) {
  const { browser, page } = await openConsole(appliance, '/dashboard');
  await page.locator('.uplot canvas').first().waitFor();
  await page.waitForTimeout(1000);
  const bytes = await page.evaluate(() =>
    (performance.getEntriesByType('resource') as PerformanceResourceTiming[])
      .filter(({ name }) => name.endsWith('.js'))
      .reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0),
  );
  await browser.close();
  const name = `JavaScript from sign-in to dashboard, ${build}`;
  report({ name, value: bytes / 1000, unit: 'KB', target: { under } });
}

const buildConsole = (...flags: string[]) =>
  execFileSync(process.execPath, ['scripts/build.js', '--console-to', 'dist/web', ...flags], {
    stdio: 'ignore',
  });

/** What Chromium is sent, gzipped. It leaves the usual console in dist/. */
export async function benchWeight(data: string) {
  const first = await ApplianceProcess.start(data);
  await first.signIn();
  // The dashboard has charts only once something has happened.
  const [lock] = await LoadLock.register(first, 1);
  await lock?.run(4, () => false, []);
  lock?.close();
  await first.stop();
  for (const [build, under, flags] of [
    ['lite', 220, ['--lite']],
    ['React', 280, []],
  ] as const) {
    buildConsole(...flags);
    const appliance = await ApplianceProcess.start(data);
    await weigh(appliance, build, under);
    await appliance.stop();
  }
}
