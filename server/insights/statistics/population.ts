import { sql } from 'kysely';
import type { Filters } from '../../contract/statistics.ts';
import type { Core } from '../../core.ts';
import { ALWAYS, allOf, flagOf } from '../../db/expressions.ts';
import { isSiteInScope, type Scope } from '../../identity/scope.ts';
import { districtFilter } from '../../sites/district-tree.ts';
import type { Series } from '../rollups/series.ts';
import type { Population } from '../rollups/summing.ts';

export type SlotsByDistrict = Map<string | null, number[]>;

/** As in the lists, a deleted site keeps its history, and a site's history goes with it to another district. */
export async function populationOf(
  { reads, slowReads }: Core,
  series: Series,
  scope: Scope,
  { districtId, customerId, siteId }: Filters,
): Promise<Population & { sites: SlotsByDistrict }> {
  const beyond = series.beyond?.(scope);
  const inScope = isSiteInScope(scope, 'sites');
  // A row for each district, since thousands of rows would take longer to hand over than to read.
  const groups = await slowReads.all(
    reads
      .selectFrom('sites')
      .innerJoin('site_slots', 'site_slots.siteId', 'sites.id')
      .select(['districtId', flagOf(inScope).as('inScope')])
      .select(sql<string>`string_agg(cast(slot as text), ',')`.as('slots'))
      .where(
        allOf([
          beyond ? ALWAYS : inScope,
          districtId ? districtFilter().districtId(districtId) : ALWAYS,
          customerId ? sql`"customerId" = ${customerId}` : ALWAYS,
          siteId ? sql`id = ${siteId}` : ALWAYS,
        ]),
      )
      .groupBy(['districtId', 'inScope']),
  );
  const last = await reads
    .selectFrom('site_slots')
    .select((eb) => eb.fn.max('slot').as('slot'))
    .executeTakeFirst();
  const counted = Array<boolean | undefined>((last?.slot ?? 0) + 1).fill(undefined);
  const sites: SlotsByDistrict = new Map();
  for (const group of groups) {
    const slots = group.slots.split(',').map(Number);
    for (const slot of slots) counted[slot] = group.inScope === 1;
    sites.set(group.districtId, slots.concat(sites.get(group.districtId) ?? []));
  }
  return { sites, counted, beyond };
}
