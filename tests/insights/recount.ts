import { runSql } from '../support/folders.ts';
import { HOUR } from '../support/manual-clock.ts';

/* The statistics again, from the raw rows and Intl alone. It shares no code with the appliance. */

const QUARTER = HOUR / 4;

function daysOf(timeZone, firstDay, lastDay) {
  const format = new Intl.DateTimeFormat('sv-SE', { timeZone });
  const days = new Map();
  for (
    let at = Date.parse(firstDay) - 15 * HOUR;
    at < Date.parse(lastDay) + 39 * HOUR;
    at += QUARTER
  ) {
    const day = format.format(at);
    if (day >= firstDay && day <= lastDay)
      days.set(day, { day, from: days.get(day)?.from ?? at, to: at + QUARTER });
  }
  return [...days.values()];
}

/** For each section: what each row adds within one day, and the keys under which. */
const PARTS = {
  openings: ({ rows, isIn, timeZone }) =>
    rows.open_records
      .filter(({ openedAt, deletedAt }) => isIn(openedAt) && !deletedAt)
      .map(({ siteId, userId, method, openedAt, illegal }) => ({
        ...{ siteId, people: [userId], amounts: { openings: 1, illegal } },
        method: method ?? 'other',
        hour: String(
          Number(new Date(openedAt).toLocaleString('en-GB', { timeZone, hour: '2-digit' })),
        ),
      })),
  alarms: ({ rows, isIn }) =>
    rows.alarms
      .filter(({ firstRaisedAt }) => isIn(firstRaisedAt))
      .map(({ siteId, type, level, status, firstRaisedAt, acknowledgedAt, clearedAt }) => ({
        ...{ siteId, type, level },
        amounts: {
          alarms: 1,
          acknowledged: Number(!!acknowledgedAt),
          acknowledgeMs: acknowledgedAt ? acknowledgedAt - firstRaisedAt : 0,
          repaired: Number(!!clearedAt),
          repairMs: clearedAt ? clearedAt - firstRaisedAt : 0,
          lifted: Number(status === 'lifted'),
        },
      })),
  availability: ({ rows, isIn, overlap }) => [
    ...rows.service_spans.map((span) => ({
      siteId: span.siteId,
      amounts: { watchedMs: overlap(span) },
    })),
    ...rows.outages.map((outage) => ({
      ...{ siteId: outage.siteId, cause: outage.cause },
      amounts: { downMs: overlap(outage), outages: Number(isIn(outage.startedAt)) },
    })),
  ],
  orders: ({ rows, isIn }) =>
    rows.work_orders
      .filter(({ createdAt }) => isIn(createdAt))
      .map(({ siteId, type, status, createdAt, completedAt, endsAt, leadId, taskId }) => ({
        ...{ siteId, type, status, crew: taskId ? [leadId] : [] },
        amounts: {
          orders: 1,
          completed: Number(!!completedAt),
          completionMs: completedAt ? completedAt - createdAt : 0,
          late: Number(completedAt > endsAt),
          cancelled: Number(status === 'cancelled'),
        },
      })),
  energy: ({ rows, day }) =>
    rows.energy_days
      .filter((row) => row.day === day)
      .map(({ siteId, wh }) => ({ siteId, amounts: { wh } })),
};

const TABLES = [
  'sites',
  'open_records',
  'alarms',
  'service_spans',
  'outages',
  'work_orders',
  'energy_days',
];

function sumOf(parts) {
  const sums = {};
  for (const { amounts } of parts)
    for (const [measure, amount] of Object.entries(amounts))
      if (amount) sums[measure] = (sums[measure] ?? 0) + amount;
  return sums;
}

const byKey = (parts, keyOf) =>
  Object.fromEntries(
    [...new Set(parts.map(keyOf))]
      .map((key) => [key, sumOf(parts.filter((part) => keyOf(part) === key))])
      .filter(([key, sums]) => key !== undefined && Object.keys(sums).length > 0),
  );

/** `counts(part, site)` says which rows are the viewer's. Nothing after `cut` is counted, and zeros are left out. */
export function recount(
  { folder, clock },
  section,
  { timeZone, firstDay, lastDay, cut = Infinity, counts, dimensions = [] },
) {
  const rows = Object.fromEntries(
    TABLES.map((table) => [table, runSql(folder, `select * from ${table}`)]),
  );
  const siteOf = (id) => rows.sites.find((site) => site.id === id);
  const parts = daysOf(timeZone, firstDay, lastDay).flatMap(({ day, from, to: end }) => {
    const to = Math.min(end, cut);
    const isIn = (time) => time >= from && time < to;
    const overlap = ({ startedAt, endedAt }) =>
      Math.max(0, Math.min(endedAt ?? Infinity, to, clock.now()) - Math.max(startedAt, from));
    return PARTS[section]({ rows, isIn, overlap, day, timeZone })
      .filter((part) => counts(part, siteOf(part.siteId)))
      .map((part) => ({
        ...part,
        day,
        site: part.siteId,
        district: siteOf(part.siteId).districtId ?? 'none',
      }));
  });
  return {
    total: sumOf(parts),
    days: byKey(parts, ({ day }) => day),
    by: Object.fromEntries(dimensions.map((name) => [name, byKey(parts, (part) => part[name])])),
  };
}

/** A reply in the same shape. */
export function asRecounted({ total, days, by = {} }) {
  const partsOf = (items) =>
    items.map((item) => ({
      ...item,
      amounts: Object.fromEntries(Object.keys(total).map((name) => [name, item[name]])),
    }));
  return {
    total: sumOf([{ amounts: total }]),
    days: byKey(partsOf(days), ({ day }) => day),
    by: Object.fromEntries(
      Object.entries(by).map(([name, shares]) => [name, byKey(partsOf(shares), ({ key }) => key)]),
    ),
  };
}
