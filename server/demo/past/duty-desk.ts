import type { Level } from '../../contract/alarms.ts';
import { HOUR_MS, isDaytime, MINUTE_MS } from '../calendar.ts';
import type { Door } from '../doors.ts';
import { demoText } from '../seed.ts';
import type { Orders } from './orders.ts';
import type { Stage } from './stage.ts';

const MINUTES_TO_ACKNOWLEDGE: Record<Level, [least: number, most: number]> = {
  critical: [1, 7],
  major: [2, 24],
  minor: [5, 60],
  warning: [10, 120],
};
const SLOWER_AT_NIGHT = 1.6;
/** What passes sooner than this is over before anyone could be sent. */
const WORTH_AN_ORDER_MS = 2.5 * HOUR_MS;

export interface Trouble {
  endsAt: number;
  /** How it was put right, in Chinese and English. An alarm that lifts itself needs none. */
  remedy?: [string, string];
  /** The share of those that last for which a crew is sent. */
  ordered?: number;
}

/** The operator on duty, who acknowledges each alarm, and processes it or sends someone. */
export class DutyDesk {
  private readonly noticed = new Set<string>();

  constructor(
    private readonly stage: Stage,
    private readonly orders: Orders,
  ) {}

  /** An alarm there has a work order that is not yet archived. */
  awaitsRepair({ siteId }: Door): boolean {
    return (this.orders.repairsUntil.get(siteId) ?? 0) > this.stage.now;
  }

  /** The alarms of these locks that have come since it last looked. */
  async notice(doors: Door[]) {
    await this.stage.settle();
    const pending = await this.stage.cast.appliance.core.reads
      .selectFrom('alarms')
      .select(['id', 'level', 'raisedAt'])
      .where('status', '=', 'pending')
      .where(
        'deviceId',
        'in',
        doors.map(({ id }) => id),
      )
      .execute();
    const fresh = pending.filter(({ id, raisedAt }) => !this.noticed.has(`${id} ${raisedAt}`));
    for (const { id, raisedAt } of fresh) this.noticed.add(`${id} ${raisedAt}`);
    return { ids: fresh.map(({ id }) => id), level: fresh[0]?.level };
  }

  async attend(doors: Door[], { endsAt, remedy, ordered = 0 }: Trouble) {
    const { stage } = this;
    const { chance } = stage;
    const { ids, level } = await this.notice(doors);
    const [door] = doors;
    if (!level || !door) return;
    const slowness = isDaytime(stage.now) ? 1 : SLOWER_AT_NIGHT;
    const seenAt =
      stage.now + chance.skewed(...MINUTES_TO_ACKNOWLEDGE[level]) * slowness * MINUTE_MS;
    const opinion = remedy ? demoText(...remedy) : demoText('已恢复', 'restored');
    if (endsAt - seenAt > WORTH_AN_ORDER_MS && chance.happens(ordered)) {
      const remark = demoText('告警抢修', 'attend to the alarm');
      return stage.plan(seenAt, async () => {
        if (await this.areFree(ids)) await this.orders.repair(ids, door, endsAt, remark, opinion);
      });
    }
    stage.plan(seenAt, () => this.acknowledge(ids));
    if (remedy)
      stage.plan(Math.max(endsAt, seenAt) + chance.skewed(3, 40) * MINUTE_MS, () =>
        this.handle(ids, { deed: 'processed', opinion }),
      );
  }

  acknowledge(ids: string[]) {
    return this.handle(ids, { deed: 'acknowledged' });
  }

  private handle(ids: string[], deed: { deed: 'acknowledged' | 'processed'; opinion?: string }) {
    const { appliance, operator } = this.stage.cast;
    return appliance.core.writes.run((tx) =>
      appliance.alarms.handling.handle(tx, ids, deed, operator.caller.actor),
    );
  }

  /** One may have lifted itself meanwhile, or be the return of one that has its order. */
  private async areFree(ids: string[]) {
    const alarms = await this.stage.cast.appliance.core.reads
      .selectFrom('alarms')
      .select(['status', 'orderStage'])
      .where('id', 'in', ids)
      .execute();
    return alarms.every(({ status, orderStage }) => status !== 'lifted' && !orderStage);
  }
}
