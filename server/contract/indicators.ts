import type { Amounts, Measure, SectionName } from './statistics.ts';
import { type Text, text } from './text.ts';

export type Unit = 'count' | 'share' | 'duration' | 'kWh';

/** A figure that people read, worked out from a section's sums in the same way on screen, in a workbook and in a report. */
export interface Indicator<Name extends SectionName> {
  label: Text;
  /** A share is from 0 to 1, and a duration in seconds. */
  unit: Unit;
  /** Null when there is nothing to divide by. */
  value(amounts: Amounts<Name>): number | null;
  /** The measure whose list adds up to it. */
  behind: Measure<Name>;
  better?: 'higher' | 'lower';
}

const ratio = (part: number, whole: number) => (whole > 0 ? part / whole : null);

const count = <const Counted extends string>(behind: Counted, label: Text, better?: 'lower') =>
  ({
    label,
    unit: 'count',
    value: (amounts: Record<Counted, number>) => amounts[behind],
    behind,
    better,
  }) as const;

export const INDICATORS = {
  openings: {
    openings: count('openings', text('Openings', '开门次数')),
    illegal: count('illegal', text('Illegal openings', '非法开门'), 'lower'),
  },
  availability: {
    availability: {
      label: text('Availability', '设备可用率'),
      unit: 'share',
      value: ({ downMs, watchedMs }) => ratio(Math.max(0, watchedMs - downMs), watchedMs),
      behind: 'downMs',
      better: 'higher',
    },
    outages: count('outages', text('Outages', '离线次数'), 'lower'),
    downtime: {
      label: text('Time offline', '累计离线时长'),
      unit: 'duration',
      value: ({ downMs }) => downMs / 1000,
      behind: 'downMs',
      better: 'lower',
    },
  },
  alarms: {
    alarms: count('alarms', text('Alarms', '告警数'), 'lower'),
    timeToAcknowledge: {
      label: text('Mean time to acknowledge', '平均响应时长'),
      unit: 'duration',
      value: ({ acknowledgeMs, acknowledged }) => ratio(acknowledgeMs / 1000, acknowledged),
      behind: 'acknowledgeMs',
      better: 'lower',
    },
    timeToRepair: {
      label: text('Mean time to repair', '平均修复时长'),
      unit: 'duration',
      value: ({ repairMs, repaired }) => ratio(repairMs / 1000, repaired),
      behind: 'repairMs',
      better: 'lower',
    },
  },
  orders: {
    orders: count('orders', text('Work orders', '工单数')),
    completion: {
      label: text('Orders completed', '工单完成率'),
      unit: 'share',
      value: ({ completed, orders, cancelled }) => ratio(completed, orders - cancelled),
      behind: 'orders',
      better: 'higher',
    },
    late: count('late', text('Completed late', '超时完成'), 'lower'),
    timeToComplete: {
      label: text('Mean time to complete', '平均完成时长'),
      unit: 'duration',
      value: ({ completionMs, completed }) => ratio(completionMs / 1000, completed),
      behind: 'completionMs',
      better: 'lower',
    },
  },
  energy: {
    energy: {
      label: text('Energy', '用电量'),
      unit: 'kWh',
      value: ({ wh }) => wh / 1000,
      behind: 'wh',
    },
  },
} as const satisfies { [Name in SectionName]: Record<string, Indicator<Name>> };

export const indicatorsOf = <Name extends SectionName>(section: Name) =>
  Object.values(INDICATORS[section]) as Indicator<Name>[];

export const DIMENSIONS: Record<string, Text> = {
  method: text('Method', '开锁方式'),
  hour: text('Hour of the day', '时段'),
  type: text('Type', '类型'),
  level: text('Level', '级别'),
  cause: text('Cause', '原因'),
  status: text('Status', '状态'),
  district: text('District', '区域'),
  site: text('Site', '站点'),
};
