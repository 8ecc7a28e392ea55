import { SimulatedLock } from '../../../simulator/simulated-lock.ts';
import { LOST_KEY_LOCKS } from '../access.ts';
import { HOUR_MS, MINUTE_MS } from '../calendar.ts';
import type { District } from '../districts.ts';
import type { Door } from '../doors.ts';
import type { DutyDesk } from './duty-desk.ts';
import { FLOOD, MAINS_FAILURE, type Mishaps } from './mishaps.ts';
import type { Stage } from './stage.ts';

const PER_DAY = 0.55;
const HOURS = [2.5, 36] as const;
const STORM = { daysAgo: 17, hour: 13, districts: ['xiaoshan', 'binjiang', 'shangcheng'] };
/** An offline alarm waits this long. */
const NOTICED_AFTER_MIN = 1.1;

/** Links that are lost, and come back. */
export class Outages {
  constructor(
    private readonly stage: Stage,
    private readonly mishaps: Mishaps,
    private readonly desk: DutyDesk,
  ) {}

  planDay(midnight: number) {
    const { stage } = this;
    for (let left = stage.chance.count(PER_DAY, 0.8); left > 0; left--)
      stage.planAhead(midnight + stage.chance.between(0, 24) * HOUR_MS, () => {
        const door = this.mishaps.victim();
        const hours = stage.chance.skewed(...HOURS);
        return (
          door &&
          this.interrupt(
            this.wiredAt(({ site }) => site === door.site),
            hours,
            0.15,
          )
        );
      });
  }

  /** It crosses the south-east in an afternoon, and the last site is back at about midnight. */
  planStorm() {
    const { stage, mishaps } = this;
    const { chance } = stage;
    const inPath = (district: District) => STORM.districts.includes(district);
    const sites = new Set(
      this.wiredAt(({ site }) => inPath(site.district)).map(({ site }) => site),
    );
    for (const site of sites) {
      const doors = this.wiredAt((door) => door.site === site);
      const at = stage.on(STORM.daysAgo, STORM.hour + chance.between(0, 2.5));
      const harm = chance.pick([MAINS_FAILURE, MAINS_FAILURE, FLOOD, undefined, undefined]);
      if (harm) stage.plan(at, () => mishaps.befall({ ...harm, hours: [9, 12] }, doors[0]));
      stage.plan(at + 10 * MINUTE_MS, () => this.interrupt(doors, chance.between(4, 8.5)));
    }
  }

  /** For these hours, or until shortly before the present. */
  async interrupt(wanted: Door[], hours: number, ordered = 0) {
    const { stage } = this;
    const endsAt = Math.min(stage.now + hours * HOUR_MS, stage.hoursAgo(0.1));
    if (endsAt < stage.now + 2 * MINUTE_MS) return;
    const doors = await this.cut(wanted.filter((door) => !this.desk.awaitsRepair(door)));
    if (doors.length === 0) return;
    this.whenAlarmed(() => this.desk.attend(doors, { endsAt, ordered }));
    stage.plan(endsAt, () => this.restore(doors));
  }

  whenAlarmed(then: () => unknown) {
    const { stage } = this;
    stage.after(NOTICED_AFTER_MIN, async () => {
      await stage.wake(stage.cast.appliance.alarms.engine.waker);
      await then();
    });
  }

  /** Returns those that were connected. Unless `unheard`, each is heard from once more first. */
  async cut(wanted: Door[], { unheard = false } = {}) {
    const { stage } = this;
    const doors = wanted.filter(({ lock }) => lock instanceof SimulatedLock && lock.isConnected);
    if (doors.length === 0) return doors;
    await Promise.all(doors.map((door) => (unheard ? stage.settle() : stage.report(door))));
    for (const { lock } of doors) if (lock instanceof SimulatedLock) lock.disconnect();
    const online = stage.cast.appliance.core.reads
      .selectFrom('lock_states')
      .select('lockId')
      .where('online', '=', 1)
      .where(
        'lockId',
        'in',
        doors.map(({ id }) => id),
      );
    await stage.until(async () => !(await online.executeTakeFirst()));
    return doors;
  }

  async restore(doors: Door[]) {
    await Promise.all(doors.map(({ lock }) => lock instanceof SimulatedLock && lock.connect()));
    await this.stage.settle();
  }

  /** Healthy locks with a connection of their own. */
  private wiredAt(where: (door: Door) => boolean): Door[] {
    return this.stage.cast.doors.filter(
      (door) =>
        where(door) &&
        door.lock instanceof SimulatedLock &&
        Object.keys(door.quirks).length === 0 &&
        !LOST_KEY_LOCKS.includes(door.deviceNo),
    );
  }
}
