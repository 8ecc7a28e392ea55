import { type Fields, plainOptions } from './fields.ts';
import type { Resource } from './resource.ts';
import { alarms } from './resources/alarms.ts';
import { common } from './resources/common.ts';
import { energyDays } from './resources/energy.ts';
import { outages } from './resources/offline.ts';
import { openRecords } from './resources/open-records.ts';
import { workOrders } from './resources/work-orders.ts';
import { type Text, text } from './text.ts';

export const MAX_PERIOD_DAYS = 3660;
/** How many sites a reply ranks, unless it is asked for all. */
export const TOP_SITES = 10;

export const PRESETS = {
  today: text('Today', '今天'),
  yesterday: text('Yesterday', '昨天'),
  '7d': text('Last 7 days', '近 7 天'),
  '30d': text('Last 30 days', '近 30 天'),
  '90d': text('Last 90 days', '近 90 天'),
  month: text('This month', '本月'),
  'last-month': text('Last month', '上月'),
  year: text('This year', '今年'),
};

export type Preset = keyof typeof PRESETS;

const date = (label: Text) => ({ kind: 'text', format: 'date', input: 'optional', label }) as const;

export const placeFilters = {
  districtId: { ...common.district, input: 'optional' },
  customerId: { ...common.customer, input: 'optional' },
  siteId: { ...common.site, input: 'optional' },
} as const satisfies Fields;

export const periodFields = {
  period: {
    kind: 'choice',
    input: 'optional',
    label: text('Period', '统计周期'),
    options: plainOptions(PRESETS),
  },
  from: date(text('First day', '开始日期')),
  to: date(text('Last day', '结束日期')),
  ...placeFilters,
} as const satisfies Fields;

export const statisticsFields = {
  ...periodFields,
  compare: {
    kind: 'flag',
    input: 'optional',
    initial: true,
    label: text('Compare with the period before', '与上一周期对比'),
  },
  allSites: {
    kind: 'flag',
    input: 'optional',
    initial: false,
    label: text('List every site', '列出全部站点'),
  },
} as const satisfies Fields;

export type Filters = Record<string, string>;

/** ISO 8601 instants. `to` is the first that is not part of it. */
export interface Span {
  from: string;
  to: string;
}

const within =
  (field: string, more?: Filters) =>
  ({ from, to }: Span): Filters => ({ [`${field}From`]: from, [`${field}To`]: to, ...more });

interface Section {
  title: Text;
  resource: Resource;
  /** Each measure, with the filters of the list behind it. Sites are ranked by the first. */
  measures: Record<string, (span: Span) => Filters>;
}

export const SECTIONS = {
  openings: {
    title: text('Openings', '开门'),
    resource: openRecords,
    measures: { openings: within('openedAt'), illegal: within('openedAt', { illegal: 'true' }) },
  },
  availability: {
    title: text('Availability', '可用率'),
    resource: outages,
    measures: {
      downMs: within('during'),
      watchedMs: within('during'),
      outages: within('startedAt'),
    },
  },
  alarms: {
    title: text('Alarms', '告警'),
    resource: alarms,
    measures: {
      alarms: within('firstRaisedAt'),
      acknowledged: within('firstRaisedAt', { acknowledged: 'true' }),
      acknowledgeMs: within('firstRaisedAt', { acknowledged: 'true' }),
      repaired: within('firstRaisedAt', { active: 'false' }),
      repairMs: within('firstRaisedAt', { active: 'false' }),
      lifted: within('firstRaisedAt', { status: 'lifted' }),
    },
  },
  orders: {
    title: text('Work orders', '工单'),
    resource: workOrders,
    measures: {
      orders: within('createdAt'),
      completed: within('createdAt', { completed: 'true' }),
      completionMs: within('createdAt', { completed: 'true' }),
      late: within('createdAt', { completed: 'true', overdue: 'true' }),
      cancelled: within('createdAt', { status: 'cancelled' }),
    },
  },
  energy: { title: text('Energy', '能耗'), resource: energyDays, measures: { wh: within('at') } },
} as const satisfies Record<string, Section>;

/** For a measure that is no count: the field of its list that adds up to it. */
export const SUMMED: Record<string, string | undefined> = {
  downMs: 'durationS',
  acknowledgeMs: 'acknowledgeS',
  repairMs: 'repairS',
  completionMs: 'completionS',
  wh: 'kWh',
};

export type SectionName = keyof typeof SECTIONS;
export const SECTION_NAMES = Object.keys(SECTIONS) as SectionName[];

export type Measure<Name extends SectionName> = {
  [One in SectionName]: keyof (typeof SECTIONS)[One]['measures'] & string;
}[Name];
export type Amounts<Name extends SectionName> = Record<Measure<Name>, number>;

export interface Period extends Span {
  /** Dates in the reply's time zone. */
  firstDay: string;
  lastDay: string;
  /** How much of it has passed. */
  hours: number;
}

export type Day<Name extends SectionName> = Span & { day: string } & Amounts<Name>;

/** One value of a breakdown. `filter` narrows the section's list to it. */
export type Share<Name extends SectionName> = Amounts<Name> & {
  key: string;
  name: string;
  filter: Filters;
};

export interface Sums<Name extends SectionName> {
  period: Period;
  total: Amounts<Name>;
  days: Day<Name>[];
}

export interface Statistics<Name extends SectionName = SectionName> extends Sums<Name> {
  section: Name;
  timeZone: string;
  asOf: string;
  /** The district, customer and site that were asked for, as a list's filters. */
  filter: Filters;
  by: Record<string, Share<Name>[]>;
  /** `isPartial` when records begin well after it does, so that it is no fair measure. */
  previous: (Sums<Name> & { isPartial: boolean }) | null;
}
