import type { KeyFirmware } from '../../../firmware/key.ts';
import { calmSurroundings, type Surroundings } from '../../../firmware/sensors.ts';
import { HOUR_MS } from '../calendar.ts';
import { type Door, isOnRounds, isShut } from '../doors.ts';
import type { DemoSite } from '../estate.ts';
import type { DutyDesk } from './duty-desk.ts';
import type { Stage } from './stage.ts';
import { hourAtShare, type Visits } from './visits.ts';

const PER_DAY = { conditions: 1.5, incidents: 0.3 };

/** Something around a lock that its sensors raise an alarm for. */
export interface Condition {
  weight: number;
  change: Partial<Surroundings>;
  hours: [least: number, most: number];
  remedy: [string, string];
  only?: DemoSite['type'];
  /** It comes of the afternoon's heat or of people, and so not at night. */
  byDay?: boolean;
  ordered?: number;
}

export const MAINS_FAILURE: Condition = {
  weight: 24,
  change: { primaryFeed: false, backupFeed: false },
  hours: [0.4, 7],
  remedy: ['市电已恢复', 'the mains is back'],
  ordered: 0.4,
};

export const FLOOD: Condition = {
  weight: 5,
  change: { flood: true },
  hours: [1.5, 8],
  remedy: ['已排水并封堵', 'drained and sealed'],
  ordered: 0.9,
};

// biome-ignore format: a row for each
const CONDITIONS: Condition[] = [
  MAINS_FAILURE,
  FLOOD,
  { weight: 11, only: 'server-room', byDay: true, change: { temperature: 42 }, hours: [1, 6], remedy: ['空调已重启', 'the air conditioner was restarted'], ordered: 0.7 },
  { weight: 5, only: 'cross-box', byDay: true, change: { temperature: 62 }, hours: [0.7, 4], remedy: ['已清理风扇', 'the fan was cleaned'], ordered: 0.5 },
  { weight: 14, only: 'server-room', change: { humidity: 94 }, hours: [1.5, 10], remedy: ['已开启除湿', 'the dehumidifier is on'] },
  { weight: 15, only: 'server-room', change: { humidity: 4 }, hours: [1, 8], remedy: ['已调整加湿', 'the humidifier was turned up'] },
  { weight: 4, only: 'server-room', change: { temperature: -1 }, hours: [0.5, 3], remedy: ['探头已移离出风口', 'the probe was moved from the vent'] },
  { weight: 3, change: { smoke: true }, hours: [0.2, 1], remedy: ['施工扬尘，无火情', 'dust from building work, and no fire'] },
  { weight: 5, byDay: true, change: { boxOpen: true }, hours: [0.3, 3], remedy: ['锁盖已拧紧', 'the cover was screwed down'] },
  { weight: 9, only: 'cross-box', byDay: true, change: { vibration: 160 }, hours: [0.2, 1.5], remedy: ['附近道路施工', 'road works nearby'] },
  { weight: 3, only: 'cross-box', change: { tilt: 19 }, hours: [4, 20], remedy: ['底座已加固', 'the base was made good'], ordered: 1 },
];

/** What goes wrong at a site, and comes right again. */
export class Mishaps {
  private readonly troubled = new Set<Door>();

  constructor(
    private readonly stage: Stage,
    private readonly visits: Visits,
    private readonly desk: DutyDesk,
  ) {}

  planDay(midnight: number) {
    const { stage } = this;
    const { chance } = stage;
    const byDay = () => midnight + hourAtShare(chance.next()) * HOUR_MS;
    for (let left = chance.count(PER_DAY.conditions, 0.7); left > 0; left--) {
      const condition = chance.pick(CONDITIONS, ({ weight }) => weight) ?? MAINS_FAILURE;
      const at = condition.byDay ? byDay() : midnight + chance.between(0, 24) * HOUR_MS;
      stage.planAhead(at, () => this.befall(condition));
    }
    if (chance.happens(PER_DAY.incidents)) stage.planAhead(byDay(), () => this.incident());
  }

  /** It is over by the present, whose own faults are the locks' quirks. */
  async befall(condition: Condition, door = this.victim(condition.only)) {
    const { stage } = this;
    const { change, hours, remedy, ordered } = condition;
    const lastsMs = stage.chance.skewed(...hours) * HOUR_MS;
    const endsAt = Math.min(stage.now + lastsMs, stage.hoursAgo(0.2));
    if (!door || !this.isCalm(door) || endsAt < stage.now + HOUR_MS / 10) return;
    this.troubled.add(door);
    await this.sense(door, change);
    await this.desk.attend([door], { endsAt, remedy, ordered });
    stage.plan(endsAt, () => {
      this.troubled.delete(door);
      const calm = Object.entries(calmSurroundings()).filter(([name]) => name in change);
      return this.sense(door, Object.fromEntries(calm));
    });
  }

  /** Some are more prone than others, so that a ranking of sites has a head. */
  victim(only?: DemoSite['type']): Door | undefined {
    const { chance, cast } = this.stage;
    const candidates = cast.doors.filter(
      (door) =>
        (!only || door.site.type === only) &&
        Object.keys(door.quirks).length === 0 &&
        !door.site.lockedDown &&
        this.isCalm(door),
    );
    return chance.pick(candidates, (door) => (cast.doors.indexOf(door) % 7 === 3 ? 4 : 1));
  }

  async breakIn(door: Door): Promise<void> {
    const { stage } = this;
    if (!isShut(door)) return stage.after(10, () => this.breakIn(door));
    stage.quietly(door, (firmware) => firmware.senseDoor(true));
    stage.after(4, () => this.visits.shut(door));
    const remedy: [string, string] = ['已现场核查，无损失', 'checked on site, nothing missing'];
    await this.desk.attend([door], { endsAt: stage.now + 1.5 * HOUR_MS, remedy });
  }

  /** A new alarm of its would reach the desk at once, and be an alarm of its own. */
  private isCalm(door: Door): boolean {
    return (
      !this.troubled.has(door) && !this.desk.awaitsRepair(door) && this.visits.canCommand(door)
    );
  }

  /** Shaking takes a while to count, and to count as over. */
  private sense(door: Door, change: Partial<Surroundings>) {
    const { stage } = this;
    if ('vibration' in change) {
      stage.quietly(door, (firmware) => firmware.senseSurroundings(change));
      stage.pass(35);
    }
    return stage.report(door, (firmware) => firmware.senseSurroundings(change));
  }

  private incident() {
    const { chance, cast, now, end } = this.stage;
    const door = this.victim('cross-box');
    if (!door || !isOnRounds(door) || !isShut(door) || end - now < 6 * HOUR_MS) return;
    const stranger = cast.crew.technicians.find(({ district }) => district !== door.site.district);
    const kinds = [
      { weight: 3, happen: () => this.leaveOpen(door) },
      { weight: 2, happen: () => this.jam(door) },
      { weight: 1, happen: () => stranger && this.keepTrying(door, stranger.phone.app) },
    ];
    return chance.pick(kinds, ({ weight }) => weight)?.happen();
  }

  private async leaveOpen(door: Door) {
    const { stage } = this;
    const [technician] = stage.cast.crew.within(door);
    const stayMin = stage.chance.between(80, 200);
    const endsAt = stage.now + (stayMin / 60) * HOUR_MS;
    if (!technician) return;
    await this.visits.open(door, technician, technician.habit, stayMin);
    stage.after(60.1, async () => {
      await stage.report(door);
      await this.desk.attend([door], { endsAt });
    });
  }

  private async jam(door: Door) {
    const { stage } = this;
    const { crew } = stage.cast;
    const [technician] = crew.within(door);
    const { bolt } = door.lock.firmware;
    if (!technician) return;
    const app = await crew.bearerFor(technician, 'bluetooth', door);
    const endsAt = stage.now + stage.chance.between(0.3, 0.7) * HOUR_MS;
    bolt.obstructed = true;
    this.visits.present(door, app);
    await this.desk.attend([door], { endsAt, remedy: ['已清除异物', 'the bolt was freed'] });
    stage.plan(endsAt, async () => {
      bolt.obstructed = false;
      const [mender = technician] = crew.within(door);
      crew.arrive(mender, door);
      this.visits.present(door, await crew.bearerFor(mender, 'bluetooth', door), 0);
    });
  }

  private keepTrying(door: Door, bearer: KeyFirmware) {
    for (let attempt = 0; attempt < 5; attempt++) this.visits.present(door, bearer);
    const remedy: [string, string] = ['维护员走错站点', 'a technician was at the wrong site'];
    return this.desk.attend([door], { endsAt: this.stage.now + HOUR_MS / 3, remedy });
  }
}
