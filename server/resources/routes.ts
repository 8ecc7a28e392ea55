import { setImmediate } from 'node:timers/promises';
import type { Fields } from '../contract/fields.ts';
import { coordinateFields, takesPosition } from '../contract/positions.ts';
import { editFields, type Row } from '../contract/resource.ts';
import { text } from '../contract/text.ts';
import type { Core } from '../core.ts';
import { type Route, route } from '../http/route.ts';
import type { Viewer } from '../identity/rights.ts';
import { withWgs84 } from '../system/coordinates.ts';
import { bulkRoutes } from './bulk-routes.ts';
import { choicesRoute } from './choices.ts';
import { listParserOf } from './list-query.ts';
import { listRows, requireRow } from './reading.ts';
import type { ResourceStore } from './store.ts';
import { sumRoute } from './sum-route.ts';
import type { ResourceWriter } from './writing.ts';

const REVISION = {
  revision: { kind: 'number', input: 'optional', label: text('Revision', '版本号') },
} as const satisfies Fields;

/** The routes of one resource. It gets those that its declaration has a mark for. */
export function resourceRoutes(core: Core, writer: ResourceWriter, store: ResourceStore): Route[] {
  const { resource } = store;
  const { marks, fields } = resource;
  const path = `/${resource.name}`;
  const noun = resource.noun['en-US'];
  const parser = listParserOf(resource);
  const position = takesPosition(fields) ? coordinateFields : {};
  const returns = { row: resource };

  const annotated = async (caller: Viewer, row: Row): Promise<Row> => {
    if (!store.annotate) return row;
    // Each row takes a few queries, and a long page of them must not delay a door.
    await setImmediate();
    return { ...row, ...(await store.annotate(core.reads, caller, row)) };
  };

  const routes = [
    choicesRoute(core, store),
    sumRoute(core, store),
    route({
      method: 'GET',
      path,
      summary: `List: each ${noun} in scope that matches`,
      access: marks.view,
      query: parser.parameters,
      returns: { page: resource },
      async handle({ caller, query }) {
        const page = await listRows(core, store, caller, parser.parse(query));
        const items = [];
        for (const row of page.items) items.push(await annotated(caller, row));
        return { ...page, items };
      },
    }),
    route({
      method: 'GET',
      path: `${path}/:id`,
      summary: `Read one ${noun}`,
      access: marks.view,
      returns,
      handle: async ({ caller, id }) =>
        annotated(caller, await requireRow(core.reads, store, caller, id)),
    }),
    marks.create &&
      route({
        method: 'POST',
        path,
        summary: `Create one ${noun}`,
        access: [marks.create],
        body: { ...fields, ...position },
        returns,
        handle: ({ caller, body }) => writer.create(store, caller, withWgs84(body)),
      }),
    marks.edit &&
      route({
        method: 'PATCH',
        path: `${path}/:id`,
        summary: `Edit one ${noun}. With a revision, the edit is refused if the row has changed since`,
        access: [marks.edit],
        body: { ...Object.fromEntries(editFields(fields)), ...position, ...REVISION },
        returns,
        handle: ({ caller, id, body }) => writer.update(store, caller, id, withWgs84(body)),
      }),
    marks.delete &&
      route({
        method: 'DELETE',
        path: `${path}/:id`,
        summary: `Delete one ${noun}. Its history stays`,
        access: [marks.delete],
        returns,
        handle: async ({ caller, id }) => (await writer.delete(store, caller, [id]))[0],
      }),
    ...bulkRoutes(core, writer, store),
  ];
  return routes.filter((candidate) => candidate !== undefined);
}
