import type { Row } from '../../contract/resource.ts';
import { text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import { ApiError } from '../../http/api-error.ts';
import type { Route } from '../../http/route.ts';
import type { Values } from '../../http/validate.ts';
import type { Caller } from '../../identity/sessions.ts';
import { targetsOf } from '../../operations/changes.ts';
import { refuseEmptyFilters } from '../../resources/bulk-routes.ts';
import { uniqueFaults } from '../../resources/checks.ts';
import { draftCreation } from '../../resources/drafts.ts';
import { ListQueryParser } from '../../resources/list-query.ts';
import { findRow, idsInScope } from '../../resources/reading.ts';
import { selectedRows, selectionOf } from '../../resources/selection.ts';
import type { ResourceStore } from '../../resources/store.ts';
import { carried } from '../carried-tables.ts';
import { revokingPart } from '../revoking.ts';
import { type Asked, errandOf } from './errands.ts';
import {
  changesOwnAccount,
  FILTERED,
  MADE_AT_EDGES,
  mayWait,
  prefersEdge,
  spansEdges,
  staysHere,
} from './manners.ts';
import { type Errand, hasFailed, type Relay, replyOf } from './relay.ts';
import { isPending } from './request-stores.ts';
import { listsDevices, type Targets } from './targets.ts';

const FAULTS = {
  oneEdge: text(
    'Select the rows of one edge at a time for this',
    '该操作每次只能选择同一个边缘节点的数据',
  ),
  waiting: text(
    'An earlier change of this is still waiting for its edge. Wait for that, or withdraw it',
    '该数据还有一条修改在等待节点确认，请等待或先撤回',
  ),
};

export type Handler = (asked: Asked) => Promise<unknown>;

export interface Needs {
  core: Core;
  relay: Relay;
  targets: Targets;
  /** The routes that find their edges in ways of their own. Each is given the route as it is at an edge. */
  special: Record<string, ((route: Route, here: Handler) => Handler) | undefined>;
}

/** Makes an edge's route a centre's: a call on an edge's rows goes to that edge, and any other is answered here. */
export class Routing {
  constructor(private readonly needs: Needs) {}

  readonly adapt = (route: Route): Route => {
    const here: Handler = async (asked) => route.handle(asked as never);
    const handle =
      this.needs.special[`${route.method} ${route.path}`]?.(route, here) ??
      this.handlerOf(route, here);
    const isFiltered =
      FILTERED.includes(route.path.split('/')[1] ?? '') &&
      !/:id|choices|import|template/.test(route.path);
    const narrows =
      isFiltered && (route.method === 'GET' || route.query || route.path.endsWith('.do'));
    return {
      ...route,
      handle: (asked: Asked) => handle(narrows ? narrowed(asked) : asked),
    } as Route;
  };

  private handlerOf(route: Route, here: Handler): Handler {
    const store = this.needs.targets.storeAt(route.path);
    if (prefersEdge(route)) return this.reading(route, here);
    if (route.method === 'GET' || route.access === 'public' || staysHere(route)) return here;
    if (changesOwnAccount(route)) return this.ofOwnAccount(route, here);
    if (route.path.includes(':id')) return this.onRow(route, store, here);
    if (!store || (store.local && !listsDevices(store))) return here;
    return route.body?.ids && route.body.all
      ? this.onRows(route, store, here)
      : this.making(route, store, here);
  }

  private async send(errands: Errand[], { language }: Asked, local?: unknown) {
    return replyOf(
      await Promise.all(errands.map((errand) => this.needs.relay.send(errand))),
      language,
      local,
    );
  }

  private reading(route: Route, here: Handler): Handler {
    const { targets, relay } = this.needs;
    return async (asked) => {
      // First, so that only what the caller may read is asked for.
      const copy = await here(asked);
      const edgeId = asked.id
        ? (await targets.edgesOf(route.path, [asked.id])).get(asked.id)
        : await targets.chosen(asked.edge).catch(() => undefined);
      const outcome =
        edgeId &&
        (await relay
          .send(errandOf(route, undefined, asked, edgeId, { isBrief: true }))
          .catch(() => undefined));
      return outcome && !hasFailed(outcome) ? replyOf([outcome], asked.language) : copy;
    };
  }

  private ofOwnAccount(route: Route, here: Handler): Handler {
    return (asked) => {
      const { homeEdgeId } = asked.caller?.scope ?? {};
      return homeEdgeId
        ? this.send(
            [errandOf(route, undefined, asked, homeEdgeId, { tokenHash: asked.caller?.tokenHash })],
            asked,
          )
        : here(asked);
    };
  }

  private onRow(route: Route, store: ResourceStore | undefined, here: Handler): Handler {
    const { core, targets } = this.needs;
    return async (asked) => {
      const { id, caller } = asked as Asked & { caller: Caller };
      const edgeId = (await targets.edgesOf(route.path, [id])).get(id);
      if (!edgeId) return here(asked);
      if (!store || !mayWait(route))
        return this.send([errandOf(route, store, asked, edgeId)], asked);
      if ((await idsInScope(core.reads, store, caller.scope, [id])).length === 0)
        throw new ApiError('not-found');
      const row = await findRow(core.reads, store, caller, id);
      if (!row && route.method !== 'POST') throw new ApiError('not-found');
      const { body, revokes } = row
        ? await this.expecting(route, store, row, asked.body)
        : { body: asked.body, revokes: undefined };
      const more = { targetName: await this.titleOf(store, [id]), ...(revokes && { revokes }) };
      return this.send([errandOf(route, store, { ...asked, body }, edgeId, more)], asked);
    };
  }

  /** An edit names the revision that its author saw, so that it loses to one made at the edge. A revocation never loses. */
  private async expecting(route: Route, store: ResourceStore, row: Row, given: Values) {
    if (!route.body?.revision) return { body: given };
    const { revision, ...values } = given;
    const changes = Object.fromEntries(
      Object.entries(values).filter(
        ([name, value]) => JSON.stringify(value) !== JSON.stringify(row[name]),
      ),
    );
    const revoked = route.method === 'PATCH' ? revokingPart(store.resource.name, changes) : {};
    if (Object.keys(revoked).length > 0) return { body: changes, revokes: true };
    const earlier = this.needs.core.reads.selectFrom('edge_requests').select('id').where(isPending);
    const same = { targetId: row.id, kind: 'call', resource: store.resource.name } as const;
    if (await earlier.where((eb) => eb.and(same)).executeTakeFirst())
      throw new ApiError('wrong-state', { message: FAULTS.waiting });
    // After a clash, the centre's name for it is not the edge's.
    const { unique = '' } = carried(store.table) ?? {};
    if (!(unique in changes)) delete values[unique];
    return { body: { ...values, revision: revision ?? row.revision } };
  }

  private onRows(route: Route, store: ResourceStore, here: Handler): Handler {
    const { core, targets } = this.needs;
    const parser = new ListQueryParser(store.resource);
    return async (asked) => {
      const { caller, query, body } = asked as Asked & { caller: Caller };
      if (body.all) refuseEmptyFilters(query);
      const rows = await selectedRows(
        core,
        store,
        caller,
        selectionOf(parser, query, body as never),
        { names: [] },
      );
      const owners = await targets.edgesOf(
        route.path,
        rows.map(({ id }) => id),
      );
      if (owners.size === 0) return here(asked);
      const groups = new Map<string | undefined, string[]>();
      for (const { id } of rows)
        groups.set(owners.get(id), [...(groups.get(owners.get(id)) ?? []), id]);
      if (groups.size > 1 && !mayWait(route) && !spansEdges(route))
        throw new ApiError('wrong-state', { message: FAULTS.oneEdge });

      const only = (ids: string[]) => ({
        ...asked,
        query: {},
        body: { ...body, ids, all: null, except: null, expected: null },
      });
      const revokes =
        Object.keys(revokingPart(store.resource.name, (body.values ?? {}) as Values)).length > 0;
      const errands: Errand[] = [];
      for (const [edgeId, ids] of groups) {
        if (!edgeId) continue;
        const part = only(ids);
        if (revokes) Object.assign(part.body, { revisions: null });
        const about = {
          targetId: ids.length === 1 ? ids[0] : null,
          targetName: await this.titleOf(store, ids),
        };
        errands.push(
          errandOf(route, store, part, edgeId, { ...about, ...(revokes && { revokes }) }),
        );
      }
      const own = groups.get(undefined);
      return this.send(errands, asked, own && (await here(only(own))));
    };
  }

  private making(route: Route, store: ResourceStore, here: Handler): Handler {
    const { core, targets } = this.needs;
    const { name } = store.resource;
    return async (asked) => {
      const { caller, body } = asked as Asked & { caller: Caller };
      const { homeEdgeId } = caller.scope;
      const importsSites = name === 'sites' && route.path.includes('/import') && asked.edge;
      if (!homeEdgeId && !importsSites && !MADE_AT_EDGES.includes(name)) {
        try {
          return await here(asked);
        } catch (error) {
          // A file may edit the rows of the edge that is chosen.
          if (!asked.edge || !(error instanceof ApiError && error.reason === 'kept-elsewhere'))
            throw error;
        }
      }
      const spans =
        name === 'lockdowns' && !homeEdgeId && !body.siteId && typeof body.districtId === 'string';
      const tested =
        typeof body.id === 'string'
          ? (await targets.edgesOf(route.path, [body.id])).get(body.id)
          : undefined;
      const edgeIds = spans
        ? await targets.inDistrict(String(body.districtId))
        : [
            homeEdgeId ??
              tested ??
              (await targets.named(body)) ??
              (await targets.chosen(asked.edge)),
          ];
      // An edge knows only its own codes.
      if (route.path === `/${name}` && carried(store.table)?.unique)
        for (const [, taken] of await uniqueFaults(core.reads, store, [
          draftCreation(store, caller, body),
        ]))
          throw taken;
      const place = body.siteId ?? body.districtId;
      const placeStore = targets.storeAt(body.siteId ? '/sites' : '/districts');
      const isShown =
        place &&
        placeStore &&
        (await idsInScope(core.reads, placeStore, caller.scope, [String(place)])).length > 0;
      const targetName = isShown ? await this.titleOf(placeStore, [String(place)]) : null;
      return this.send(
        edgeIds.map((edgeId) =>
          errandOf(route, store, asked, edgeId, {
            targetName,
            targetId: isShown ? String(place) : null,
          }),
        ),
        asked,
      );
    };
  }

  /** Null for accounts, whose names must be erasable. */
  private async titleOf(store: ResourceStore, ids: string[]): Promise<string | null> {
    if (store.table === 'accounts') return null;
    const { reads } = this.needs.core;
    const titled =
      store.resource.name === 'alarms'
        ? { ...store, resource: { ...store.resource, titleField: 'device' } }
        : store;
    const titles = [...(await targetsOf(reads, titled, ids.slice(0, 3))).values()].map(
      ({ title }) => title['en-US'],
    );
    return titles.join(', ') + (ids.length > 3 ? ` +${ids.length - 3}` : '');
  }
}

/** It only narrows: an edge's own accounts stay within their edge. */
function narrowed(asked: Asked): Asked {
  const { caller, edge } = asked;
  if (!caller || !edge || caller.scope.edgeId) return asked;
  return { ...asked, caller: { ...caller, scope: { ...caller.scope, edgeId: edge } } };
}
