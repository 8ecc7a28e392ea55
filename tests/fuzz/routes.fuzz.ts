import { expect, test } from 'vitest';
import { startTestAppliance } from '../support/appliance.ts';
import { OF_SYNC, OF_UPKEEP, routeSamples } from '../support/route-samples.ts';

const MARKUP = `<img src=x onerror=alert(1)>'"; drop table sites; --\${7*7}{{7*7}}%00`;
const LONG = 'x'.repeat(5000);
const OF_NO_KIND = [
  null,
  true,
  -1,
  [],
  [[]],
  { toString: 1 },
  [{ toString: 1 }],
  MARKUP,
  'a\0b',
  '\ud800',
  LONG,
];
const OF_KIND = {
  text: ['', ' ', '__proto__', 'constructor', '9'.repeat(30), '9999-12-31'],
  number: [0, 0.5, 1e-320, 2 ** 53, 1e308, '1e999'],
  duration: [0.5, 2 ** 53, 1e308],
  time: [
    '0000-01-01T00:00:00Z',
    '9999-12-31T23:59:59Z',
    '+275760-09-13T00:00:00Z',
    '2026-02-30T00:00:00Z',
  ],
  choice: ['__proto__', 'constructor'],
  reference: ['__proto__', ''],
  references: [['a\0b'], [MARKUP, MARKUP], Array(40_000).fill('x')],
  ids: [['a\0b'], [MARKUP, MARKUP], Array(40_000).fill('x')],
  object: [JSON.parse('{"__proto__":{"polluted":1},"constructor":null}'), { id: [], type: {} }],
  list: [[null], [JSON.parse('{"__proto__":{"polluted":1}}')]],
};
/** Any other value here could be taken, and the appliance would then call something that is not the test's. */
const NAMES_A_PEER = /host|port|url|address|path|tiles|folder/i;
const PATIENCE_MS = 20_000;
/** Each share of the routes has an appliance of its own, which what was accepted has not yet filled. */
const SHARES = 24;

const valuesFor = (name, { kind }) =>
  NAMES_A_PEER.test(name)
    ? [[], { toString: 1 }, MARKUP, 'a\0b']
    : [...OF_NO_KIND, ...(OF_KIND[kind] ?? [])];
const inAddress = (value) =>
  encodeURIComponent(
    (typeof value === 'string' ? value : JSON.stringify(value)).toWellFormed().slice(0, 5000),
  );

/** Each turns a route's valid call into one with a single thing wrong, so that it gets as deep as it can. */
function* spoilersOf({ path, body = {}, query = {} }) {
  for (const id of path.includes(':id') ? [MARKUP, 'a\0b', '__proto__', LONG] : [])
    yield [
      `id ${id}`,
      (address, sent) => [path.replace(':id', inAddress(id)) + address.replace(/^[^?]*/, ''), sent],
    ];
  for (const [name, field] of Object.entries(query))
    for (const value of valuesFor(name, field).filter((one) => typeof one !== 'object'))
      yield [
        `?${name}=${inAddress(value)}`,
        (address, sent) => {
          const [start, rest = ''] = address.split('?');
          const others = rest.split('&').filter((pair) => pair && !pair.startsWith(`${name}=`));
          return [`${start}?${[...others, `${name}=${inAddress(value)}`].join('&')}`, sent];
        },
      ];
  for (const [name, field] of Object.entries(body).filter(([, one]) => one.input))
    for (const value of valuesFor(name, field))
      yield [
        `${name}: ${JSON.stringify(value)}`,
        (address, sent) => [address, sent && { ...sent, [name]: value }],
      ];
}

test.each([...Array(SHARES).keys()])(
  'no route of share %i answers wrong types, huge values or markup with a 500, or hangs',
  async (share) => {
    const box = await startTestAppliance();
    const { prepare } = await routeSamples(box);
    const faults = [];
    let calls = 0;
    for (const route of box.appliance.routes.filter((_, place) => place % SHARES === share)) {
      const { method } = route;
      const hasSample =
        Array.isArray(route.access) && ![OF_SYNC, OF_UPKEEP].some((kind) => kind.test(route.path));
      const isPersonal =
        route.access === 'own-session' || /^\/(scan|phones)|\/(sign-in|exchange)$/.test(route.path);
      const user = isPersonal ? await box.addUser() : box.admin;
      const next = async () =>
        hasSample
          ? prepare(route, route.access[0], isPersonal ? user : undefined)
          : (caller) => caller.send(method, route.path.replace(':id', 'none'), route.body && {});
      let call = await next();
      // A list's filters are tried on the list, and its export takes the same.
      const tried =
        route.path.endsWith('/export') && route.query?.all
          ? { ...route, query: { ids: {}, columns: {}, format: {}, sort: {} } }
          : route;
      for (const [what, spoil] of spoilersOf(tried)) {
        const spoiler = {
          ...user,
          send: (_, address, sent) =>
            user.send(method, ...spoil(address, sent)).timeout(PATIENCE_MS),
        };
        const { status } = await call(spoiler).then(
          (reply) => reply,
          (error) => ({ status: error.message }),
        );
        calls++;
        // The others of 5xx say that a device or a mail server failed.
        if (status === 500 || typeof status !== 'number')
          faults.push(
            `${method} ${route.path} ${what.slice(0, 70)} → ${status} ${box.logs.findLast(({ err }) => err)?.err.message.slice(0, 80)}`,
          );
        if (status < 300 && method !== 'GET') call = await next();
      }
    }
    console.log(`${calls} calls`);
    expect(faults).toEqual([]);
    expect({}.polluted).toBeUndefined();
  },
  1_800_000,
);
