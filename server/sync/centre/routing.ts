import { text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import { ApiError, invalidField } from '../../http/api-error.ts';
import type { Route } from '../../http/route.ts';
import type { Caller } from '../../identity/sessions.ts';
import { targetsOf } from '../../operations/changes.ts';
import { refuseEmptyFilters } from '../../resources/bulk-routes.ts';
import { uniqueFaults } from '../../resources/checks.ts';
import { draftCreation } from '../../resources/drafts.ts';
import { listParserOf } from '../../resources/list-query.ts';
import { findRow } from '../../resources/reading.ts';
import { idsInScope } from '../../resources/scoped-rows.ts';
import { selectedRows, selectionOf } from '../../resources/selection.ts';
import type { ResourceStore } from '../../resources/store.ts';
import { carried } from '../carried-tables.ts';
import type { DistrictLockdowns } from './district-lockdowns.ts';
import { editOfMany, editOfOne } from './edits.ts';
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
import { listsDevices, type Targets } from './targets.ts';

const FAULTS = {
  oneEdge: text(
    'Select the rows of one edge at a time for this',
    '该操作每次只能选择同一个边缘节点的数据',
  ),
  empty: text(
    'No site in this district has an edge that is in use',
    '该区域内没有属于在用节点的站点',
  ),
};

export type Handler = (asked: Asked) => Promise<unknown>;

export interface Needs {
  core: Core;
  relay: Relay;
  targets: Targets;
  lockdowns: DistrictLockdowns;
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
      const edit =
        row && route.body?.revision
          ? await editOfOne(core.reads, store, row, asked.body)
          : undefined;
      const more = { targetName: await this.titleOf(store, [id]), edit };
      return this.send([errandOf(route, store, asked, edgeId, more)], asked);
    };
  }

  private onRows(route: Route, store: ResourceStore, here: Handler): Handler {
    const { core, targets } = this.needs;
    const parser = listParserOf(store.resource);
    const isEdit = route.path.endsWith('/bulk-edit');
    return async (asked) => {
      const { caller, query, body } = asked as Asked & { caller: Caller };
      if (body.all) refuseEmptyFilters(query);
      const rows = await selectedRows(
        core,
        store,
        caller,
        selectionOf(parser, query, body as never),
        isEdit ? {} : { names: [] },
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
      const errands: Errand[] = [];
      for (const [edgeId, ids] of groups) {
        if (!edgeId) continue;
        const part = only(ids);
        const theirs = rows.filter(({ id }) => owners.get(id) === edgeId);
        errands.push(
          errandOf(route, store, part, edgeId, {
            targetId: ids.length === 1 ? ids[0] : null,
            targetName: await this.titleOf(store, ids),
            edit: isEdit ? editOfMany(store, theirs, part.body) : undefined,
          }),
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
      if (edgeIds.length === 0) throw invalidField('districtId', FAULTS.empty);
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
      const about = { targetName, targetId: isShown ? String(place) : null };
      const errands = edgeIds.map((edgeId) => errandOf(route, store, asked, edgeId, about));
      const reply = await this.send(errands, asked);
      if (spans && isShown) await this.needs.lockdowns.remember(String(place), errands);
      return reply;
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
