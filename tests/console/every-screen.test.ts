import { expect, test } from 'vitest';
import { labelPath, SCREENS } from '../../server/contract/screens.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { useConsole } from '../support/browser.ts';
import { buildLiteConsole } from '../support/builds.ts';
import { THOROUGH } from '../support/depth.ts';
import { equipmentOf } from '../support/equipment.ts';
import { HOUR, iso } from '../support/manual-clock.ts';
import { sendPackage } from '../support/packages.ts';
import { addCamera } from '../support/video.ts';

const openConsole = useConsole();
/** In KB of 1,000 bytes, gzipped. */
const MAX_WEIGHT = { usual: 280, lite: 220 };

/** Typed into every name and remark. It must be shown, and make no element. */
const MARKUP = '<u id=x>"';

/** Something for every screen to show. */
async function furnish(box) {
  const { admin, anonymous, clock, plainLock } = box;
  await admin.post('/customers', { name: `Tenant ${MARKUP}` });
  const applicant = {
    username: 'applicant',
    name: `Applicant ${MARKUP}`,
    password: 'applicant',
    phone: '13800138000',
  };
  await anonymous.post('/login/register', { ...applicant, ...(await anonymous.verified()) });
  const site = await admin.addSite({
    name: `Hill ${MARKUP}`,
    districtId: (await admin.post('/districts', { name: `North ${MARKUP}` })).id,
  });
  const lock = await admin.addLock({ siteId: site.id, name: `Door ${MARKUP}` });
  await admin.addLock({ siteId: site.id });
  await admin.post('/cabinets', { name: `Rack ${MARKUP}`, code: 'R', siteId: site.id });
  const channel = await admin.post('/notification-channels', {
    name: `Mail ${MARKUP}`,
    kind: 'email',
  });
  await admin.post('/notification-rules', {
    name: `All ${MARKUP}`,
    channelId: channel.id,
    inCharge: true,
  });
  await admin.post('/manifests', { batch: 'B1' });
  await admin.post(`/sites/${site.id}/favourite`);
  const endsAt = iso(clock.now() + HOUR);
  const keyIds = [(await admin.post('/keys', { deviceNo: 'KEY00001' })).id];
  await admin.post('/authorizations', {
    name: `Check ${MARKUP}`,
    keyIds,
    siteIds: [site.id],
    endsAt,
  });
  const gateway = await admin.post('/gateways', { deviceNo: 'GATE0001', siteId: site.id });
  (await plainLock(gateway)).client.end(true);
  await anonymous.post('/apply', {
    ...{ ...applicant, company: `Cooling ${MARKUP}`, reason: `Repair ${MARKUP}`, site: site.code },
    ...{ roleId: 'role-visitor', expiresAt: endsAt, ...(await anonymous.verified()) },
  });
  const { addDevice } = equipmentOf(box, site.id);
  await addDevice('envicool');
  const controllerId = (await addDevice('waveshare-relay')).id;
  await admin.post('/relays', { number: 'R1', name: `Light ${MARKUP}`, controllerId, doNo: 1 });
  const device = await plainLock(lock);
  await device.status({ door: 'open', flood: true, battery: 80, di: [true, false] });
  await device.event(2, 'unlocked', { method: 'remote' });
  await device.publish('junk');
  const leadId = (await box.addAccount({ roleId: 'role-administrator' })).id;
  const crewIds = [(await admin.read('/login/userinfo')).user.id];
  const urgent = { siteId: site.id, leadId, crewIds, endsAt, emergency: true };
  const order = await admin.post('/work-orders', urgent);
  await admin.post(`/work-orders/${order.id}/sign-in`);
  await admin.post('/reports', { siteId: site.id, type: 'other', content: `Damp ${MARKUP}` });
  await addCamera(admin, site.id);
  await sendPackage(admin);
  return { site, lock, order };
}

const RUNS = [
  ['usual', 'en-US', 'light'],
  ['lite', 'zh-CN', 'dark'],
  ...(THOROUGH
    ? [
        ['usual', 'zh-CN', 'dark'],
        ['lite', 'en-US', 'light'],
      ]
    : []),
];

test.each(RUNS)(
  'every route of the %s build, in %s and the %s theme, has no raw key, no markup from a name and no serious accessibility finding',
  async (build, language, colorScheme) => {
    const box = await startTestAppliance(
      build === 'lite' ? { consoleFolder: await buildLiteConsole() } : {},
    );
    const { site, lock, order } = await furnish(box);
    const page = await openConsole(box.appliance.port, { language, colorScheme });
    const showingMarkup = [];
    const check = async (where, options?) => {
      const words = await page.locator('body').innerText();
      expect(words, where).not.toMatch(/\b[a-z][A-Za-z]+\.[a-z]\w+\b|undefined|\{\{/);
      expect(await page.locator('u').count(), where).toBe(0);
      if (words.includes(MARKUP)) showingMarkup.push(where);
      expect(await page.seriousAccessibilityFindings(options), where).toEqual([]);
    };
    const visit = async (address) => {
      await page.goto(address);
      await page.getByRole('heading').first().waitFor();
      await expect.poll(() => page.locator('.mantine-Skeleton-root').count()).toBe(0);
      await check(address);
    };

    const scripts = [];
    const note = (request) => request.url().endsWith('.js') && scripts.push(request);
    page.on('request', note);
    await visit('/login');
    await page.submitSignIn();
    await page.locator('.uplot canvas').first().waitFor();
    page.off('request', note);
    const sizes = await Promise.all(scripts.map((request) => request.sizes()));
    const weight = sizes.reduce((sum, size) => sum + size.responseBodySize, 0) / 1000;
    expect(weight, 'JavaScript from sign-in to dashboard').toBeLessThan(MAX_WEIGHT[build]);

    for (const [screen, { title }] of Object.entries(SCREENS)) {
      const address = screen === 'View_details' ? `/${screen}?id=${site.id}` : `/${screen}`;
      await page.evaluate((path) => history.pushState(null, '', path), address);
      await page.getByRole('heading', { level: 1, name: title[language] }).waitFor();
      // This appliance has no centre, so that screen has only its offer to join one.
      const content =
        screen === 'central_sync'
          ? '.panel button'
          : 'tbody tr, article, .settings, .pin-holder, .tile, .plot canvas, .checks li';
      await page.locator(content).first().waitFor();
      await expect.poll(() => page.locator('.mantine-Skeleton-root').count()).toBe(0);
      await check(screen, { withFrame: screen === 'dashboard' });
    }
    await check('the frame with every tab open', { withFrame: true });
    await page.goto(`/Electronic_lock_management?open=${lock.id}`);
    await page.locator('dl').first().waitFor();
    await check('details');
    await page.locator('.details-actions button').first().click();
    await page.locator('form').waitFor();
    await check('unlock');
    for (const screen of ['account_management', 'role_management']) {
      await page.goto(`/${screen}`);
      await page.locator('.toolbar button').last().click();
      await page.locator('form').waitFor();
      await check(`the form of ${screen}`);
    }

    for (const address of ['/403', '/404', '/apply']) await visit(address);
    await page.setViewportSize({ width: 375, height: 700 });
    for (const address of ['/m', labelPath(lock.deviceNo), `/m/orders/${order.id}`])
      await visit(address);
    await page.evaluate(() => [localStorage, sessionStorage].map((storage) => storage.clear()));
    for (const address of [
      '/login?view=register',
      '/login?view=forgot',
      '/auth-redirect#reset=spent',
    ])
      await visit(address);
    expect(showingMarkup).toEqual(expect.arrayContaining(['site_administration', 'details', '/m']));
  },
  240_000,
);
