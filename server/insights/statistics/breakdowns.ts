import { sql } from 'kysely';
import { NO_DISTRICT } from '../../contract/resources/common.ts';
import {
  type Amounts,
  type SectionName,
  type Share,
  TOP_SITES,
} from '../../contract/statistics.ts';
import { type Language, text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import { inParts } from '../../system/pacing.ts';
import type { Grid } from '../rollups/series.ts';
import type { Tally } from '../rollups/tally.ts';
import type { SlotsByDistrict } from './population.ts';

const UNPLACED = text('No district', '未分区域');
const IDS_PER_QUERY = 2000;

type Shares = Share<SectionName>[];
type AnyGrid = Grid<SectionName>;

/** The amounts of one day, site or member, which has one place in `sums` for each measure. */
export function amountsAt({ measures }: AnyGrid, sums: Float64Array, place: number) {
  const amounts: Record<string, number> = {};
  for (const [step, measure] of (measures as string[]).entries())
    amounts[measure] = sums[place * measures.length + step] ?? 0;
  return amounts as Amounts<SectionName>;
}

/** Every member of each dimension, in its own order. */
export function byDimensions(grid: AnyGrid, { byCell }: Tally, language: Language) {
  const width = grid.measures.length;
  const breakdowns = Object.entries(grid.dimensions).map(([name, members], dimension) => {
    const sums = new Float64Array(members.length * width);
    for (const [cell, amount] of byCell.entries())
      if (amount)
        (sums[grid.memberOf(cell, dimension) * width + (cell % width)] as number) += amount;
    const shares: Shares = members.flatMap(({ key, label, filter }, place) =>
      filter ? { key, name: label[language], filter, ...amountsAt(grid, sums, place) } : [],
    );
    return [name, shares] as const;
  });
  return Object.fromEntries(breakdowns);
}

/** The places that have anything, the largest in the first measure first. */
function ranked(sums: Float64Array, width: number, places: number[]) {
  const steps = [...Array(width).keys()];
  const hasAny = (place: number) => steps.some((step) => sums[place * width + step]);
  const first = (place: number) => sums[place * width] ?? 0;
  return places.filter(hasAny).sort((a, b) => first(b) - first(a) || a - b);
}

/** Each site counts for its own district only, so that the districts add up to the total. */
export async function byDistrict(
  { reads }: Core,
  grid: AnyGrid,
  { bySite }: Tally,
  sites: SlotsByDistrict,
  language: Language,
): Promise<Shares> {
  const width = grid.measures.length;
  const keys = [...sites.keys()];
  const sums = new Float64Array(keys.length * width);
  for (const [place, slots] of [...sites.values()].entries())
    for (const slot of slots)
      for (let step = 0; step < width; step++)
        (sums[place * width + step] as number) += bySite[slot * width + step] ?? 0;
  const rows = await reads
    .selectFrom('districts')
    .select(['id', 'name'])
    .select(
      sql<number>`(select count(*) from districts as child where child."parentId" = districts.id)`.as(
        'children',
      ),
    )
    .execute();
  const districts = new Map(rows.map((row) => [row.id, row]));
  return ranked(sums, width, [...keys.keys()]).map((place) => {
    const key = keys[place] ?? NO_DISTRICT;
    const { name = UNPLACED[language], children } = districts.get(key) ?? {};
    const filter = { [children === 0 ? 'districtId' : 'ownDistrictId']: key };
    return { key, name, filter, ...amountsAt(grid, sums, place) };
  });
}

export async function bySite(
  { reads, slowReads }: Core,
  grid: AnyGrid,
  tally: Tally,
  sites: SlotsByDistrict,
  listsAll: boolean,
): Promise<Shares> {
  const all = ranked(tally.bySite, grid.measures.length, [...sites.values()].flat());
  const shares: Shares = [];
  for (const slots of inParts(listsAll ? all : all.slice(0, TOP_SITES), IDS_PER_QUERY)) {
    const query = reads
      .selectFrom('site_slots')
      .innerJoin('sites', 'sites.id', 'siteId')
      .select(['slot', 'id', 'name'])
      .where('slot', 'in', slots);
    const rows = await (listsAll ? slowReads.all(query) : query.execute());
    const named = new Map(rows.map((row) => [row.slot, row]));
    for (const slot of slots) {
      const { id: key = '', name = '' } = named.get(slot) ?? {};
      shares.push({ key, name, filter: { siteId: key }, ...amountsAt(grid, tally.bySite, slot) });
    }
  }
  return shares;
}
