import { expect, test } from 'vitest';
import { loadScenario, shippedScenarios } from '../../simulator/index.ts';
import { scenarioOf, startSimulated } from '../support/simulator.ts';

const passes = (outcome) => {
  expect(outcome.report).not.toMatch(/FAIL|not tidied/);
  expect(outcome.passed).toBe(true);
};

const fails = (outcome, report) =>
  expect(outcome).toEqual({ passed: false, report: expect.stringMatching(report) });

test.each([
  ['a room with equipment', 'SIM-0001', []],
  ['a cabinet behind a gateway', 'SIM-0002', ['break-in', 'lost-key', 'mains-failure']],
])('the shipped scenarios pass at %s, and leave nothing to do', async (_, site, again) => {
  const { admin, check } = await startSimulated({ fsuPort: 0 });
  const names = await shippedScenarios();
  expect(names).toEqual(['break-in', 'lost-key', 'mains-failure', 'normal-day', 'outage']);
  for (const name of [...names, ...again]) passes(await check(name, site));
  expect(await admin.list('/alarms?current=true')).toEqual([]);
  expect((await admin.list('/keys')).map(({ state }) => state).sort()).toEqual([
    'in-stock',
    'issued',
  ]);
  expect(await admin.list('/authorizations')).toHaveLength(1);
  expect(await admin.list('/set-aside-messages')).toEqual([]);
});

test('a broken installation fails, even where an earlier run has left the right rows', async () => {
  const { admin, check } = await startSimulated({ sites: 1 });
  passes(await check('break-in'));
  await admin.patch('/alarm-types/forced-door', { enabled: false });
  fails(
    await check('break-in'),
    /FAIL +A forced-door alarm is raised\n.*"forced-door".*\n.*no new alarm\n +4 more not tried/,
  );

  const [site] = await admin.list('/sites');
  const lockdown = await admin.post('/lockdowns', { siteId: site.id, reason: 'Left on' });
  fails(await check('normal-day'), /FAIL +The operator unlocks the door\n.*locked down/);
  fails(await check('lost-key'), /the lock refuses it: .+\n +FAIL +They go in/);
  await admin.post(`/lockdowns/${lockdown.id}/lift`, { liftNote: 'Over' });

  const [meter] = await admin.list('/controllers?profile=eastron-sdm120');
  await admin.patch(`/controllers/${meter.id}`, { address: 9 });
  fails(
    await check(
      scenarioOf(
        { do: 'wait', seconds: 40 },
        { expect: 'equipment', with: { online: true }, withinS: 1 },
      ),
    ),
    /"SIM0001E3", fault "no-answer"/,
  );
});

test('a wrong expectation fails and shows what is there; a misspelt one cannot pass by being absent', async () => {
  const { check } = await startSimulated({ sites: 1 });
  const afterFlood = (step) => check(scenarioOf({ do: 'flood' }, { withinS: 2, ...step }));
  passes(await afterFlood({ expect: 'alarm', with: { type: 'flood', active: true }, count: 2 }));
  fails(
    await afterFlood({ expect: 'alarm', with: { type: 'smoke' } }),
    /shows:\n +device "SIM0001L\d", type "flood"/,
  );
  fails(await afterFlood({ expect: 'alarm', count: 0 }), /expected no alarm/);
  fails(await afterFlood({ expect: 'alarm', count: 3 }), /expected 3 alarm/);
  fails(await afterFlood({ expect: 'alarm', with: { type: 'flod' }, count: 0 }), /422: type/);
  fails(await afterFlood({ expect: 'alarm', with: { tpye: 'flood' }, count: 0 }), /422: tpye/);
  fails(await afterFlood({ expect: 'lock', with: { flooded: true } }), /no field “flooded”/);
  fails(await afterFlood({ expect: 'lock', door: 7 }), /SIM-0001 has no door 7/);
});

test('equipment, bolts and clocks can be put wrong, and the appliance sees it', async () => {
  const { check } = await startSimulated({ sites: 1, fsuPort: 0 });
  const reads = (device, point, value) => ({
    expect: 'reading',
    device,
    point,
    with: { value },
    withinS: 60,
  });
  passes(
    await check(
      scenarioOf(
        { do: 'cut-mains' },
        reads('SIM0001E1', 'dcVoltage', 49.2),
        reads('SIM0001E3', 'acVoltage', 0),
        { expect: 'alarm', device: 'SIM0001E4', with: { type: 'power-lost' } },
        { do: 'restore-mains' },
        reads('SIM0001E3', 'acVoltage', 230),
        { do: 'set-point', device: 'SIM0001E2', point: 'compressorFault', value: 1 },
        { expect: 'alarm', with: { type: 'air-conditioner', active: true } },
        { do: 'jam-bolt', door: 2 },
        { do: 'present-key', door: 'SIM0001L2', key: 'SIMKEY001' },
        { expect: 'lock', door: 2, with: { lockState: 'jammed' } },
        { do: 'cut-network' },
        { do: 'skew-clock', minutes: 2880 },
        { do: 'present-key', key: 'SIMKEY001' },
        { do: 'restore-network' },
        { expect: 'refusal', door: 1, with: { cause: 'expired' } },
      ),
    ),
  );
});

test.each([
  [[{ do: 'flood' }], 'steps: none of them expects anything'],
  [[{ do: 'flod' }, { expect: 'site' }], /steps > no\. 1 > do: .*'flood'/],
  [[{ expect: 'alarm', within: 5 }], 'steps > no. 1: there is no field “within”'],
  [[{ do: 'set-battery' }, { expect: 'site' }], 'steps > no. 1 > percent: it is missing'],
])('a scenario with the steps %j is refused', async (steps, cause) => {
  await expect(loadScenario(scenarioOf(...steps))).rejects.toThrow(cause);
});

test('an unknown name lists the shipped scenarios', async () => {
  await expect(loadScenario('breakin')).rejects.toThrow('shipped ones are break-in, lost-key');
});
