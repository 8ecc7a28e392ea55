import { sql } from 'kysely';
import type { Filters } from '../../contract/statistics.ts';
import type { Core } from '../../core.ts';
import { ALWAYS, allOf, flagOf } from '../../db/expressions.ts';
import { isSiteInScope, type Scope } from '../../identity/scope.ts';
import { districtFilter } from '../../sites/district-tree.ts';
import type { Series } from '../rollups/series.ts';
import type { Population } from '../rollups/summing.ts';

export interface Place {
  id: string;
  slot: number;
  districtId: string | null;
}

/** As in the lists, a deleted site keeps its history, and a site's history goes with it to another district. */
export async function populationOf(
  { reads, slowReads }: Core,
  series: Series,
  scope: Scope,
  { districtId, customerId, siteId }: Filters,
): Promise<Population & { sites: Place[] }> {
  const beyond = series.beyond?.(scope);
  const inScope = isSiteInScope(scope, 'sites');
  const sites = await slowReads.all(
    reads
      .selectFrom('sites')
      .innerJoin('site_slots', 'site_slots.siteId', 'sites.id')
      .select(['id', 'slot', 'districtId', flagOf(inScope).as('inScope')])
      .where(
        allOf([
          beyond ? ALWAYS : inScope,
          districtId ? districtFilter().districtId(districtId) : ALWAYS,
          customerId ? sql`"customerId" = ${customerId}` : ALWAYS,
          siteId ? sql`id = ${siteId}` : ALWAYS,
        ]),
      ),
  );
  const last = await reads
    .selectFrom('site_slots')
    .select((eb) => eb.fn.max('slot').as('slot'))
    .executeTakeFirst();
  const counted = new Uint8Array((last?.slot ?? 0) + 1);
  for (const site of sites) counted[site.slot] = site.inScope;
  return { sites, slots: new Map(sites.map(({ id, slot }) => [id, slot])), counted, beyond };
}
