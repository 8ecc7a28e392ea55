import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applies, initialOf } from '../../server/contract/fields.ts';
import { inputFields } from '../../server/contract/resource.ts';
import { RESOURCES, resourceNamed } from '../../server/contract/resources/index.ts';
import { isImportable } from '../../server/contract/transfer.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { THOROUGH } from '../support/depth.ts';
import { download, importInto, resaved } from '../support/sheets.ts';

const SEED = 20_260_131;

/** Each after those that it refers to. */
const ORDER = [
  'districts',
  'customers',
  'sites',
  'cabinets',
  'lock-models',
  'manifests',
  'gateways',
  'parameter-configurations',
  'brokers',
  'controllers',
  'relays',
  'locks',
  'cameras',
  'alarm-rules',
  'maintenance-windows',
  'companies',
  'menus',
  'roles',
  'accounts',
  'keys',
  'authorizations',
  'notification-channels',
  'notification-rules',
  'dictionary-types',
  'dictionary-entries',
];

const AWKWARD = [
  '=1+1',
  '-',
  '+86',
  '@a',
  "'",
  "'=",
  "'1",
  '"',
  '="1"',
  ',',
  ';',
  ' / ',
  '0012',
  '1E5',
  '3-1',
  'TRUE',
  '#N/A',
  '_x000D_',
  '<b>&amp;',
  '机房',
  '１２',
  '无',
  '𠮷',
  'a  b',
  '(x)',
  'Name',
  'Twin',
  'Twin',
];
const words = fc.oneof(
  fc.constantFrom(...AWKWARD),
  fc
    .array(fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ maxLength: 5 })), {
      minLength: 1,
      maxLength: 3,
    })
    .map((parts) => parts.join('')),
);
const FORMATS = {
  deviceNo: fc.stringMatching(/^([0-9]{8,20}|[-A-Za-z0-9:.]{8,12})$/),
  digits: fc.stringMatching(/^[0-9]{15}$/),
  email: fc.stringMatching(/^[+=a-z]{1,6}@example\.test$/),
  hex: fc.stringMatching(/^([0-9]{8}|[0-9]{4}E[0-9]{3}|[0-9A-F]{8})$/),
  host: fc.constant('127.0.0.1'),
  hours: fc.constantFrom('Mon-Fri 08:00-18:00', 'Sat 22:00-06:00; Sun 00:00-24:00'),
  idNumber: fc.constantFrom('11010519491231002X', '440524188001010014', 'E12345678'),
  multiline: fc.array(words, { minLength: 1, maxLength: 3 }).map((lines) => lines.join('\n')),
  phone: fc.constantFrom('13800138000', '01012345678', '+493012345678'),
  serial: fc.stringMatching(/^[0-9]{11,19}[0-9F]$/),
  timeZone: fc.constantFrom('Asia/Shanghai', 'Europe/Berlin'),
  username: fc.stringMatching(/^[-@a-z0-9张]{2,8}$/),
};

/** A reference is a number, which picks among the rows that exist by then. */
function valuesOf(name, field) {
  const degrees = (most) =>
    fc.integer({ min: -most * 1e7, max: most * 1e7 }).map((units) => units / 1e7);
  if (name === 'longitude' || name === 'latitude') return degrees(name === 'longitude' ? 180 : 72);
  if (field.kind === 'number')
    return fc.integer({ min: Math.ceil(field.range[0]), max: field.range[1] });
  if (field.kind === 'choice') return fc.constantFrom(...Object.keys(field.options));
  if (field.kind === 'flag') return fc.boolean();
  if (field.kind === 'reference') return fc.nat(50);
  if (field.kind === 'references') return fc.array(fc.nat(200), { maxLength: 3 });
  if (field.kind !== 'time') return FORMATS[field.format] ?? words;
  const repeatedHour = fc.constantFrom(Date.UTC(2026, 9, 25, 0, 30), Date.UTC(2026, 9, 25, 1, 30));
  return fc
    .oneof(
      repeatedHour,
      fc.nat(2 ** 31 - 1).map((seconds) => seconds * 1000),
    )
    .map((ms) => new Date(ms).toISOString());
}

const written = (name) =>
  inputFields(resourceNamed(name).fields).filter(([, { secret }]) => !secret);

/** Offers the appliance rows made from the declarations, and keeps those that its rules take. */
async function fill({ admin, appliance }, seed) {
  for (const name of ORDER) {
    const record = written(name).map(([key, field]) => [
      key,
      field.input === 'required' || key === 'longitude' || key === 'latitude'
        ? valuesOf(key, field)
        : fc.option(valuesOf(key, field), { freq: 2 }),
    ]);
    const known = new Map();
    let made = 0;
    for (const row of fc.sample(fc.record(Object.fromEntries(record)), { seed, numRuns: 150 })) {
      for (const [key, { resource }] of written(name).filter(([, field]) => field.resource)) {
        if (!known.has(resource))
          known.set(resource, await admin.list(`/${resource}?pageSize=500&sort=createdAt`));
        const pick = (number) =>
          known.get(resource)[number % known.get(resource).length]?.id ?? null;
        if (row[key] !== null)
          row[key] = Array.isArray(row[key]) ? row[key].map(pick) : pick(row[key]);
      }
      // The other kinds need secrets, which no file holds.
      if (name === 'notification-channels') row.kind = 'email';
      if (name === 'notification-rules')
        Object.assign(row, { addresses: 'a@example.test\nb@example.test', types: 'flood,smoke' });
      for (const [key, field] of written(name))
        row[key] = applies(field, row) ? (row[key] ?? initialOf(field)) : null;
      // A broker is called as soon as it is added.
      if (name === 'brokers') row.port = appliance.mqttPort;
      // A device would be too. Chance alone would give too few that have outputs, or a VER that is one.
      if (name === 'controllers')
        Object.assign(
          row,
          { status: 'disabled', version: '2A' },
          made < 2 && { profile: 'waveshare-relay' },
        );
      if (name === 'alarm-rules')
        Object.assign(row, { point: 'humidity', profile: null, controllerId: null });
      if (name === 'maintenance-windows' && row.startsAt)
        Object.assign(row, {
          districtId: null,
          endsAt: new Date(Date.parse(row.startsAt) + 3_600_000).toISOString(),
        });
      // Chance alone would seldom put five temperatures in order.
      if (name === 'parameter-configurations')
        Object.assign(row, { airLowAlarm: -45, airHeatBelow: 5, airHighAlarm: 90 });
      if (name === 'relays') row.doNo = 1 + (row.doNo % 8);
      if ((await admin.send('POST', `/${name}`, row)).status !== 200) continue;
      known.delete(name);
      if (++made === 10) break;
    }
    expect(made, `${name} made with seed ${seed}`).toBeGreaterThan(2);
  }
}

/** What people have written, with each reference replaced by what the row that it names says of itself. */
async function contentOf(admin) {
  const lists = new Map();
  for (const name of ORDER) lists.set(name, await admin.list(`/${name}?pageSize=500`));
  const describe = (name, row) =>
    written(name).map(([key, { resource }]) => {
      const named = (id) =>
        JSON.stringify(
          describe(
            resource,
            lists.get(resource).find((other) => other.id === id),
          ),
        );
      // The administrator's role is given each new menu, which is no part of a file.
      if (row.id === 'role-administrator' && key === 'menuIds') return null;
      return resource && key !== 'profile' && row[key]
        ? [row[key]].flat().map(named).sort()
        : row[key];
    });
  return ORDER.map((name) => [
    name,
    lists
      .get(name)
      .map((row) => JSON.stringify(describe(name, row)))
      .sort(),
  ]);
}

async function exportsOf(admin, format, language) {
  const files = [];
  for (const name of ORDER)
    files.push(
      await download(
        admin,
        `/${name}/export?all=true&format=${format}&timesIn=Europe/Berlin`,
        language,
      ),
    );
  return files;
}

async function expectIdentity(source, files) {
  const { admin: target } = await startTestAppliance();
  for (const [place, name] of ORDER.entries()) {
    expect(
      await importInto(source, name, files[place], { clearEmpty: true }),
      `${name}, where it came from`,
    ).toEqual({ created: 0, updated: 0 });
    expect(
      await importInto(target, name, files[place]),
      `${name}, into a new appliance`,
    ).not.toHaveProperty('errors');
  }
  expect(await contentOf(target)).toEqual(await contentOf(source));
}

test('every importable resource is covered here', () => {
  expect(ORDER.toSorted()).toEqual(
    RESOURCES.filter(isImportable)
      .map(({ name }) => name)
      .sort(),
  );
});

test.each(THOROUGH ? [0, 1, 2] : [1])(
  'export then import is the identity, in both formats and languages (seed + %i)',
  async (step) => {
    const box = await startTestAppliance();
    const { admin } = box;
    await fill(box, SEED + step);
    const languages = step % 2 ? ['en-US', 'zh-CN'] : ['zh-CN', 'en-US'];
    await expectIdentity(admin, await exportsOf(admin, 'xlsx', languages[0]));
    await expectIdentity(admin, await exportsOf(admin, 'csv', languages[1]));
  },
);

test('a file that LibreOffice has saved again imports the same', async () => {
  const box = await startTestAppliance();
  const { admin } = box;
  await fill(box, SEED + 3);
  await expectIdentity(admin, await resaved(await exportsOf(admin, 'xlsx', 'zh-CN')));
}, 120_000);
