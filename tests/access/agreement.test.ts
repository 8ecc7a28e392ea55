import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KeyFirmware } from '../../firmware/key.ts';
import { SimulatedPhone } from '../../simulator/carriers.ts';
import { startAccess } from '../support/access.ts';
import { USER_PASSWORD } from '../support/api.ts';
import { THOROUGH } from '../support/depth.ts';
import { DAY, iso, MINUTE } from '../support/manual-clock.ts';

const SEED = 20_300_331;
const DAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];
/** Among them: no summer time, a half-hour change, a change at midnight, and a 45-minute offset. */
const ZONES = [
  'Europe/Berlin',
  'America/New_York',
  'Asia/Shanghai',
  'Australia/Lord_Howe',
  'America/Santiago',
  'Asia/Kathmandu',
];

const quarters = (most) => fc.nat(most * 4).map((count) => count * 15 * MINUTE);
const doors = fc.subarray([0, 1, 2], { minLength: 1 });
const shift = fc
  .record({ days: fc.subarray(DAYS, { minLength: 3 }), from: fc.nat(95), to: fc.nat(95) })
  .filter(({ from, to }) => from !== to);
const terms = fc.record({
  doors,
  wholeSites: fc.boolean(),
  methods: fc.subarray(['key', 'bluetooth'], { minLength: 1 }),
  startsIn: quarters(36).map((span) => span - DAY),
  lasts: quarters(96).map((span) => span + DAY),
  shifts: fc.option(fc.array(shift, { minLength: 1, maxLength: 2 }), { freq: 2 }),
  passHours: fc.constantFrom(1, 24, 72),
});
const attempt = fc.record({
  door: fc.nat(2),
  method: fc.constantFrom('key', 'bluetooth'),
  refreshed: fc.boolean(),
});
const step = fc.oneof(
  { weight: 12, arbitrary: fc.record({ attempt }) },
  { weight: 6, arbitrary: fc.record({ wait: quarters(9), early: fc.constantFrom(0, 1) }) },
  { weight: 1, arbitrary: fc.record({ end: fc.nat(2) }) },
  { weight: 1, arbitrary: fc.record({ edit: fc.nat(2), terms }) },
  { weight: 1, arbitrary: fc.record({ toggleLockdown: fc.nat(1) }) },
  { weight: 1, arbitrary: fc.constantFrom({ suspend: true }, { lose: true }, { reissue: true }) },
);
const story = fc.record({
  zones: fc.tuple(fc.constantFrom(...ZONES), fc.constantFrom(...ZONES)),
  tasks: fc.array(terms, { minLength: 1, maxLength: 3 }),
  steps: fc.array(step, { minLength: 25, maxLength: 40 }),
});

const hhmm = (quarter) => iso(quarter * 15 * MINUTE).slice(11, 16);
const SITE_OF_DOOR = [0, 0, 1];

const WALL = { weekday: 'short', hour: 'numeric', minute: 'numeric', hourCycle: 'h23' };
const FORMATS = new Map(
  ZONES.map((timeZone) => [timeZone, new Intl.DateTimeFormat('en-US', { ...WALL, timeZone })]),
);

/** What the zone's clocks show, by the platform's own rules and none of the product's. */
function wallClock(timeZone, at) {
  const shown = FORMATS.get(timeZone).format(at);
  const [, day, hour, minute] = /(\w+)\D+(\d+):(\d+)/.exec(shown);
  return { day, quarter: (Number(hour) * 60 + Number(minute)) / 15 };
}

function isWithin(shifts, timeZone, at) {
  const { day, quarter } = wallClock(timeZone, at);
  const dayBefore = DAYS.at(DAYS.indexOf(day) - 1);
  return shifts.some(({ days, from, to }) =>
    from < to
      ? days.includes(day) && from <= quarter && quarter < to
      : (days.includes(day) && from <= quarter) || (days.includes(dayBefore) && quarter < to),
  );
}

/** A day before the zone's clocks next change, or a month on if they never do. */
function eveOfChange(timeZone, after) {
  const noon = Math.ceil(after / DAY) * DAY;
  for (let day = noon + DAY; day < noon + 300 * DAY; day += DAY)
    if (wallClock(timeZone, day + DAY).quarter !== wallClock(timeZone, day).quarter) return day;
  return noon + 30 * DAY;
}

test('the appliance and an offline lock reach the same decision, over random tasks, times, zones and revocations', async () => {
  const box = await startAccess();
  const { clock, dock } = box;
  // A token, since a session would not outlast the years that pass here.
  const { token } = await box.admin.post('/api-tokens', {
    name: 'T',
    roleId: 'role-administrator',
  });
  const admin = box.admin.withToken(token);
  const person = await box.addAccount({ roleId: 'role-visitor' });
  const origin = `http://127.0.0.1:${box.appliance.port}`;
  const seen = {};
  let made = 0;

  const play = async ({ zones, tasks: drawn, steps }) => {
    clock.skip(eveOfChange(zones[0], clock.now()) - clock.now());
    const line = { origin, token: '' };
    const phone = new SimulatedPhone(line);
    const signIn = async () => {
      line.token = (await box.anonymous.signIn(person.username, USER_PASSWORD)).token;
    };
    const addKey = async (holderId) => {
      const row = await admin.post('/keys', { deviceNo: `RANDOMKEY${++made}`, holderId });
      return Object.assign(new KeyFirmware(row.secret, row.deviceNo), { id: row.id });
    };
    const [key, messenger] = [await addKey(person.id), await addKey(null)];
    const sites = [];
    for (const timeZone of zones) sites.push(await admin.addSite({ timeZone, code: `R${++made}` }));
    const locks = [];
    await signIn();
    for (const place of SITE_OF_DOOR) {
      const fields = { siteId: sites[place].id, deviceNo: `RANDOMLOCK${++made}`, passive: true };
      locks.push(box.host(await admin.addLock(fields)));
      await phone.service(locks.at(-1));
    }

    const modelOf = (task) => {
      const startsAt = Math.floor(clock.now() / (15 * MINUTE)) * 15 * MINUTE + task.startsIn;
      return { ...task, startsAt, endsAt: startsAt + task.lasts };
    };
    const bodyOf = ({ doors, wholeSites, methods, startsAt, endsAt, shifts, passHours }) => ({
      siteIds: wholeSites ? [...new Set(doors.map((door) => sites[SITE_OF_DOOR[door]].id))] : [],
      lockIds: wholeSites ? [] : doors.map((door) => locks[door].id),
      byKey: methods.includes('key'),
      byBluetooth: methods.includes('bluetooth'),
      startsAt: iso(startsAt),
      endsAt: iso(endsAt),
      hours: shifts?.map((s) => `${s.days} ${hhmm(s.from)}-${hhmm(s.to)}`).join('; ') ?? null,
      passHours,
    });
    const tasks = drawn.map(modelOf);
    for (const task of tasks) {
      const given = { ...bodyOf(task), name: `Random ${++made}`, userIds: [person.id] };
      task.id = (await admin.post('/authorizations', given)).id;
    }
    const state = { lockdowns: [], lost: false };
    const shouldOpen = ({ door, method }, at) =>
      !state.lockdowns[SITE_OF_DOOR[door]] &&
      !(method === 'key' && state.lost) &&
      tasks.some(
        (task) =>
          !task.ended &&
          task.methods.includes(method) &&
          task.doors.some((own) =>
            task.wholeSites ? SITE_OF_DOOR[own] === SITE_OF_DOOR[door] : own === door,
          ) &&
          task.startsAt <= at &&
          at < task.endsAt &&
          (!task.shifts || isWithin(task.shifts, zones[SITE_OF_DOOR[door]], at)),
      );

    const tryDoor = async (asked) => {
      const lock = locks[asked.door];
      const bearer = asked.method === 'key' ? key : phone.app;
      // Someone else brings the lock what the appliance has for it.
      lock.act((firmware) => messenger.touch(firmware));
      await dock.sync(messenger);
      lock.act((firmware) => messenger.touch(firmware));
      if (asked.refreshed)
        await (bearer === key ? dock.sync(key) : signIn().then(() => phone.refresh()));

      const { items } = await admin.read(`/access/can-open?userId=${person.id}&lockId=${lock.id}`);
      const answer = items.find(
        ({ method, keyNo }) => method === asked.method && (keyNo ?? key.keyNo) === key.keyNo,
      );
      const verdict = lock.act((firmware) => bearer.open(firmware));
      expect(answer.allowed, 'the appliance').toBe(shouldOpen(asked, clock.now()));
      // With old passes a lock may refuse what has been granted since, but never the reverse.
      if (asked.refreshed || verdict.allowed)
        expect(verdict.allowed, 'the lock').toBe(answer.allowed);
      if (asked.refreshed && verdict.reason === 'outside-hours')
        expect(answer.reason).toBe('outside-hours');
      seen[verdict.reason] = (seen[verdict.reason] ?? 0) + 1;
      clock.skip(MINUTE);
    };

    await dock.sync(key);
    await phone.refresh();
    for (const next of steps) {
      const task = tasks[(next.end ?? next.edit ?? 0) % tasks.length];
      const isOn = !task.ended && clock.now() < task.endsAt;
      if (next.attempt) await tryDoor(next.attempt);
      else if (next.wait) {
        // To a quarter hour, or to the last millisecond before one.
        clock.skip(next.wait - (clock.now() % (15 * MINUTE)) + 15 * MINUTE - next.early);
      } else if ('end' in next && isOn) {
        await admin.post('/authorizations/end', { ids: [task.id] });
        task.ended = true;
      } else if ('edit' in next && isOn) {
        Object.assign(task, modelOf(next.terms));
        await admin.patch(`/authorizations/${task.id}`, bodyOf(task));
      } else if ('toggleLockdown' in next) {
        const place = next.toggleLockdown;
        const id = state.lockdowns[place];
        if (id) await admin.post(`/lockdowns/${id}/lift`, { liftNote: 'Over' });
        const given = { siteId: sites[place].id, reason: 'Random' };
        state.lockdowns[place] = id ? undefined : (await admin.post('/lockdowns', given)).id;
      } else if (next.suspend) {
        for (const status of ['disabled', 'normal'])
          await admin.patch(`/accounts/${person.id}`, { status });
      } else if (next.lose && !state.lost) {
        await admin.post(`/keys/${key.id}/report-lost`);
        state.lost = true;
      } else if (next.reissue && !state.lost) {
        await admin.post(`/keys/${key.id}/hand-back`);
        await admin.post(`/keys/${key.id}/issue`, { holderId: person.id });
      }
    }
    for (const lock of locks) lock.act((firmware) => messenger.touch(firmware));
    await dock.sync(messenger);
    for (const lock of locks) lock.stop();
  };

  await fc.assert(fc.asyncProperty(story, play), {
    seed: SEED,
    numRuns: THOROUGH ? 80 : 24,
    endOnFailure: true,
  });
  expect((await admin.read('/open-records?illegal=false')).total).toBe(seen.task);
  for (const reason of [
    'task',
    'no-task',
    'outside-hours',
    'not-yet',
    'expired',
    'revoked',
    'lockdown',
  ])
    expect(seen[reason], reason).toBeGreaterThan(3);
}, 180_000);
