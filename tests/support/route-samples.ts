import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { holderOf } from '../../drivers/lock/holder.ts';
import { ownedHere } from '../../server/core.ts';
import { SITE } from './api.ts';
import { equipmentOf } from './equipment.ts';
import { configureMail } from './mail.ts';
import { DAY, HOUR, iso } from './manual-clock.ts';
import { pmtiles, TRIANGLE } from './maps.ts';
import { updateSamples } from './update-samples.ts';
import { videoSamples } from './video-samples.ts';
import { workSamples } from './work-samples.ts';

/** In the name of everything that belongs to the sample district, so that a leak of it can be seen. */
export const HIDDEN = 'Hidden';

/** These need a centre and an edge, so their samples and tests are in tests/sync. */
export const OF_SYNC = /^\/(edges|edge-requests|own-requests|set-aside-rows|clashes|sync-link)\b/;

/** These are about the whole box, and are tested in tests/upkeep. */
export const OF_UPKEEP =
  /^\/(system-health|upkeep|backups|backup-files|signing-key|metrics|support-bundle)\b/;

const PHOTO = 'tests/fixtures/700.jpg';

/** Makes a valid request for any route, on rows of its own. A route that needs more must be added here. */
export async function routeSamples(box) {
  const { admin, addAccount, addRole, anonymous, clock, plainLock } = box;
  const mail = await configureMail(admin);
  let made = 0;
  let outputs = 0;
  const name = () => `${HIDDEN}${String(++made).padStart(4, '0')}`;
  const shared = () => `shared${++made}`;

  const { id: districtId } = await admin.post('/districts', { name: name() });
  const { id: customerId } = await admin.post('/customers', { name: name() });
  const { id: siteId } = await admin.addSite({ name: name(), districtId, customerId });
  const { id: roleId } = await addRole({ marks: [], dataScope: 'district' });
  const lock = await admin.addLock({ siteId, deviceNo: name() });
  const device = await plainLock(lock);
  await admin.post(`/locks/${lock.id}/unlock`, { reason: name() });
  await device.event(2, 'unlocked');
  await device.event(5, 'refused', { reason: 'expired', ts: clock.now() - HOUR });
  await device.publish('junk');
  await plainLock({ ...lock, secret: 'wrong' }).catch(() => {});
  await box.settled();
  const holder = await addAccount({ name: name(), roleId, districtId });
  const endsAt = iso(clock.now() + DAY);
  const addSite = (fields) => admin.addSite({ name: name(), districtId, ...fields });

  const spareSite = await addSite();
  const guarded = await admin.addLock({ siteId: (await addSite({ secondApproval: true })).id });
  await plainLock(guarded);

  const { addDevice, emulated } = equipmentOf(box, siteId);
  const cooler = await addDevice('reference-air-conditioner', { deviceNo: name() });
  const fsu = await addDevice('reference-fsu-tcp', { deviceNo: name() });
  const idle = { profile: 'waveshare-relay', host: '127.0.0.1', status: 'disabled', siteId };
  const profile = () => ({
    ...{ id: shared(), protocol: 'modbus', kind: 'sensor', name: shared() },
    evidence: { level: 'unverified', note: 'None' },
    points: [{ id: 'humidity', table: 'input', address: 0 }],
  });
  const profileFile = () => ['file', Buffer.from(JSON.stringify(profile())), 'profile.json'];
  /** An enrolment that nobody has begun at the reader, so that it leaves the reader free. */
  const fingerprint = () =>
    box.appliance.core.writes.run(async ({ db }) => {
      const row = {
        ...ownedHere(box.appliance.core, shared(), null),
        slot: 9,
        presses: 0,
        state: 'failed',
      };
      await db
        .insertInto('fingerprints')
        .values({ ...row, accountId: holder.id, controllerId: fsu.id })
        .execute();
      return row.id;
    });

  const { id: channelId } = await admin.post('/notification-channels', {
    name: shared(),
    kind: 'email',
  });

  const video = await videoSamples(box, { siteId, name });
  const updates = await updateSamples(box, { siteId, name });

  const creations = {
    cameras: video.creation,
    'alarm-rules': () => ({ name: name(), point: 'meter', comparison: 'above', limit: 1, siteId }),
    'maintenance-windows': () => ({ name: name(), siteId: spareSite.id, endsAt }),
    controllers: () => ({ ...idle, deviceNo: name(), port: 1 + made }),
    relays: () => ({ number: name(), name: name(), controllerId: boards.pop(), doNo: 1 }),
    districts: () => ({ name: name(), parentId: districtId }),
    sites: () => ({ ...SITE, name: name(), code: name(), districtId }),
    customers: () => ({ name: name() }),
    locks: () => ({ deviceNo: name(), type: 'A1901', siteId }),
    cabinets: () => ({ name: name(), code: name(), siteId }),
    gateways: () => ({ deviceNo: name(), siteId }),
    'parameter-configurations': () => ({ name: shared() }),
    brokers: () => ({ name: name(), siteId, host: '127.0.0.1', port: box.appliance.mqttPort }),
    keys: () => ({ deviceNo: name(), districtId }),
    authorizations: () => ({ name: name(), userIds: [holder.id], siteIds: [siteId], endsAt }),
    lockdowns: () => ({ siteId: spareSite.id, reason: name() }),
    'notification-channels': () => ({ name: shared(), kind: 'email' }),
    // Off, so that the sample alarms send nothing while a refusal is being watched.
    'notification-rules': () => ({ name: shared(), channelId, inCharge: true, enabled: false }),
    'lock-models': () => ({ name: shared(), type: 'A1901' }),
    manifests: () => ({ batch: name() }),
    accounts: () => ({ username: name(), name: name(), roleId, districtId }),
    'api-tokens': () => ({ name: name(), roleId, districtId }),
    companies: () => ({ name: shared() }),
    roles: () => ({ name: shared(), identifier: shared(), dataScope: 'self' }),
    menus: () => ({ name: shared(), type: 'catalog' }),
    'dictionary-types': () => ({ name: shared(), type: shared() }),
    'dictionary-entries': () => ({
      typeId: 'dictionary-fsu-brand',
      label: shared(),
      value: shared(),
    }),
  };
  const boards = [];
  const needingBoard = async (resource) =>
    resource === 'relays' &&
    boards.push((await admin.post('/controllers', creations.controllers())).id);
  const photo = (request) => request.attach('photo', PHOTO);
  const issuedKey = (holderId = holder.id) =>
    admin.post('/keys', { ...creations.keys(), holderId });
  const firstAfter = async (cause, resource) => {
    await targetOf(`/${cause}`);
    return (await admin.list(`/${resource}`))[0].id;
  };
  /** A door of its own, so that no other sample is opened or refused by it. */
  const doorFor = async (user) => {
    const door = await admin.addLock({ siteId, deviceNo: name() });
    await plainLock(door);
    await admin.post('/authorizations', {
      name: name(),
      userIds: [user.id],
      lockIds: [door.id],
      endsAt,
    });
    return { deviceNo: door.deviceNo, reason: name() };
  };
  const scanned = async (user) => {
    const request = user.send('POST', '/scan/unlock').field(await doorFor(user));
    return (await request.attach('photo', 'tests/fixtures/300x400.jpg')).body.data.id;
  };
  const photographed = async () => {
    const user = await box.addUser({ roleId: 'role-visitor', faceVerification: true });
    await photo(admin.send('POST', `/accounts/${user.id}/photo`));
    return scanned(user);
  };
  const awaiting = async () =>
    (await admin.post(`/locks/${guarded.id}/unlock`, { reason: name() })).id;
  const work = await workSamples(box, {
    siteId,
    districtId,
    name,
    newAlarm: () => targets.alarms(),
  });
  /** By path, for the routes that need a row in a certain state, or one of the caller's own. */
  const particular = {
    ...work.particular,
    ...video.particular,
    ...updates.particular,
    '/devices/:id/readings': (_user, mark) => (mark === 'locks:view' ? lock.id : cooler.id),
    '/controllers/:id/history': () => cooler.id,
    async '/alarms/unshelve'() {
      const ids = [await targets.alarms()];
      await admin.post('/alarms/shelve', { ids, minutes: 5 });
      return ids[0];
    },
    '/controllers/:id/test': () => cooler.id,
    '/controllers/:id/settings': () => fsu.id,
    '/relays/:id/switch': async () =>
      (
        await admin.post('/relays', {
          ...creations.relays(),
          controllerId: fsu.id,
          doNo: ++outputs,
        })
      ).id,
    '/keys/:id/hand-back': async () => (await issuedKey()).id,
    '/devices/:id/io': async (_user, mark) =>
      mark === 'locks:view'
        ? (await admin.addLock({ siteId, type: 'A1865' })).id
        : targetOf('/gateways'),
    '/commands/:id/approve': () => awaiting(),
    '/commands/:id/photo': photographed,
    '/commands/:id/account-photo': photographed,
    async '/commands/:id/decline'(user, mark) {
      const id = await awaiting();
      // Without the right to approve, one can only withdraw one's own.
      if (user && mark !== 'locks:approve')
        await box.appliance.core.writes.run(({ db }) =>
          db.updateTable('commands').set({ userId: user.id }).where('id', '=', id).execute(),
        );
      return id;
    },
    '/scan/commands/:id': (user) => (user ? scanned(user) : photographed()),
  };
  const targets = {
    ...work.targets,
    ...video.targets,
    ...updates.targets,
    async accounts() {
      const { id } = await addAccount({ ...creations.accounts(), email: `${name()}@example.test` });
      await photo(admin.send('POST', `/accounts/${id}/photo`));
      return id;
    },
    'former-accounts': async () => (await admin.remove(`/accounts/${await targets.accounts()}`)).id,
    async registrations() {
      const stranger = anonymous.from(2 + (made % 200));
      const application = {
        username: name(),
        name: name(),
        password: 'applicant',
        phone: '13800138000',
      };
      await stranger.post('/login/register', { ...application, ...(await stranger.verified()) });
      return (await admin.list(`/registrations?username=${application.username}`))[0].id;
    },
    async applications() {
      const stranger = anonymous.from(2 + (made % 200));
      const { number } = await stranger.post('/apply', {
        ...{ name: name(), phone: `1390000${made + 1000}`, company: name(), reason: name() },
        ...{ site: lock.deviceNo, roleId: 'role-visitor', expiresAt: endsAt },
        ...(await stranger.verified()),
      });
      return (await admin.list(`/applications?number=${number}`))[0].id;
    },
    'authorization-versions': () => firstAfter('authorizations', 'authorization-versions'),
    async revocations() {
      await targetOf('/authorizations');
      const key = await issuedKey();
      await admin.post('/keys/exchange', { keyNo: key.deviceNo });
      await admin.post(`/keys/${key.id}/report-lost`);
      return (await admin.list('/revocations'))[0].id;
    },
    exposures: () => firstAfter('revocations', 'exposures'),
    async explanations() {
      const path = `/open-records/${await targetOf('/open-records')}/explain`;
      return (await admin.post(path, { note: name() })).id;
    },
    async outages() {
      const gone = await admin.addLock({ siteId, deviceNo: name(), installState: 'in-service' });
      (await plainLock(gone)).client.end(true);
      await box.until(`/outages?lockId=${gone.id}`, { total: 1 });
      return (await admin.list(`/outages?lockId=${gone.id}`))[0].id;
    },
    profiles: async () =>
      (await admin.send('POST', '/profiles').attach(...profileFile())).body.data.id,
    async alarms() {
      await device.event(1000 + ++made, 'alarm', { alarm: name(), active: true, ts: clock.now() });
      return (await admin.list('/alarms?status=pending&type=other&sort=-title'))[0].id;
    },
    /** One that has failed, since the site has nobody in charge. */
    async deliveries() {
      const rule = { name: shared(), channelId, inCharge: true };
      const { id } = await admin.post('/notification-rules', rule);
      const alarmId = await targets.alarms();
      await admin.remove(`/notification-rules/${id}`);
      await box.appliance.notifications.settled();
      return (
        await admin.list(`/deliveries?status=failed&ruleName=${rule.name}&alarmId=${alarmId}`)
      )[0].id;
    },
    'air-conditioners': () => cooler.id,
    async 'controller-events'() {
      if ((await admin.read('/controller-events')).total === 0) fsu.fsu.restart();
      await expect.poll(async () => (await admin.post(`${fsu.path}/test`)).ok).toBe(true);
      await box.until('/controller-events', { total: 1 });
      return (await admin.list('/controller-events'))[0].id;
    },
    fingerprints: fingerprint,
    async findings() {
      await (await plainLock(await admin.addLock({ siteId, deviceNo: name() }))).status({
        ts: clock.now() + HOUR,
      });
      await box.appliance.insights.catchUp();
      return (await admin.list('/findings?status=open'))[0].id;
    },
    async 'energy-days'() {
      const [deviceId, at] = [lock.id, clock.now() + ++made];
      const readings = [0, 1].map((step) => ({ deviceId, siteId, at: at + step, kWh: 1 }));
      await box.appliance.core.writes.run((tx) => box.appliance.insights.energy.note(tx, readings));
      return (await admin.list('/energy-days'))[0].id;
    },
    /** Once it has been tried, since its row changes then. */
    async brokers() {
      const { id } = await admin.post('/brokers', creations.brokers());
      await box.until(`/brokers/${id}`, { cause: expect.any(String) });
      return id;
    },
    'parameter-devices': () => targetOf('/gateways'),
    user: () => targets.accounts(),
    devices: () => lock.id,
    downloads: () => 'none',
    operations: async () => (await admin.list(`/operations?targetId=${siteId}`))[0].id,
  };
  /** A connected lock that is being installed, and has all that it needs to be submitted. */
  const installed = async () => {
    const fitted = await admin.addLock({ siteId, deviceNo: name() });
    const path = `/locks/${fitted.id}`;
    await admin.post(`${path}/bind`, { siteId });
    await admin.post(`${path}/position`, SITE);
    await photo(admin.send('POST', `${path}/photo`));
    return { ...fitted, device: await plainLock(fitted) };
  };
  const unclaimed = async (id) => {
    await box.appliance.core.writes.run(({ db }) =>
      db.updateTable('locks').set({ claimerId: null }).where('id', '=', id).execute(),
    );
    return id;
  };
  const inState = (installState) => async () =>
    (await admin.addLock({ siteId, deviceNo: name(), installState })).id;
  const lockFor = {
    unlock: () => lock.id,
    position: async () => unclaimed((await installed()).id),
    photo: () => lockFor.position(),
    'test-unlock': () => lockFor.position(),
    async submit() {
      const fitted = await installed();
      await fitted.device.event(1, 'unlocked');
      await fitted.device.event(2, 'locked');
      return unclaimed(fitted.id);
    },
    accept: inState('awaiting-confirmation'),
    'send-back': inState('awaiting-confirmation'),
    'start-maintenance': inState('in-service'),
    'complete-maintenance': inState('in-maintenance'),
  };
  const targetOf = async (path, ...caller) => {
    if (particular[path]) return particular[path](...caller);
    const resource = path.split('/')[1];
    const step = resource === 'locks' && lockFor[path.split('/').at(-1)];
    if (step) return step();
    if (targets[resource]) return targets[resource]();
    await needingBoard(resource);
    if (creations[resource]) return (await admin.post(`/${resource}`, creations[resource]())).id;
    return (await admin.list(`/${resource}`))[0].id;
  };
  const bodies = {
    ...work.bodies,
    ...video.bodies,
    ...updates.bodies,
    '/locks/:id/unlock': () => ({ reason: 'Check' }),
    '/controllers/test': async () => (await emulated('xy-md02')).fields,
    '/controllers/:id/settings': () => ({ values: { highAlarm: 50 } }),
    '/air-conditioners/:id/settings': () => ({ returnDifference: 4 }),
    '/air-conditioners/settings': () => ({ ids: [cooler.id], returnDifference: 5 }),
    '/relays/:id/switch': () => ({ action: 'on' }),
    '/keys/:id/issue': () => ({ holderId: holder.id }),
    '/keys/exchange': async (user) => ({ keyNo: (await issuedKey(user?.id)).deviceNo }),
    '/phones/exchange': () => ({ publicKey: holderOf(name()).publicKey }),
    '/scan/door': (user) => doorFor(user ?? holder),
    '/scan/unlock': (user) => doorFor(user ?? holder),
    '/lockdowns/:id/lift': () => ({ liftNote: 'Over' }),
    '/applications/:id/approve': () => ({ expiresAt: endsAt }),
    '/devices/:id/io': () => ({ channels: { inputs: [], outputs: [] } }),
    '/parameter-devices/sync': async () => ({
      ids: [await targetOf('/gateways')],
      configurationId: 'parameters-room',
    }),
    '/locks/:id/bind': () => ({ siteId }),
    '/locks/:id/position': () => SITE,
    '/locks/:id/replace': () => ({ deviceNo: name() }),
    '/manifests/:id/devices': async () => ({
      deviceNos: (await admin.post('/locks', creations.locks())).deviceNo,
    }),
    '/districts/:id/boundary': () => ({ geometry: TRIANGLE }),
    '/registrations/:id/approve': () => ({ roleId, districtId }),
    '/registrations/:id/reject': () => ({ note: 'No' }),
    '/sys-config/modify': () => ({ remark: shared() }),
    '/email-config/modify': () => ({ ...mail.settings, fromName: shared() }),
    '/notification-channels/:id/test': () => ({ to: 'someone@example.test' }),
    '/email-config/test': () => ({ to: 'someone@example.test' }),
  };

  /** A file that adds a row, or with `edits` changes one. */
  const importFile = async (resource, edits) => {
    await needingBoard(resource);
    const row = creations[resource]();
    if (edits) await admin.post(`/${resource}`, row);
    const values = edits ? { ...row, ...edit(resource) } : row;
    return Buffer.from(`${Object.keys(values)}\n${Object.values(values)}`);
  };
  const edit = (resource) =>
    resource === 'districts' ? { longitude: 1, latitude: 1 } : { remark: shared() };
  const uploads = async (path, mark) => {
    if (path === '/accounts/photos') {
      const idNumber = name();
      await addAccount({ ...creations.accounts(), idType: 'other', idNumber });
      return ['photo', readFileSync(PHOTO), `${idNumber}.jpg`];
    }
    if (path === '/profiles') return profileFile();
    if (path.endsWith('/photo')) return ['photo', readFileSync(PHOTO), 'photo.jpg'];
    if (path.includes('/boundaries/')) {
      const { name: district } = await admin.post('/districts', {
        name: shared(),
        parentId: districtId,
      });
      return [
        'file',
        Buffer.from(JSON.stringify({ properties: { name: district }, geometry: TRIANGLE })),
        'districts.json',
      ];
    }
    return ['file', await importFile(path.split('/')[1], mark?.endsWith(':edit')), 'rows.csv'];
  };
  const today = iso(clock.now()).slice(0, 10);
  const queries = {
    '/scan/door': `?deviceNo=${(await admin.addLock({ siteId, name: name() })).deviceNo}`,
    '/access/can-open': `?lockId=${lock.id}&userId=${holder.id}`,
    '/access/who-could-open': `?lockId=${lock.id}&date=${today}`,
    '/audit/export': `?siteId=${siteId}&from=${today}&to=${today}`,
    '/controllers/:id/history': '?point=temperature',
    '/search': `?q=${HIDDEN}`,
    '/locks/by-number': `?deviceNo=${lock.deviceNo}`,
  };

  /** Returns the call, to be made by any number of users. `mark` is to admit it, for `admitted`. */
  const prepare = async ({ method, path, body: fields, query, rawBody }, mark?, admitted?) => {
    const resource = path.split('/')[1];
    const id =
      /:id/.test(path) || fields?.ids || query?.all
        ? await targetOf(path, admitted, mark)
        : undefined;
    const address = path.replace(':id', id) + (queries[path] ?? (query?.all ? `?ids=${id}` : ''));
    if (method === 'POST' && path === '/relays') await needingBoard(resource);
    const values = {
      districts: { parentId: districtId },
      'alarm-types': { delayS: made },
      'upgrade-packages': { content: shared() },
    }[resource] ?? { remark: shared() };
    const body =
      (await bodies[path]?.(admitted)) ??
      (method === 'PATCH'
        ? { name: shared(), remark: shared() }
        : (creations[path.slice(1)]?.() ?? {
            ids: [id],
            values,
            note: 'No',
            opinion: 'Done',
            minutes: 5,
          }));
    const ownUpload = method === 'POST' && updates.uploads[path];
    const upload =
      !ownUpload &&
      (fields?.photo?.input === 'required' || fields?.file) &&
      (await uploads(path, mark));
    // What polls have brought must not be stored while a refusal is being watched.
    await box.appliance.equipment.recorder.flush();
    await box.appliance.notifications.settled();
    await video.idle();
    await updates.idle();
    if (path === '/map/file') await admin.send('POST', path, pmtiles());
    return (user) => {
      if (fields?.attachment?.input === 'required')
        return user.send(method, address).attach(...work.attachment);
      if (ownUpload) return ownUpload(user.send(method, address));
      if (upload) return user.send(method, address).attach(...upload);
      if (path === '/map/file')
        return user.send(method, address, rawBody && pmtiles()).set('Range', 'bytes=0-9');
      const request = user.send(method, address, fields && body);
      // The live stream has no end to wait for.
      return path === '/live' ? request.buffer(true).parse(firstChunk) : request;
    };
  };
  return { prepare, device, mail };
}

function firstChunk(response, done) {
  response.on('error', () => {});
  response.once('data', (chunk) => {
    done(null, response.statusCode === 200 ? {} : JSON.parse(chunk));
    response.destroy();
  });
}
