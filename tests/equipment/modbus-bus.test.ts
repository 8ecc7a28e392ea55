import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { DeviceFault } from '../../drivers/equipment/fault.ts';
import { Poller } from '../../drivers/equipment/poller.ts';
import { openSerial } from '../../drivers/equipment/streams.ts';
import { findRtuReply, findTcpReply, withCrc, withHeader } from '../../drivers/modbus/framing.ts';
import { modbusResponder } from '../../simulator/equipment/modbus.ts';
import { ManualClock } from '../support/manual-clock.ts';
import { bytes, modbusBench, modbusProfile, scripted, valuesIn } from '../support/modbus.ts';

const causeOf = (promise) =>
  promise.then(
    () => 'none',
    ({ message }) => message,
  );
const asked = (peer, count) => expect.poll(() => peer.requests.length).toBe(count);
const sensorSays = (unit, tenths) => bytes(`0${unit} 04 04 00 ${tenths.toString(16)} 01 00`);

test('a dead unit holds up no other on its bus, is backed off, and returns unaided', async () => {
  const bench = modbusBench();
  const { clock } = bench;
  const units = new Map([1, 2, 3, 4, 5].map((address) => [address, bench.unit('xy-md02')]));
  const endpoint = await bench.onTcp(modbusResponder(units, 'rtu'));
  const polled = [...units.keys()].map((address) => {
    const device = bench.driver('xy-md02', endpoint, { address });
    const one = { device, heardAt: 0, answers: 0, poller: undefined };
    one.poller = new Poller(device, clock, 5000, address / 7, {
      polled(outcome) {
        one.answers++;
        if (outcome.samples) one.heardAt = clock.elapsed();
      },
      crashed: expect.unreachable,
    });
    onTestFinished(() => one.poller.stop());
    one.poller.wake();
    return one;
  });
  const [dead, ...living] = polled;
  // The clock stands while a unit that will answer is being asked.
  const quiet = async () => {
    const awaited = () =>
      polled.some(
        (one) => one.device.sent.length > one.answers && (one !== dead || !units.get(1).silent),
      );
    const isDue = () => polled.some(({ poller }) => poller.dueAt <= clock.elapsed());
    const isWaitingOnDead = () => units.get(1).silent && dead.device.sent.length > dead.answers;
    do await new Promise(setImmediate);
    while (awaited() || (isDue() && !isWaitingOnDead()));
  };
  const live = async (seconds, check = () => {}) => {
    for (let step = 0; step < seconds * 4; step++) {
      await quiet();
      check();
      clock.advance(250);
    }
    await quiet();
  };

  await live(10);
  units.get(1).silent = true;
  await live(60);
  expect(dead.poller).toMatchObject({ online: false, isBackedOff: true });
  const askedBefore = dead.device.sent.length;
  await live(240, () => {
    for (const { heardAt } of living) expect(clock.elapsed() - heardAt).toBeLessThan(10_000);
  });
  expect(dead.device.sent.length - askedBefore).toBeLessThanOrEqual(5);
  expect(living.map(({ poller }) => poller.tally.late)).toEqual([0, 0, 0, 0]);

  clock.advance(1000);
  await quiet();
  units.get(1).silent = false;
  await live(62);
  expect(dead.poller.online).toBe(true);
});

test('a reply from another unit, or one that comes after the timeout, is nobody’s reading', async () => {
  const bench = modbusBench();
  const peer = scripted();
  const device = bench.driver('xy-md02', await bench.onTcp(peer.responder), { framing: 'tcp' });
  const replyTo = (place, body) =>
    peer.reply(withHeader(peer.requests[place].readUInt16BE(0), body));

  const mismatched = causeOf(device.read());
  await asked(peer, 1);
  replyTo(0, sensorSays(2, 0x11));
  expect(await mismatched).toBe('wrong-unit 2');

  const late = causeOf(device.read());
  await asked(peer, 2);
  bench.clock.advance(1000);
  expect(await late).toBe('no-answer');
  bench.clock.advance(1000);
  const next = device.read();
  await asked(peer, 3);
  replyTo(1, sensorSays(1, 0x22));
  replyTo(2, sensorSays(1, 0x33));
  expect(valuesIn(await next).temperature).toBe(5.1);
});

test('on RS485 a late reply is not taken for the next unit’s, and echoes, noise and split frames do no harm', async () => {
  const bench = modbusBench();
  const peer = scripted();
  const endpoint = await bench.onTcp(peer.responder);
  const [slow, next] = [1, 2].map((address) => bench.driver('xy-md02', endpoint, { address }));
  const [first, second] = [causeOf(slow.read()), next.read()];
  await asked(peer, 1);
  bench.clock.advance(1000);
  await asked(peer, 2);
  const noisy = [
    peer.requests[1],
    withCrc(sensorSays(1, 0x11)),
    bytes('00 FF 02 04'),
    withCrc(sensorSays(2, 0x22)),
  ];
  for (const byte of Buffer.concat(noisy)) {
    peer.reply(Buffer.of(byte));
    await new Promise(setImmediate);
  }
  expect([await first, valuesIn(await second).temperature]).toEqual(['no-answer', 3.4]);
});

test('a command goes ahead of the polls, and one that the bus kept waiting is never sent', async () => {
  const bench = modbusBench();
  const peer = scripted();
  const endpoint = await bench.onTcp(peer.responder);
  const sensors = [2, 3].map((address) => bench.driver('xy-md02', endpoint, { address }));
  const board = bench.driver('waveshare-relay', endpoint);
  const polls = sensors.map((sensor) => causeOf(sensor.read()));
  await asked(peer, 1);
  const switching = board.write('do1', 1);
  peer.reply(withCrc(sensorSays(2, 0x11)));
  await asked(peer, 2);
  expect(peer.requests[1]).toEqual(bytes('01 05 00 00 FF 00 8C 3A'));
  peer.reply(peer.requests[1]);
  await switching;

  await asked(peer, 3);
  const pulsing = causeOf(board.pulse('do1', 3000));
  bench.clock.skip(6000);
  peer.reply(withCrc(sensorSays(3, 0x11)));
  expect(await Promise.all([...polls, pulsing])).toEqual(['none', 'none', 'too-late']);
  expect(peer.requests).toHaveLength(3);
});

test('neighbouring registers are read together, and one that the unit lacks costs only its own point', async () => {
  const bench = modbusBench();
  const full = modbusProfile('reference-air-conditioner');
  const older = { ...full, points: full.points.filter(({ id }) => id !== 'forcedCooling') };
  const units = new Map([
    [1, bench.unit(full)],
    [2, bench.unit(older)],
  ]);
  const endpoint = await bench.onTcp(modbusResponder(units, 'rtu'));
  const [whole, lacking] = [1, 2].map((address) => bench.driver(full, endpoint, { address }));

  const expected = valuesIn(await whole.read());
  expect([Object.keys(expected).length, whole.sent.length]).toEqual([21, 2]);
  expect(valuesIn(await lacking.read())).toEqual({ ...expected, forcedCooling: null });
  expect(await causeOf(bench.driver('danfoss-ekc', endpoint).read())).toBe('exception 2');
});

test('a model’s marker for “no sensor” is no reading', async () => {
  const bench = modbusBench();
  const peer = scripted();
  const { points, ...model } = modbusProfile('reference-air-conditioner');
  const envicool = modbusProfile('envicool').points.find(({ id }) => id === 'dcVoltage');
  const profile = { ...model, points: [points[0], { ...envicool, table: 'input', address: 1 }] };
  const reading = bench.driver(profile, await bench.onTcp(peer.responder)).read();
  await asked(peer, 1);
  peer.reply(withCrc(bytes('01 04 04 80 00 FF FF')));
  expect(valuesIn(await reading)).toEqual({ temperature: null, dcVoltage: null });
});

test('an adapter that is unplugged is named as the cause, and is used again once it is back', async () => {
  const bench = modbusBench();
  const responder = modbusResponder(new Map([[1, bench.unit('xy-md02')]]), 'rtu');
  const { serial, unplug } = await bench.onPty(responder);
  const device = bench.driver('xy-md02', { serial });
  expect(await causeOf(device.read())).toBe('none');
  await unplug();
  await expect.poll(() => causeOf(device.read())).toBe('no-such-port');
  await bench.onPty(responder, serial.path);
  expect(valuesIn(await device.read())).toEqual({ temperature: 26, humidity: 45 });
});

test('a path that is no serial device is not opened', async () => {
  const settings = { baud: 9600, parity: 'none', stopBits: 1 };
  expect(await causeOf(openSerial({ ...settings, path: 'package.json' }))).toBe('no-such-port');
});

test('garbage around a reply never hides it, and garbage alone gives a fault or nothing', () => {
  const request = bytes('01 04 00 01 00 02 20 0B');
  const reply = withCrc(sensorSays(1, 0x11));
  const garbage = fc.uint8Array({ maxLength: 60 });
  fc.assert(
    fc.property(garbage, garbage, (before, after) => {
      expect(findRtuReply(request, Buffer.concat([before, reply, after]))).toEqual(reply);
      try {
        findTcpReply(withHeader(0, request), Buffer.concat([Buffer.alloc(5), before]));
      } catch (fault) {
        expect(fault).toBeInstanceOf(DeviceFault);
      }
    }),
    { seed: 485, numRuns: 2000 },
  );
});

test('a command that waits for a shared bus is not sent once its device is closed', async () => {
  const bench = modbusBench();
  const peer = scripted();
  const endpoint = await bench.onTcp(peer.responder);
  const sensor = bench.driver('xy-md02', endpoint);
  const board = bench.driver('waveshare-relay', endpoint, { address: 2 });
  const read = sensor.read();
  await asked(peer, 1);
  const pulsed = causeOf(board.pulse('do1', 3000));
  board.close();
  peer.reply(withCrc(sensorSays(1, 200)));
  await read;
  expect(board.sent).toEqual([]);
  expect(await pulsed).toBe('too-late');
});

test('devices that are dead from the start are not all asked again in the same instant', async () => {
  const clock = new ManualClock();
  const dead = { read: () => Promise.reject(new DeviceFault('no-answer')) };
  const listener = { polled() {}, crashed: expect.unreachable };
  const pollers = [0, 0.25, 0.5].map((phase) => new Poller(dead, clock, 60_000, phase, listener));
  for (const poller of pollers) poller.wake();
  await expect
    .poll(() => pollers.map(({ dueAt }) => dueAt - clock.elapsed()))
    .toEqual([10_000, 7500, 5000]);
});
