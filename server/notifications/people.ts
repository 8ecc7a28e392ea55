import { type Condition, flagOf, isOneOf, jsonArray } from '../db/expressions.ts';
import type { Db } from '../db/tables.ts';
import { activeAccounts, SCOPE_COLUMNS } from '../identity/rights.ts';
import { isSiteInScope, isWholeEstate, resolveScope } from '../identity/scope.ts';

export interface Person {
  id: string;
  email: string | null;
  phone: string | null;
  /** Those of the sites asked about that are in the account's scope. */
  siteIds: Set<string>;
}

/** The accounts that meet a condition and may be told anything at all. */
export async function peopleFor(db: Db, which: Condition, siteIds: string[]): Promise<Person[]> {
  const accounts = await activeAccounts(db)
    .innerJoin('roles', 'roles.id', 'accounts.roleId')
    .select(['accounts.id', 'accounts.email', 'accounts.phone', 'accounts.districtId'])
    .select(['accounts.customerId', 'accounts.companyId', 'dataScope', 'customersOnly'])
    .select(SCOPE_COLUMNS)
    .where('accounts.kind', '=', 'person')
    .where(which)
    .execute();
  if (accounts.length === 0) return [];
  const flags = [];
  const seesAll: boolean[] = [];
  for (const account of accounts) {
    const scope = await resolveScope(db, { ...account, accountId: account.id });
    seesAll.push(isWholeEstate(scope));
    flags.push(flagOf(isSiteInScope(scope, 'sites')));
  }
  const sites = await db
    .selectFrom('sites')
    .select(['id', jsonArray(flags).as('flags')])
    .where(isOneOf('id', siteIds))
    .execute();
  const seen = sites.map(({ id, flags: json }) => ({ id, by: JSON.parse(json) as number[] }));
  return accounts.map(({ id, email, phone }, place) => ({
    ...{ id, email, phone },
    // Some of the ids may be of edges or the appliance, which only the whole estate takes in.
    siteIds: new Set(
      seesAll[place] ? siteIds : seen.filter(({ by }) => by[place]).map((site) => site.id),
    ),
  }));
}
