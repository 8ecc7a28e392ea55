import { sql } from 'kysely';
import type { Fields, ValuesOf } from '../contract/fields.ts';
import {
  type Boundaries,
  type BoundaryImport,
  geoJsonFields,
  MAX_GEOJSON_MB,
  type Outline,
} from '../contract/map.ts';
import { type Text, text } from '../contract/text.ts';
import type { Core } from '../core.ts';
import { updateRow } from '../db/row-write.ts';
import type { Db } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import { ApiError, invalidField } from '../http/api-error.ts';
import { type Route, route } from '../http/route.ts';
import type { Caller } from '../identity/sessions.ts';
import { visibleRevisions, visibleRows } from '../resources/scoped-rows.ts';
import type { ResourceStore } from '../resources/store.ts';
import { decodeText } from '../sheets/encoding.ts';
import { breather } from '../system/pacing.ts';
import { Names } from '../transfer/names.ts';

const BOUNDARY = {
  geometry: { kind: 'object', input: 'optional', label: text('Boundary', '边界') },
  revision: { kind: 'number', input: 'optional', label: text('Revision', '版本号') },
} as const satisfies Fields;

const limit = () => ({
  bytes: MAX_GEOJSON_MB * 2 ** 20,
  message: text(
    `Upload failed: it is larger than ${MAX_GEOJSON_MB} MB`,
    `上传失败：内容超过 ${MAX_GEOJSON_MB} MB`,
  ),
});

const NOT_GEOJSON = text(
  'This is not a GeoJSON file with features. Export it again as GeoJSON',
  '这不是含有要素（Feature）的 GeoJSON 文件，请重新导出为 GeoJSON',
);

const NOT_JSON = text(
  'The file is not valid JSON, so it is damaged or of another format. Export it again as GeoJSON',
  '该文件不是有效的 JSON，可能已损坏或是其他格式，请重新导出为 GeoJSON',
);

const reading = () => import('./geojson.ts');

const unusable = (field: string, name: string, cause: Text) =>
  invalidField(
    field,
    text(
      `The boundary${name && ` of ${name}`} cannot be used: ${cause['en-US']}`,
      `${name && `“${name}”的`}边界无法使用：${cause['zh-CN']}`,
    ),
  );

async function isStored(db: Db, districtId: string, outline: Outline | null) {
  const stored = await db
    .selectFrom('district_boundaries')
    .select('outline')
    .where('districtId', '=', districtId)
    .executeTakeFirst();
  return (stored?.outline ?? 'null') === JSON.stringify(outline);
}

export function boundaryRoutes(core: Core, districts: ResourceStore): Route[] {
  /** Returns the district's revision. */
  const save = async (
    tx: Tx,
    caller: Caller,
    id: string,
    outline: Outline | null,
    expected?: number | null,
  ) => {
    const current = (await visibleRevisions(tx.db, districts, caller.scope, [id])).get(id);
    if (typeof current !== 'number') throw new ApiError('not-found');
    if (expected && expected !== current) throw new ApiError('changed-meanwhile');
    if (await isStored(tx.db, id, outline)) return current;
    const revision = current + 1;
    await tx.db.deleteFrom('district_boundaries').where('districtId', '=', id).execute();
    if (outline)
      await tx.db
        .insertInto('district_boundaries')
        .values({ districtId: id, outline: JSON.stringify(outline) })
        .execute();
    await updateRow(tx.db, 'districts', id, { revision, updatedAt: core.clock.now() });
    await core.journal.append(tx, [
      { type: 'district.boundary-changed', body: { id, revision, outline }, actor: caller.actor },
    ]);
    core.changes.changed(tx, districts.resource.name, [id]);
    return revision;
  };

  const stage = async (
    caller: Caller,
    { file, coordinateSystem }: ValuesOf<typeof geoJsonFields>,
  ) => {
    const { featuresIn, namesOf, readOutline } = await reading();
    const features = featuresIn(parsed(Buffer.from(file)));
    if (!features?.length) throw invalidField('file', NOT_GEOJSON);
    const known = await Names.load(core, districts, caller);
    const found = new Map<string, Outline>();
    const outcome: BoundaryImport = { matched: [], unchanged: [], skipped: [] };
    const breathe = breather();
    for (const [place, { properties, geometry }] of features.entries()) {
      await breathe();
      const names = namesOf(properties);
      const [id] = names.map((name) => known.find(name)).find((ids) => ids.length === 1) ?? [];
      if (!id) {
        outcome.skipped.push(names[0] ?? `#${place + 1}`);
        continue;
      }
      const outline = readOutline(geometry, coordinateSystem);
      // A district in several parts may come as several features.
      const whole =
        Array.isArray(outline) && found.has(id)
          ? readOutline(
              { type: 'MultiPolygon', coordinates: [...(found.get(id) ?? []), ...outline] },
              null,
            )
          : outline;
      if (!Array.isArray(whole)) throw unusable('file', names[0] ?? '', whole);
      found.set(id, whole);
    }
    for (const [id, outline] of found)
      outcome[(await isStored(core.reads, id, outline)) ? 'unchanged' : 'matched'].push(
        known.spell(id, caller.language) ?? '',
      );
    return { found, outcome };
  };
  const upload = {
    method: 'POST',
    access: ['districts:edit'],
    attempt: { action: 'boundary-changed' },
    limit,
  } as const;

  return [
    route({
      method: 'GET',
      path: '/districts/boundaries',
      summary: 'The boundaries of the districts in scope, as a GeoJSON FeatureCollection',
      access: ['districts:view', 'sites:view'],
      async handle({ caller }): Promise<Boundaries> {
        const rows = await core.slowReads.all(
          visibleRows(core.reads, districts, caller.scope)
            .innerJoin('district_boundaries', 'district_boundaries.districtId', 'districts.id')
            .select(['id', 'name', 'revision'].map((name) => sql.ref(`districts.${name}`).as(name)))
            .select('outline')
            .$castTo<{ id: string; name: string; revision: number; outline: string }>(),
        );
        const features = rows.map(
          ({ id, outline, ...properties }): Boundaries['features'][number] => ({
            type: 'Feature',
            id,
            properties,
            geometry: { type: 'MultiPolygon', coordinates: JSON.parse(outline) },
          }),
        );
        return { type: 'FeatureCollection', features };
      },
    }),
    route({
      ...upload,
      path: '/districts/boundaries/import',
      summary:
        'Give districts the boundaries of the GeoJSON features that bear their names, all or none',
      body: geoJsonFields,
      async handle({ caller, body }) {
        const { found, outcome } = await stage(caller, body);
        await core.writes.run(async (tx) => {
          for (const [id, outline] of found) await save(tx, caller, id, outline);
        });
        return outcome;
      },
    }),
    route({
      ...upload,
      path: '/districts/boundaries/preview',
      summary: 'What that import would do',
      body: geoJsonFields,
      handle: async ({ caller, body }) => (await stage(caller, body)).outcome,
    }),
    route({
      ...upload,
      path: '/districts/:id/boundary',
      summary:
        'Set the boundary to a GeoJSON Polygon or MultiPolygon in WGS-84. A geometry of null removes it',
      body: BOUNDARY,
      partial: true,
      async handle({ caller, id, body }) {
        const outline =
          body.geometry === null ? null : (await reading()).readOutline(body.geometry, null);
        if (outline && !Array.isArray(outline)) throw unusable('geometry', '', outline);
        return {
          revision: await core.writes.run((tx) => save(tx, caller, id, outline, body.revision)),
        };
      },
    }),
  ];
}

function parsed(file: Buffer): unknown {
  try {
    return JSON.parse(decodeText(file));
  } catch {
    throw invalidField('file', NOT_JSON);
  }
}
