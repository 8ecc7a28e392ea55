import type { Transferred } from '../../contract/work.ts';
import type { Values } from '../../http/validate.ts';
import { isoTime } from '../../system/iso-time.ts';
import type { Acting } from '../acting.ts';
import { DAY_MS, HOUR_MS, isOtherMonday, isWeekend, MINUTE_MS, midnightOf } from '../calendar.ts';
import type { Technician } from '../crew.ts';
import type { Door } from '../doors.ts';
import { isPriority } from '../estate.ts';
import { demoText } from '../seed.ts';
import type { Stage } from './stage.ts';
import type { Visits } from './visits.ts';

const ROUTINE_PER_WEEKDAY = 0.95;
const SHARES = { late: 0.13, cancelled: 0.06 };

const job = (weight: number, type: string, remark: [string, string], result: [string, string]) => ({
  weight,
  plan: { type, remark: demoText(...remark) },
  result: demoText(...result),
});

const JOBS = [
  job(6, 'inspection', ['月度巡检', 'monthly inspection'], ['一切正常', 'all in order']),
  job(2, 'maintenance', ['更换空调滤网', 'change the air filters'], ['已更换', 'changed']),
  job(2, 'maintenance', ['蓄电池放电测试', 'battery discharge test'], ['容量合格', 'passed']),
  job(2, 'installation', ['新增传输设备', 'fit transmission gear'], ['已开通', 'in service']),
  job(1, 'repair', ['照明故障', 'the lights are out'], ['已修复', 'repaired']),
  job(1, 'other', ['资产盘点', 'asset count'], ['账实相符', 'all accounted for']),
];

/** One work order, and the steps that its people take. */
export class Order {
  constructor(
    private readonly stage: Stage,
    readonly id: string,
    private readonly door: Door,
    private readonly lead: Acting,
    private readonly endsAt: number,
  ) {}

  review(step: string, body?: Values) {
    return this.stage.cast.operator.perform(`/work-orders/:id/${step}`, body, this.id);
  }

  work(step: string, body?: Values) {
    return this.lead.perform(`/work-orders/:id/${step}`, body, this.id);
  }

  approve() {
    return this.review('approve', { leadId: this.lead.accountId, endsAt: isoTime(this.endsAt) });
  }

  /** Without `degreesOff`, from 5 to 45 m away, by site. */
  signIn(degreesOff = 0.00005 + (this.door.site.latitude % 0.00041)) {
    const { longitude, latitude } = this.door.site;
    return this.work('sign-in', { longitude: longitude + degreesOff, latitude, accuracyM: 12 });
  }

  complete(result: string) {
    return this.work('complete', { result, leftOpen: true });
  }
}

interface Course {
  arrivesAt: number;
  leavesAt: number;
  result: string;
  onSite?(): unknown;
}

/** Work orders from their making to their archiving. */
export class Orders {
  /** By site. An alarm that came back meanwhile would join the old one, and spoil its times. */
  readonly repairsUntil = new Map<string, number>();

  constructor(
    private readonly stage: Stage,
    private readonly visits: Visits,
  ) {}

  /** Planned work, which is mostly in the rooms that nobody enters without an order. */
  planDay(midnight: number, growth: number) {
    const { stage } = this;
    const { chance, cast } = stage;
    if (isWeekend(midnight)) return;
    const firstDoors = cast.doors.filter(
      ({ deviceNo, quirks, site }) => deviceNo.endsWith('1') && !quirks.isNew && !site.lockedDown,
    );
    for (let left = chance.count(ROUTINE_PER_WEEKDAY * growth, 0.6); left > 0; left--) {
      const door = chance.pick(firstDoors, ({ site }) =>
        isPriority(site) ? 30 : site.type === 'server-room' ? 3 : 0.3,
      );
      if (door)
        stage.planAhead(midnight + chance.between(8.2, 13.5) * HOUR_MS, () => this.routine(door));
    }
  }

  async make(door: Door, lead: Acting, hours: number, plan: Values) {
    const { stage } = this;
    const endsAt = stage.now + hours * HOUR_MS;
    const terms = { siteId: door.siteId, leadId: lead.accountId, endsAt: isoTime(endsAt) };
    const { id } = await stage.cast.operator.perform('/work-orders', { ...terms, ...plan });
    return new Order(stage, id, door, lead, endsAt);
  }

  async transfer(ids: string[], door: Door, lead: Acting, hours: number, remark: string) {
    const { stage } = this;
    const endsAt = stage.now + hours * HOUR_MS;
    const plan = { ids, leadId: lead.accountId, endsAt: isoTime(endsAt), remark };
    const { items } = await stage.cast.operator.perform<Transferred>('/alarms/transfer', plan);
    return new Order(stage, items[0]?.id ?? '', door, lead, endsAt);
  }

  /** An order for alarms whose cause is put right at `mendedAt`. */
  async repair(ids: string[], door: Door, mendedAt: number, remark: string, result: string) {
    const { chance, now } = this.stage;
    const technician = this.technicianFor(door);
    const arrivesAt = mendedAt - chance.between(20, 45) * MINUTE_MS;
    const course = { arrivesAt, leavesAt: mendedAt + chance.between(5, 20) * MINUTE_MS, result };
    const hours = this.hoursAllowed(course, Math.ceil((course.leavesAt - now) / HOUR_MS) + 2);
    const order = await this.transfer(ids, door, technician.acting, hours, remark);
    this.repairsUntil.set(door.siteId, this.reviewAfter(course.leavesAt) + HOUR_MS);
    this.carryOut(order, door, technician, course);
  }

  async routine(door: Door, onSite?: () => unknown) {
    const { stage } = this;
    const { chance } = stage;
    const technician = this.technicianFor(door);
    const { plan = {}, result = '' } = chance.pick(JOBS, ({ weight }) => weight) ?? {};
    const arrivesAt = stage.now + chance.between(40, 130) * MINUTE_MS;
    const leavesAt = arrivesAt + chance.between(45, 170) * MINUTE_MS;
    const course = { arrivesAt, leavesAt, result, onSite };
    const order = await this.make(door, technician.acting, this.hoursAllowed(course, 8), plan);
    const opinion = demoText('业主改期', 'the landlord has put it off');
    if (!onSite && chance.happens(SHARES.cancelled))
      stage.after(chance.between(20, 90), () => order.review('cancel', { opinion }));
    else this.carryOut(order, door, technician, course);
  }

  technicianFor({ site }: Door): Technician {
    const { chance, cast } = this.stage;
    const team = cast.crew.technicians.filter(({ district }) => district === site.district);
    const technician = chance.pick(team);
    if (!technician) throw new Error(`the demo has no technician in ${site.district}`);
    return technician;
  }

  /** Too few for some, whose work then ends late. */
  private hoursAllowed({ arrivesAt, leavesAt }: Course, usual: number): number {
    const { chance, now } = this.stage;
    return chance.happens(SHARES.late) ? ((arrivesAt + leavesAt) / 2 - now) / HOUR_MS : usual;
  }

  private carryOut(order: Order, door: Door, technician: Technician, course: Course) {
    const { stage } = this;
    const { arrivesAt, leavesAt, result, onSite } = course;
    stage.after(stage.chance.between(2, 12), () => order.approve());
    stage.plan(arrivesAt, async () => {
      await order.signIn();
      await this.letIn(door, technician);
      await onSite?.();
    });
    stage.plan(leavesAt, () => order.complete(result));
    stage.plan(this.reviewAfter(leavesAt), async () => {
      await stage.wake(stage.cast.appliance.work.waker);
      stage.after(stage.chance.between(1, 40), () => order.review('archive'));
    });
  }

  /**
   * When its crew's passes are withdrawn and it is archived: the next morning, but further back every second
   * Monday. Every lock is told of each round of withdrawals, which costs as much as 20 visits.
   */
  private reviewAfter(completedAt: number): number {
    const isReviewDay = (at: number) => isOtherMonday(at) || at > this.stage.hoursAgo(4 * 24);
    let at = midnightOf(completedAt + HOUR_MS) + DAY_MS + 9 * HOUR_MS;
    while (!isReviewDay(at)) at += DAY_MS;
    return at;
  }

  /** Each of the site's doors in turn. Someone whose phone or key was just far away is let in remotely. */
  async letIn(first: Door, technician: Technician) {
    const { visits } = this;
    const { chance, cast } = this.stage;
    const { crew, operator } = cast;
    const isNear = crew.within(first).includes(technician);
    const key = isNear && technician.habit === 'key' && chance.happens(0.3) && technician.key;
    // It may still hold the withdrawn pass of an earlier order.
    if (key) await crew.sync(key);
    for (const door of cast.doors.filter(({ site }) => site === first.site)) {
      if (key) await visits.open(door, technician, 'key', 0);
      else if (isNear && visits.canCommand(door)) await visits.open(door, technician, 'scan', 0);
      else if (!door.site.secondApproval) await visits.command(door, operator, 'remote', 0);
    }
  }
}
