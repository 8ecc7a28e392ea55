import { type Cancel, type Clock, every, systemClock } from '../drivers/clock.ts';
import { KeyFirmware } from '../firmware/key.ts';
import type { ApplianceClient } from './appliance/client.ts';
import { SimulatedDock, SimulatedPhone } from './carriers.ts';
import { drift } from './equipment/drift.ts';
import { messageOf, SimulatorFault } from './fault.ts';
import { Fleet, type FleetMember } from './fleet.ts';
import type { Plan, PlannedSite } from './sources/plan.ts';
import { Buses } from './world/buses.ts';
import { connectionOf, Site } from './world/site.ts';
import { World } from './world/world.ts';

const DRIFT_EVERY_MS = 10_000;
const CONNECT_WITHIN_MS = 45_000;

export interface SimulationOptions {
  clock?: Clock;
  /** With it there are a dock and a phone, and locks go on from the epochs that the appliance knows. */
  client?: ApplianceClient;
}

async function withLaterEpochs(members: FleetMember[], client: ApplianceClient) {
  const known = new Map((await client.listAll('locks')).map((row) => [row.deviceNo, row.epoch]));
  return members.map((member) => ({
    ...member,
    epoch: Math.max(member.epoch ?? 1, Number(known.get(member.deviceNo) ?? 0) + 1),
  }));
}

function siteOf({ code, name, ...planned }: PlannedSite, fleet: Fleet, { units }: Buses) {
  return new Site({
    code,
    name,
    gateways: planned.gateways.flatMap(({ deviceNo }) => fleet.gateways.get(deviceNo) ?? []),
    doors: planned.locks.flatMap(({ deviceNo, gatewayNo = '', name, type }) => {
      const lock = fleet.locks.get(deviceNo);
      return lock ? { name, type, lock, gateway: fleet.gateways.get(gatewayNo) } : [];
    }),
    equipment: planned.equipment.flatMap(({ deviceNo, name }) => {
      const unit = units.get(deviceNo);
      return unit ? { deviceNo, name, unit } : [];
    }),
  });
}

/** A plan's devices, running. */
export class Simulation {
  private stopDrifting: Cancel | undefined;
  private cancelDeadline: Cancel | undefined;

  private constructor(
    readonly world: World,
    readonly fleet: Fleet,
    private readonly buses: Buses,
  ) {}

  /** Equipment is up at once; locks and gateways call on `connect`. */
  static async start(plan: Plan, { clock = systemClock, client }: SimulationOptions = {}) {
    const { sites, appliance } = plan;
    const planned = sites.flatMap(({ locks }) => locks);
    const members = client ? await withLaterEpochs(planned, client) : planned;
    const buses = await Buses.open(
      sites.flatMap(({ equipment }) => equipment),
      clock,
    );
    const fleet = new Fleet(
      members,
      sites.flatMap(({ gateways }) => gateways),
      clock,
    );
    const ofDock = appliance?.dockToken ? { ...appliance, token: appliance.dockToken } : undefined;
    const dockLine = client?.line ?? ofDock;
    const world = new World({
      clock,
      sites: sites.map((site) => siteOf(site, fleet, buses)),
      keys: new Map(
        plan.keys.map(({ deviceNo, secret, holder }) => [
          deviceNo,
          { firmware: new KeyFirmware(secret, deviceNo), holder },
        ]),
      ),
      dock: dockLine && new SimulatedDock(dockLine),
      phone: client && new SimulatedPhone(client.line),
    });
    return new Simulation(world, fleet, buses);
  }

  /** Resolves once every lock and gateway with a connection is online and has the time. If it fails, they keep trying. */
  connect(): Promise<void> {
    return new Promise<void>((resolve, reject) => {
      const giveUp = (cause: string) => reject(new SimulatorFault(cause));
      this.cancelDeadline = this.world.parts.clock.after(CONNECT_WITHIN_MS, () =>
        giveUp(this.hindrance()),
      );
      this.fleet.connect().then(resolve, (error) => giveUp(messageOf(error)));
    }).finally(() => this.cancelDeadline?.());
  }

  /** Gives each key its passes and each passive lock the time, as far as there is a dock and a phone. */
  async equip() {
    const { sites, keys, dock, phone } = this.world.parts;
    for (const { firmware } of keys.values()) await dock?.sync(firmware);
    for (const door of sites.flatMap(({ doors }) => doors))
      if (!connectionOf(door)) await phone?.service(door.lock);
  }

  /** From now on measurements wander, and someone goes in at each door that is unlocked. */
  liven() {
    const { clock } = this.world.parts;
    this.fleet.liven();
    this.stopDrifting = every(clock, DRIFT_EVERY_MS, () => {
      for (const unit of this.buses.units.values()) drift(unit, clock.now());
    });
  }

  async stop() {
    this.stopDrifting?.();
    this.cancelDeadline?.();
    this.world.messages.stop();
    this.fleet.stop();
    await this.buses.stop();
  }

  private hindrance(): string {
    for (const door of this.world.parts.sites.flatMap(({ doors }) => doors)) {
      const { deviceNo, time } = door.lock.firmware;
      if (connectionOf(door)?.isConnected && !time.trusted)
        return `${deviceNo} is connected, but has no time that it can trust. Check that trustedKey is this appliance’s, and any secret and gateway of the lock`;
    }
    return `the broker has not answered in ${CONNECT_WITHIN_MS / 1000} s`;
  }
}
