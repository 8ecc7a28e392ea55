import type { KeyFirmware } from '../../../firmware/key.ts';
import type { Method } from '../../contract/access.ts';
import type { Acting } from '../acting.ts';
import { HOUR_MS, isWeekend, MINUTE_MS } from '../calendar.ts';
import type { Technician } from '../crew.ts';
import { busynessOf, type Door, isOnRounds, isShut } from '../doors.ts';
import type { Stage } from './stage.ts';

/** From midnight: how busy each hour of a working day is. */
const HOURS = [0, 0, 0, 0, 0, 0, 0, 1, 5, 11, 12, 7, 2, 5, 10, 11, 8, 4, 2, 1.2, 0.7, 0, 0, 0];
const VISITS_PER_DAY = { weekday: 16, weekend: 5 };
/** Visits come in rounds, which share a commit. The last week's are smaller, since its hours are looked at singly. */
const ROUND_SIZE = { usual: 3.2, lastWeek: 1.2 };
/** Of the visits on rounds. The rest are made with what the technician carries. */
const COMMANDED = { scan: 0.08, remote: 0.06 };
const REASONS = ['inspection', 'inspection', 'patching', 'patching', 'repair', 'construction'];
/** Less than a cabinet's door-open timeout. */
const LONGEST_STAY_MS = 55 * MINUTE_MS;
/** How long the site that is locked down has been so. */
export const LOCKDOWN_HOURS = 0.4;

/** People opening doors. */
export class Visits {
  private rounds: number[] = [];

  constructor(private readonly stage: Stage) {}

  /** `growth` is how busy this day is against the usual. */
  planDay(midnight: number, growth: number) {
    const { stage } = this;
    const visits = growth * VISITS_PER_DAY[isWeekend(midnight) ? 'weekend' : 'weekday'];
    const size = ROUND_SIZE[midnight > stage.hoursAgo(7 * 24) ? 'lastWeek' : 'usual'];
    const count = stage.chance.count(visits / size, 0.08);
    // One in each equal share of the day's work, so that no morning is left empty by chance.
    this.rounds = Array.from({ length: count }, (_, place) => {
      return midnight + hourAtShare((place + stage.chance.next()) / count) * HOUR_MS;
    });
    for (const at of this.rounds)
      for (let left = stage.chance.count(size, 0.3); left > 0; left--)
        stage.planAhead(at, () => this.onRounds());
  }

  /** By scan or from the console, if the lock can be reached, and otherwise with what they carry. */
  async open(door: Door, technician: Technician, method: Method, stayMin?: number) {
    const { crew, operator } = this.stage.cast;
    if (!isShut(door)) return;
    const isCommand = method === 'scan' || method === 'remote';
    const isSent = isCommand && this.canCommand(door);
    if (!isSent || method === 'scan') crew.arrive(technician, door);
    if (isSent)
      return this.command(door, method === 'scan' ? technician.acting : operator, method, stayMin);
    if (door.quirks.passive) return this.carry(door, technician);
    this.present(
      door,
      await crew.bearerFor(technician, isCommand ? technician.habit : method, door),
      stayMin,
    );
  }

  canCommand({ quirks, deviceNo }: Door): boolean {
    return !quirks.sleepS && this.stage.cast.appliance.devices.links.canReach(deviceNo);
  }

  async command(door: Door, { caller }: Acting, method: 'scan' | 'remote', stayMin?: number) {
    const { stage } = this;
    const { unlock } = stage.cast.appliance.access;
    const { firmware } = door.lock;
    const given = { reason: stage.chance.pick(REASONS) ?? '', override: false, admitted: null };
    if (!this.canCommand(door) || !isShut(door)) return;
    stage.quietly(door);
    const { lastSeq } = firmware.log;
    await (method === 'scan'
      ? unlock.scan(caller, door.id, given)
      : unlock.send(caller, door.id, given));
    await stage.until(() => firmware.bolt.isDrawing || firmware.log.lastSeq > lastSeq);
    this.enter(door, stayMin);
  }

  /** A lock that is up to date needs none of the mail that a key carries. */
  present(door: Door, bearer: KeyFirmware, stayMin?: number) {
    this.stage.quietly(door, (firmware) => {
      const lacksList = bearer.passes.some(
        ({ message }) => message.list > firmware.guard.listVersion,
      );
      if (lacksList) bearer.open(firmware);
      else firmware.present(bearer.presentationFor(firmware, firmware.challenge()));
    });
    this.enter(door, stayMin);
  }

  /** Goes in if the bolt has been drawn. Without `stayMin`, a room's door is shut behind them and a cabinet stands open. */
  enter(door: Door, stayMin?: number) {
    const { stage } = this;
    stage.pass(stage.chance.between(2, 5));
    const isIn = stage.quietly(door, (firmware) => {
      if (firmware.bolt.isDrawn) firmware.senseDoor(true);
      return firmware.bolt.doorOpen;
    });
    if (!isIn) return;
    if (stayMin) stage.after(stayMin, () => this.shut(door));
    else if (door.site.type === 'cross-box' && stayMin !== 0)
      stage.plan(this.leavingTime(), () => this.shut(door));
    else {
      stage.pass(stage.chance.between(5, 14));
      this.shut(door);
    }
  }

  shut(door: Door) {
    this.stage.quietly(door, (firmware) => firmware.senseDoor(false));
    this.stage.pass(3);
    this.stage.quietly(door);
  }

  private onRounds() {
    const { chance, cast } = this.stage;
    const door = chance.pick(cast.doors.filter(isOnRounds), busynessOf);
    const technician =
      door && chance.pick(cast.crew.within(door), ({ habit }) => (habit === 'key' ? 3 : 2));
    const commanded = (['scan', 'remote'] as const).find((one) => chance.happens(COMMANDED[one]));
    const isBarred = door?.site.lockedDown && this.stage.now > this.stage.hoursAgo(LOCKDOWN_HOURS);
    if (door && technician && !isBarred)
      return this.open(door, technician, commanded ?? technician.habit);
  }

  /** A passive lock is given its mail, and its records are taken away, by whoever opens it. */
  private async carry(door: Door, { acting, phone }: Technician) {
    await acting.signInAgain();
    await phone.refresh();
    door.lock.act((firmware) => phone.app.open(firmware));
    this.enter(door, 0);
    door.lock.act((firmware) => phone.app.collect(firmware));
    await phone.refresh();
  }

  /** With the next round if that is soon, since a commit of its own would cost as much as the visit. */
  private leavingTime(): number {
    const { now, chance } = this.stage;
    const next = this.rounds.find((at) => at > now + 3 * MINUTE_MS) ?? Infinity;
    return next - now < LONGEST_STAY_MS ? next : now + chance.between(20, 50) * 1000;
  }
}

/** The hour by which this share of a day's visits has been made. */
export function hourAtShare(share: number): number {
  let left = share * HOURS.reduce((sum, weight) => sum + weight);
  for (const [hour, weight] of HOURS.entries()) {
    if (left < weight) return hour + left / weight;
    left -= weight;
  }
  return HOURS.findLastIndex(Boolean) + 1;
}
