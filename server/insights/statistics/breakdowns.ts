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
import type { Tally } from '../rollups/summing.ts';
import type { Place } from './population.ts';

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
  const hasAny = (place: number) => sums.subarray(place * width, (place + 1) * width).some(Boolean);
  const first = (place: number) => sums[place * width] ?? 0;
  return places.filter(hasAny).sort((a, b) => first(b) - first(a) || a - b);
}

/** Each site counts for its own district only, so that the districts add up to the total. */
export async function byDistrict(
  { reads }: Core,
  grid: AnyGrid,
  { bySite }: Tally,
  sites: Place[],
  language: Language,
): Promise<Shares> {
  const width = grid.measures.length;
  const keys = [...new Set(sites.map(({ districtId }) => districtId))];
  const places = new Map(keys.map((key, place) => [key, place]));
  const sums = new Float64Array(keys.length * width);
  for (const { slot, districtId } of sites) {
    const start = (places.get(districtId) ?? 0) * width;
    for (let step = 0; step < width; step++)
      (sums[start + step] as number) += bySite[slot * width + step] ?? 0;
  }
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
  return ranked(sums, width, [...places.values()]).map((place) => {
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
  sites: Place[],
  listsAll: boolean,
): Promise<Shares> {
  const ids = new Map(sites.map(({ slot, id }) => [slot, id]));
  const all = ranked(tally.bySite, grid.measures.length, [...ids.keys()]);
  const shares: Shares = [];
  for (const slots of inParts(listsAll ? all : all.slice(0, TOP_SITES), IDS_PER_QUERY)) {
    const keys = slots.map((slot) => ids.get(slot) ?? '');
    const query = reads.selectFrom('sites').select(['id', 'name']).where('id', 'in', keys);
    const rows = await (listsAll ? slowReads.all(query) : query.execute());
    const names = new Map(rows.map(({ id, name }) => [id, name]));
    for (const [place, key] of keys.entries()) {
      const amounts = amountsAt(grid, tally.bySite, slots[place] ?? 0);
      shares.push({ key, name: names.get(key) ?? '', filter: { siteId: key }, ...amounts });
    }
  }
  return shares;
}
