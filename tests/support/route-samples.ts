import { SITE } from './api.ts';
import { configureMail } from './mail.ts';

/** In the name of everything that belongs to the sample district, so that a leak of it can be seen. */
export const HIDDEN = 'Hidden';

/** Makes a valid request for any route, on rows of its own. A route that needs more must be added here. */
export async function routeSamples(box) {
  const { admin, addAccount, addRole, anonymous, plainLock } = box;
  const mail = await configureMail(admin);
  let made = 0;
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
  await device.publish('junk');

  const creations = {
    districts: () => ({ name: name(), parentId: districtId }),
    sites: () => ({ ...SITE, name: name(), code: name(), districtId }),
    customers: () => ({ name: name() }),
    locks: () => ({ deviceNo: name(), type: 'A1901', siteId }),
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
  const photo = (request) => request.attach('photo', 'tests/fixtures/700.jpg');
  const targets = {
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
    user: () => targets.accounts(),
    devices: () => lock.id,
    operations: async () => (await admin.list(`/operations?targetId=${siteId}`))[0].id,
  };
  const targetOf = async (path) => {
    const resource = path.split('/')[1];
    if (path.endsWith('/unlock')) return lock.id;
    if (targets[resource]) return targets[resource]();
    if (creations[resource]) return (await admin.post(`/${resource}`, creations[resource]())).id;
    return (await admin.list(`/${resource}`))[0].id;
  };
  const bodies = {
    '/locks/:id/unlock': () => ({ reason: 'Check' }),
    '/registrations/:id/approve': () => ({ roleId, districtId }),
    '/registrations/:id/reject': () => ({ note: 'No' }),
    '/sys-config/modify': () => ({ remark: shared() }),
    '/email-config/modify': () => ({ ...mail.settings, fromName: shared() }),
    '/email-config/test': () => ({ to: 'someone@example.test' }),
  };

  /** Returns the call, to be made by any number of users. */
  const prepare = async ({ method, path, body: fields }) => {
    const id = /:id|bulk-delete/.test(path) ? await targetOf(path) : undefined;
    const address = path.replace(':id', id) + (path === '/search' ? `?q=${HIDDEN}` : '');
    const body =
      bodies[path]?.() ??
      (method === 'PATCH'
        ? { name: shared(), remark: shared() }
        : (creations[path.slice(1)]?.() ?? { ids: [id] }));
    return (user) => {
      if (fields?.photo) return photo(user.send(method, address));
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
