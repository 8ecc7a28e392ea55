import { type Clock, every } from '../../drivers/clock.ts';
import { DeviceFault } from '../../drivers/equipment/fault.ts';
import { drift, timeOfDay } from '../../simulator/equipment/drift.ts';
import { type Emulation, emulate } from '../../simulator/equipment/emulate.ts';
import { Room } from '../../simulator/equipment/room.ts';
import { EmulatedUnit } from '../../simulator/equipment/unit.ts';
import type { Appliance } from '../appliance.ts';
import { RAW_HOURS } from '../contract/equipment.ts';
import { type Poll, storePolls } from '../equipment/readings/history.ts';
import { APPLIANCE } from '../identity/rights.ts';
import { storeNamed } from '../resources/store.ts';
import { newSecret } from '../system/secrets.ts';
import { HOUR_MS, MINUTE_MS } from './calendar.ts';
import { type DemoDevice, EQUIPMENT, equipmentNoOf } from './equipment-plan.ts';
import { meterReadings } from './meters.ts';
import { creatorFor, type Estate } from './seed.ts';
import { lastBoardOf } from './updates.ts';

const READINGS_MS = 7 * 24 * HOUR_MS;
const POLL_S = 10;
const DRIFT_EVERY_MS = 10_000;
const PRESS_EVERY_MS = 2000;

interface Installed {
  id: string;
  plan: DemoDevice;
  unit: EmulatedUnit;
}

/** Emulates the demo's equipment. With an estate that is new, it adds the devices and a past for them. */
export async function startEquipment(appliance: Appliance, estate: Estate | undefined) {
  const { clock } = appliance.core;
  const emulations: Emulation[] = [];
  const installed: Installed[] = [];
  for (const [place, plan] of EQUIPMENT.entries()) {
    const deviceNo = equipmentNoOf(place);
    const emulation = await emulate(appliance.equipment.catalogue.get(plan.profile), clock, {
      deviceNo,
      secret: newSecret(),
      board: await lastBoardOf(appliance, deviceNo),
      way: wayOf(plan, appliance),
      trapPort: appliance.trapPort ?? undefined,
    });
    const { unit, connection } = emulation;
    emulations.push(emulation);
    // Silent, so that it sends no trap before it is known.
    unit.silent = true;
    unit.set({ ...plan.state, ...(unit.values.has('temperature') && { temperature: 30 }) });
    if (plan.load) unit.set(meterReadings(plan.load, clock.now()));
    unit.silent = !!plan.deadHours;
    if (plan.door) walkThrough(unit, `do${(plan.relays?.length ?? 0) + 1}`);
    const id = estate
      ? await install(appliance, plan, {
          ...connection,
          deviceNo,
          siteId: estate.sites[plan.site]?.id,
        })
      : await reconnect(appliance, plan, deviceNo, connection);
    if (id) installed.push({ id, plan, unit });
  }
  if (estate) await inventPast(appliance, installed);

  const { rooms, live } = world(installed, clock);
  const activities = [
    every(clock, DRIFT_EVERY_MS, live),
    // Somebody at the reader offers a new finger whenever one is asked for.
    every(clock, PRESS_EVERY_MS, () => {
      for (const { fsu } of emulations) fsu?.press(`finger ${fsu.reader.slot}`);
    }),
  ];
  live();
  return {
    count: installed.length,
    async stop() {
      for (const cancel of activities) cancel();
      for (const room of rooms) room.stop();
      await Promise.all(emulations.map(({ stop }) => stop()));
    },
  };
}

/** Somebody opens the door whenever its strike is released, and shuts it behind them. */
function walkThrough(unit: EmulatedUnit, strike: string) {
  unit.watch((point, value) => {
    if (point !== strike || value !== 1) return;
    unit.clock.after(1200, () => unit.set({ di1: 0 }));
    unit.clock.after(6000, () => unit.set({ di1: 1 }));
  });
}

function wayOf({ way }: DemoDevice, { fsuPort }: Appliance) {
  if (way === 'dial-in') return fsuPort ? { dialPort: fsuPort } : undefined;
  return way && { transport: way };
}

async function install(
  appliance: Appliance,
  { profile, name, relays = [], door }: DemoDevice,
  fields: Record<string, unknown>,
) {
  const create = creatorFor(appliance);
  const controllerId = await create('controllers', { ...fields, profile, name, pollS: POLL_S });
  const addRelay = (relay: string, doNo: number) =>
    create('relays', { number: `${fields.deviceNo}-${doNo}`, name: relay, controllerId, doNo });
  for (const [place, relay] of relays.entries()) await addRelay(relay, place + 1);
  if (door) {
    const wiring = {
      dialect: 'relay',
      relayId: await addRelay(door, relays.length + 1),
      doorInput: 1,
    };
    const lock = { deviceNo: 'DEMOSTRIKE', name: door, type: 'A1901', installState: 'in-service' };
    await create('locks', { ...lock, ...wiring, siteId: fields.siteId });
  }
  return controllerId;
}

/** Each run has new ports. A device that has been deleted, or pointed at something else, is left alone. */
async function reconnect(
  { core, writer, stores }: Appliance,
  { profile }: DemoDevice,
  deviceNo: string,
  connection: Emulation['connection'],
) {
  const row = await core.reads
    .selectFrom('controllers')
    .select(['id', 'host'])
    .where('deviceNo', '=', deviceNo)
    .where('profile', '=', profile)
    .where('deletedAt', 'is', null)
    .executeTakeFirst();
  if (!row || row.host !== (connection.host ?? null)) return undefined;
  await writer
    .update(storeNamed(stores, 'controllers'), APPLIANCE, row.id, connection)
    .catch((err) => core.log.warn({ err, deviceNo }, 'a demo device keeps its old port'));
  return row.id;
}

/** Each air conditioner cools a room, which the sensors at its site share. */
function world(installed: Installed[], clock: Clock) {
  const inRooms = new Set<EmulatedUnit>();
  const rooms = installed
    .filter(({ unit }) => unit.profile.kind === 'air-conditioner')
    .map(({ plan, unit }) => {
      const sensors = installed
        .filter(
          (other) =>
            other.plan.site === plan.site && ['sensor', 'fsu'].includes(other.unit.profile.kind),
        )
        .map((other) => other.unit);
      for (const one of [unit, ...sensors]) inRooms.add(one);
      return new Room(clock, unit, sensors, 31 + plan.site / 4);
    });
  const live = () => {
    for (const { plan, unit } of installed) {
      const metered = plan.load ? meterReadings(plan.load, clock.now()) : {};
      const cooled = inRooms.has(unit) ? ['temperature', 'supplyTemperature'] : [];
      drift(unit, clock.now(), [...cooled, ...Object.keys(metered)]);
      unit.set(metered);
    }
    for (const room of rooms) {
      room.outside = 26 + 6 * timeOfDay(clock.now());
      room.catchUp();
    }
  };
  return { rooms, live };
}

/** Twins of the units live through the week, and what they show is stored as polls would be. */
async function inventPast({ core, equipment }: Appliance, installed: Installed[]) {
  const end = core.clock.now() - MINUTE_MS;
  let at = end - READINGS_MS;
  const clock: Clock = { now: () => at, elapsed: () => at, after: () => () => {} };
  const twins = installed.map((one) => ({
    ...one,
    unit: new EmulatedUnit(one.unit.profile, clock),
  }));
  const { live } = world(twins, clock);
  const polls: Poll[] = [];
  for (let stepMs = 0; at <= end; at += stepMs) {
    const hoursAgo = (end - at) / HOUR_MS;
    stepMs = (hoursAgo > RAW_HOURS ? 60 : hoursAgo > 24 ? 30 : 6) * MINUTE_MS;
    live();
    for (const { id, plan, unit } of twins) {
      const [from, until] = plan.gapHours ?? [plan.deadHours ?? -1, -1];
      if (hoursAgo <= from && hoursAgo >= until) continue;
      const samples = [...unit.values].map(([point, value]) => ({ point, value }));
      polls.push({ controllerId: id, at, goodForMs: 2 * stepMs, samples });
    }
  }
  await core.writes.run(({ db }) => storePolls(db, polls));
  // What is dead shows its last values with their age.
  for (const { id } of installed.filter(({ plan }) => plan.deadHours)) {
    const { at = end, samples = [] } =
      polls.findLast(({ controllerId }) => controllerId === id) ?? {};
    const { assignment, profile } = await equipment.polling.require(id);
    const heard = { ...assignment, profile, at, outcome: { samples }, online: true };
    equipment.recorder.note(heard);
    equipment.recorder.note({
      ...heard,
      at: at + MINUTE_MS,
      outcome: { fault: new DeviceFault('no-answer') },
      online: false,
    });
  }
  await equipment.recorder.flush();
}
