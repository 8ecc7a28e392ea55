import { type Cancel, every } from '../../drivers/clock.ts';
import { openWith } from '../../simulator/carriers.ts';
import type { Fleet } from '../../simulator/fleet.ts';
import type { LockHost } from '../../simulator/lock-host.ts';
import { SimulatedLock } from '../../simulator/simulated-lock.ts';
import type { Appliance } from '../appliance.ts';
import { isDaytime, MINUTE_MS } from './calendar.ts';
import { Chance } from './chance.ts';
import type { Crew, Technician } from './crew.ts';
import { busynessOf, type Door, isOnRounds, isShut } from './doors.ts';
import { everLessOften } from './pace.ts';
import { wearBattery } from './past/anomalies.ts';

const VISIT_EVERY_MS = [20_000, 15 * MINUTE_MS] as const;
const WEAR_EVERY_MS = 20_000;
/** A cabinet stands open while someone works in it. */
const STAY_MS = [60_000, 200_000] as const;

/** What goes on while the demo runs: each lock's present fault, and visits that no anomaly rule minds. */
export class Life {
  private readonly chance = new Chance(Date.now() | 1);
  private readonly worksAt = new Set<LockHost>();
  private readonly activities: Cancel[] = [];

  constructor(
    private readonly appliance: Appliance,
    private readonly fleet: Fleet,
    private readonly doors: Door[],
    private readonly crew: Crew,
  ) {}

  async start() {
    const { fleet, doors, chance } = this;
    const { clock, log } = this.appliance.core;
    // What has been changed in a demo that is kept may stop its crew, and must not stop the demo.
    const report = (err: unknown) => log.info({ err }, 'a demo visit was refused');
    const wear = () => {
      for (const door of doors) wearBattery(door, 0);
    };
    wear();
    fleet.catchUp();
    for (const door of doors) {
      const { lock, quirks } = door;
      if (quirks.goesOffline && lock instanceof SimulatedLock) lock.disconnect();
      if (lock.firmware.bolt.doorOpen) {
        const leave = () => lock.act((firmware) => firmware.senseDoor(false));
        this.activities.push(clock.after(chance.between(1, 4) * MINUTE_MS, leave));
      } else if (quirks.obstructed) await this.jam(door).catch(report);
    }
    fleet.liven((lock) => (this.worksAt.delete(lock) ? chance.between(...STAY_MS) : undefined));
    this.activities.push(
      every(clock, WEAR_EVERY_MS, wear),
      everLessOften(clock, VISIT_EVERY_MS, () => this.visit().catch(report)),
    );
  }

  stop() {
    for (const cancel of this.activities) cancel();
  }

  private async jam(door: Door) {
    const technician = this.crew.technicians.find(
      ({ district }) => district === door.site.district,
    );
    door.lock.firmware.bolt.obstructed = true;
    if (technician) openWith(await this.crew.bearerFor(technician, 'bluetooth', door), door.lock);
  }

  /** At night nobody is about but those with an order. */
  private async visit() {
    const { chance, crew } = this;
    const { clock } = this.appliance.core;
    const free = this.doors.filter((door) => this.canBeVisited(door));
    if (!isDaytime(clock.now()) || chance.happens(0.2)) return this.visitUnderOrder(free);
    const inReach = free.filter((door) => isOnRounds(door) && crew.within(door).length > 0);
    const door = chance.pick(inReach, busynessOf);
    const technician = door && chance.pick(crew.within(door));
    if (!door || !technician) return;
    crew.arrive(technician, door);
    if (chance.happens(0.2)) return this.scan(door, technician);
    const bearer = await crew.bearerFor(technician, technician.habit, door);
    if (openWith(bearer, door.lock)?.allowed) this.stayAt(door);
  }

  private async visitUnderOrder(free: Door[]) {
    const { reads, clock } = this.appliance.core;
    const running = await reads
      .selectFrom('work_orders')
      .select(['siteId', 'leadId'])
      .where('status', '=', 'executing')
      .where('endsAt', '>', clock.now() + MINUTE_MS)
      .execute();
    const calls = free.flatMap((door) => {
      const leads = running.flatMap(({ siteId, leadId }) => (siteId === door.siteId ? leadId : []));
      const there = this.crew.within(door).filter(({ acting }) => leads.includes(acting.accountId));
      return there.map((technician) => ({ door, technician }));
    });
    const call = this.chance.pick(calls);
    if (!call) return;
    this.crew.arrive(call.technician, call.door);
    await this.scan(call.door, call.technician);
  }

  private async scan(door: Door, { acting }: Technician) {
    const given = { reason: 'patching', override: false };
    await this.appliance.access.unlock.scan(acting.caller, door.id, given);
    this.stayAt(door);
  }

  private stayAt({ site, lock }: Door) {
    if (site.type === 'cross-box') this.worksAt.add(lock);
  }

  private canBeVisited(door: Door): boolean {
    const { links } = this.appliance.devices;
    return (
      isShut(door) && !door.site.lockedDown && !door.quirks.sleepS && links.canReach(door.deviceNo)
    );
  }
}
