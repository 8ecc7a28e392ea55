import { buffer } from 'node:stream/consumers';
import { type BaseMap, MAX_MAP_SITES, type SitePoint } from '../contract/map.ts';
import { text } from '../contract/text.ts';
import type { Core } from '../core.ts';
import { ApiError, invalidField } from '../http/api-error.ts';
import { type Route, route } from '../http/route.ts';
import type { Caller } from '../identity/sessions.ts';
import { columnOf } from '../resources/columns.ts';
import { listParserOf } from '../resources/list-query.ts';
import { matchingRows } from '../resources/matching.ts';
import type { ResourceStore } from '../resources/store.ts';
import type { MapArchive } from './map-file.ts';

const MAX_RANGE_BYTES = 8 * 2 ** 20;
const POINTS_PER_QUERY = 2500;

const NEEDS_RANGE = text(
  'Ask for one range of at most 8 MB within the file, as in Range: bytes=0-16383',
  '请指定文件内不超过 8 MB 的一个范围，如 Range: bytes=0-16383',
);

export function mapRoutes(core: Core, archive: MapArchive, sites: ResourceStore): Route[] {
  const parser = listParserOf(sites.resource);
  const baseMap = async (): Promise<BaseMap> => {
    const { tileAddress, tileSystem, tileCredit } = core.config.current;
    return { tileAddress, tileSystem, tileCredit, file: await archive.describe() };
  };
  const journalChange = async ({ actor }: Caller, bytes: number | null) => {
    const before = { bytes: (await archive.describe())?.bytes ?? null };
    const body = { section: 'map', before, after: { bytes } } as const;
    await core.writes.run((tx) =>
      core.journal.append(tx, [{ type: 'settings.changed', body, actor }]),
    );
  };
  const editing = {
    path: '/map/file',
    access: ['settings:edit'],
    attempt: { action: 'updated' },
  } as const;

  return [
    route({
      method: 'GET',
      path: '/sites/map',
      summary: `Up to ${MAX_MAP_SITES} sites that match the list’s filters, each as [id, name, longitude, latitude, health]`,
      access: ['sites:view'],
      query: parser.parameters,
      async handle({ caller, query }) {
        const matching = matchingRows(core.reads, sites, caller, parser.parse(query))
          .select(
            ['id', 'name', 'longitude', 'latitude', 'health'].map((name) =>
              columnOf(sites, caller, name).as(name),
            ),
          )
          .orderBy('sites.id')
          .limit(POINTS_PER_QUERY);
        const items: SitePoint[] = [];
        for (
          let asked = 0;
          items.length === asked && asked < MAX_MAP_SITES;
          asked += POINTS_PER_QUERY
        ) {
          const part = await core.slowReads.all(
            matching.where('sites.id', '>', items.at(-1)?.[0] ?? ''),
          );
          for (const row of part) items.push(Object.values(row) as SitePoint);
        }
        return { items, isWhole: items.length < MAX_MAP_SITES };
      },
    }),
    route({
      method: 'GET',
      path: '/map',
      summary: 'What the map is drawn on: the tile address and the uploaded file, if any',
      access: 'signed-in',
      handle: baseMap,
    }),
    route({
      method: 'GET',
      path: '/map/file',
      summary: 'A range of the uploaded PMTiles file',
      access: 'signed-in',
      replyType: 'application/vnd.pmtiles',
      async handle({ incoming }) {
        const file = await archive.describe();
        if (!file) throw new ApiError('not-found');
        const [, first, last] = /^bytes=(\d+)-(\d+)$/.exec(incoming.headers.range ?? '') ?? [];
        const [start, end] = [Number(first), Math.min(Number(last), file.bytes - 1)];
        if (!(start <= end && end - start < MAX_RANGE_BYTES))
          throw invalidField('range', NEEDS_RANGE);
        const headers = {
          'Content-Type': 'application/vnd.pmtiles',
          'Content-Range': `bytes ${start}-${end}/${file.bytes}`,
          'Cache-Control': 'no-store',
          ETag: `"${file.version}"`,
        };
        return new Response(new Uint8Array(await buffer(archive.read(start, end))), {
          status: 206,
          headers,
        });
      },
    }),
    route({
      ...editing,
      method: 'POST',
      summary:
        'Upload a PMTiles file as the whole body, with its Content-Length. It replaces any earlier one',
      rawBody: 'application/octet-stream',
      async handle({ caller, incoming }) {
        await archive.replace(incoming, (bytes) => journalChange(caller, bytes));
        return baseMap();
      },
    }),
    route({
      ...editing,
      method: 'DELETE',
      summary: 'Remove the PMTiles file',
      async handle({ caller }) {
        if (await archive.describe()) await journalChange(caller, null);
        await archive.remove();
        return baseMap();
      },
    }),
  ];
}
