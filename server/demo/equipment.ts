import { every } from '../../drivers/clock.ts';
import { type Emulation, emulate } from '../../simulator/equipment/emulate.ts';
import type { EmulatedUnit } from '../../simulator/equipment/unit.ts';
import type { Appliance } from '../appliance.ts';
import { APPLIANCE } from '../identity/rights.ts';
import { storeNamed } from '../resources/store.ts';
import { newSecret } from '../system/secrets.ts';
import { inventPast } from './equipment-past.ts';
import { type DemoDevice, EQUIPMENT, equipmentNoOf } from './equipment-plan.ts';
import { type Installed, world } from './equipment-world.ts';
import { meterReadings } from './meters.ts';
import { creatorFor, type Estate } from './seed.ts';
import { lastBoardOf } from './updates.ts';

const POLL_S = 10;
const DRIFT_EVERY_MS = 10_000;
const PRESS_EVERY_MS = 2000;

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
    const siteId = estate?.sites[plan.site]?.id ?? '';
    const id = estate
      ? await install(appliance, plan, { ...connection, deviceNo, siteId })
      : await reconnect(appliance, plan, deviceNo, connection);
    if (id) installed.push({ id, deviceNo, siteId, plan, unit });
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
    installed,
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
