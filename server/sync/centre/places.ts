import type { Tables } from '../../db/tables.ts';
import type { Document, Value } from '../protocol.ts';

type Site = Pick<Tables['sites'], 'id' | 'nodeId' | 'districtId' | 'customerId' | 'createdBy'>;

/** The nodes that something concerns. */
export type Reach = Pick<Set<string>, 'has'>;

const EVERYWHERE: Reach = { has: () => true };
const NOWHERE: Reach = { has: () => false };

/** Which edges a scope touches. It says for thousands of accounts at once what `identity/scope.ts` says for one. */
export class Places {
  private readonly sites: Map<Value | undefined, Site>;
  private readonly parents: Map<Value | undefined, Value | undefined>;
  private readonly roles: Map<Value | undefined, Document['row']>;
  private readonly known = new Map<unknown, Reach>();

  constructor(sites: Site[], districts: Document[], roles: Document[]) {
    this.sites = new Map(sites.map((site) => [site.id, site]));
    this.parents = new Map(districts.map(({ id, row }) => [id, row.parentId]));
    this.roles = new Map(roles.map(({ id, row }) => [id, row]));
  }

  /** A district and those above it. */
  lineOf(districtId: Value | undefined): string[] {
    const line: string[] = [];
    for (
      let id = districtId;
      typeof id === 'string' && !line.includes(id);
      id = this.parents.get(id)
    )
      line.push(id);
    return line;
  }

  ofDistrict(districtId: Value | undefined): Reach {
    if (!districtId) return EVERYWHERE;
    return this.remembered(`below ${districtId}`, () =>
      this.edgesOf(this.sites.values(), (site) => this.liesIn(site, districtId)),
    );
  }

  ofAccount(account: Document): Reach {
    const { id, row, parts } = account;
    const { dataScope: kind, customersOnly } = this.roles.get(row.roleId) ?? {};
    const { districtId, customerId } = row;
    const listed = parts?.account_sites ?? [];
    if (!kind || (customersOnly && !customerId)) return NOWHERE;
    if (kind === 'all' && !customerId && listed.length === 0) return EVERYWHERE;
    const isInScope = (site: Site) =>
      (!customerId || site.customerId === customerId) &&
      (kind !== 'district' || (!!districtId && site.districtId === districtId)) &&
      (kind !== 'district-and-below' || this.liesIn(site, districtId)) &&
      (kind !== 'self' || site.createdBy === id);
    const isListed = kind === 'sites' || listed.length > 0;
    return this.remembered(
      isListed || kind === 'self' ? id : `${kind} ${districtId} ${customerId}`,
      () =>
        this.edgesOf(
          isListed
            ? listed.flatMap(({ siteId }) => this.sites.get(siteId) ?? [])
            : this.sites.values(),
          isInScope,
        ),
    );
  }

  private liesIn(site: Site, districtId: Value | undefined) {
    return this.lineOf(site.districtId).includes(String(districtId));
  }

  private edgesOf(sites: Iterable<Site>, counts: (site: Site) => boolean): Reach {
    const edges = new Set<string>();
    for (const site of sites) if (!edges.has(site.nodeId) && counts(site)) edges.add(site.nodeId);
    return edges;
  }

  private remembered(key: string, find: () => Reach): Reach {
    const reach = this.known.get(key) ?? find();
    this.known.set(key, reach);
    return reach;
  }
}
