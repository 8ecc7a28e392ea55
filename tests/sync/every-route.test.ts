import { expect, test } from 'vitest';
import { CARRIED } from '../../server/sync/carried-tables.ts';
import { THOROUGH } from '../support/depth.ts';
import { runSql } from '../support/folders.ts';
import { OF_SYNC, OF_UPKEEP, routeSamples } from '../support/route-samples.ts';
import { startPair } from '../support/sync.ts';

/** Each node has its own of these, so the edge's samples mean nothing at the centre. */
const OWN =
  /^\/(registrations|notification-\w+|deliveries|(upgrade|recycled)-packages|rejected-connections)\b/;
/** Their code is the same for every resource, and one of each is tried. */
const ALIKE = /^(?!\/locks\/).*\/(export|choices|import\/(preview|marked|template))$/;

const READ_FROM_COPY = /^\/[\w-]+(\/(:id|sum))?$/;

const REFUSED = {
  'POST /cameras/:id/preview': '409 kept-elsewhere',
  // Their samples have a role that was made at the edge.
  'POST /accounts': '422 invalid-fields',
  'POST /accounts/import': '422 invalid-fields',
  'POST /api-tokens': '422 invalid-fields',
};

/** The carried tables of which the centre lacks a row of the edge's, or has one that only the edge should make. */
function tablesDiffering(centre, edge) {
  return Object.entries(CARRIED).flatMap(([table, { shared, common, partOf, ...spec }]) => {
    const unlike = ['nodeId', spec.secrets, spec.sealed, spec.local, spec.unique].flat();
    // Each node removes its own files.
    if (table === 'media') unlike.push('revision');
    const rowsAt = ({ folder }) =>
      runSql(folder, `select * from ${table}`)
        .filter(
          ({ id, nodeId }) => nodeId !== 'centre' && !(shared && id?.length !== 36 && !partOf),
        )
        .filter(({ roleId }) => table !== 'role_menus' || roleId.length === 36)
        .filter((row) => table !== 'operations' || folder === edge.folder || row.nodeId)
        .map((row) =>
          JSON.stringify(Object.entries(row).filter(([name]) => !unlike.includes(name))),
        );
    const [kept, copied] = [rowsAt(edge), new Set(rowsAt(centre))];
    const isMixed = shared || common || ['sites', 'operation_people'].includes(table);
    const lacking = kept.filter((row) => !copied.delete(row));
    const extra = isMixed ? [] : [...copied];
    return lacking.length + extra.length > 0 ? { table, lacking: lacking[0], extra: extra[0] } : [];
  });
}

test('every call on an edge’s rows works through the centre, which ends with the same rows in every table', async () => {
  const { centre, edge } = await startPair();
  const { prepare } = await routeSamples(edge);
  const user = await centre.addUser({ roleId: 'role-administrator' });
  const ofEdge = { send: (...call) => user.send(...call).set('edge', edge.id) };
  const crew = { ...user, post: (...call) => edge.synced().then(() => user.post(...call)) };
  await edge.synced();
  const outcomes = {};
  for (const route of edge.appliance.routes) {
    const { method, path, access } = route;
    if (!Array.isArray(access) || [OF_SYNC, OF_UPKEEP, OWN, ALIKE].some((kind) => kind.test(path)))
      continue;
    // A centre answers most reads from its own copy, which is compared below.
    if (method === 'GET' && !THOROUGH && READ_FROM_COPY.test(path)) continue;
    // Their samples are made by a scan at the edge. They are tried in phones.test.ts.
    if (/^\/scan\/(unlock|commands)/.test(path)) continue;
    const call = await prepare(
      route,
      access[0],
      path.startsWith('/work-orders') ? crew : undefined,
    );
    await edge.synced();
    // Energy goes in a slow lane, which a link's backlog does not count.
    if (path === '/energy-days/:id') await centre.until('/energy-days', { total: 1 });
    const { status, body } = await call(ofEdge);
    if (status !== (route.status ?? 200) || body.code === 20200)
      outcomes[`${method} ${path}`] = `${status} ${body.data?.reason}`;
  }
  expect(outcomes).toEqual(REFUSED);

  await expect.poll(() => edge.synced().then(() => tablesDiffering(centre, edge))).toEqual([]);
  expect(await centre.admin.list('/set-aside-rows')).toEqual([]);
  expect([...centre.logs, ...edge.logs].filter(({ level }) => level >= 50)).toEqual([]);
}, 300_000);
