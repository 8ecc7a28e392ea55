import { sql } from 'kysely';
import { cameras } from '../../contract/resources/cameras.ts';
import { media } from '../../contract/resources/media.ts';
import { text } from '../../contract/text.ts';
import { previewFields, type VideoStatus } from '../../contract/video.ts';
import { ApiError, invalidField } from '../../http/api-error.ts';
import { type Route, route } from '../../http/route.ts';
import { siteInScope } from '../../identity/scope.ts';
import type { Caller } from '../../identity/sessions.ts';
import { columnOf } from '../../resources/columns.ts';
import { listParserOf } from '../../resources/list-query.ts';
import { findRow, listRows, requireRow } from '../../resources/reading.ts';
import { visibleRows } from '../../resources/scoped-rows.ts';
import { districtNodes, siteNodes, treeNodes } from '../../sites/tree-nodes.ts';
import { rethrowAsRefusal } from '../faults.ts';
import type { Shot } from '../media/library.ts';
import type { Parts } from '../parts.ts';

const CHARGES = text(
  'Live preview may incur data charges. Confirm with acceptCharges',
  '实时预览可能产生流量费用，请以 acceptCharges 确认',
);
const RECORDING = text('This camera is already recording', '该摄像头正在录像');

/** Looking through a camera, and what the video screen is drawn from. */
export function cameraRoutes(parts: Parts): Route[] {
  const { core, ffmpeg, sources, previews, studio, quota, transcodes, stores } = parts;
  const { view } = cameras.marks;

  const requireCamera = async (caller: Caller, id: string) => {
    if (!(await findRow(core.reads, stores.cameras, caller, id)))
      throw new ApiError('device-not-found');
    return sources.require(id).catch(rethrowAsRefusal);
  };
  const take = async (caller: Caller, cameraId: string, kind: Shot['kind']) => {
    const { siteId } = await requireCamera(caller, cameraId);
    const isTwin = (shot: Shot) =>
      shot.cameraId === cameraId && shot.kind === 'clip' && !!shot.actor;
    if (kind === 'clip' && studio.isTaking(isTwin))
      throw new ApiError('wrong-state', { message: RECORDING });
    const { begun, done } = studio.take({
      cameraId,
      siteId,
      kind,
      trigger: 'manual',
      actor: caller.actor,
    });
    const { id } = await (kind === 'clip' ? begun : done).catch(rethrowAsRefusal);
    return requireRow(core.reads, stores.media, caller, id);
  };

  return [
    route({
      method: 'POST',
      path: '/cameras/:id/capture',
      summary: 'Take a picture, and answer once it is stored',
      access: ['video:capture'],
      attempt: { action: 'camera-captured' },
      returns: { row: media },
      handle: ({ caller, id }) => take(caller, id, 'picture'),
    }),
    route({
      method: 'POST',
      path: '/cameras/:id/record',
      summary:
        'Begin a clip of the configured length. Its status goes from started through recording to finished',
      access: ['video:capture'],
      attempt: { action: 'camera-recorded' },
      status: 202,
      returns: { row: media },
      handle: ({ caller, id }) => take(caller, id, 'clip'),
    }),
    route({
      method: 'POST',
      path: '/cameras/:id/preview',
      summary:
        'The `url` of a WebSocket that sends MPEG-TS for `seconds`. It can be opened once, within 30 s',
      access: ['video:watch'],
      attempt: { action: 'camera-previewed' },
      body: previewFields,
      async handle({ caller, id, body }) {
        await requireCamera(caller, id);
        if (!body.acceptCharges) throw invalidField('acceptCharges', CHARGES);
        const ticket = await ffmpeg
          .require()
          .then(() => previews.issue(caller, id))
          .catch(rethrowAsRefusal);
        const entry = {
          type: 'camera.used',
          body: { id, deed: 'previewed' },
          actor: caller.actor,
        } as const;
        await core.writes.run((tx) => core.journal.append(tx, [{ ...entry }]));
        return ticket;
      },
    }),
    route({
      method: 'GET',
      path: '/sites/:id/cameras',
      summary: 'A site’s cameras by level, or the failure `no-camera`',
      access: view,
      returns: { page: cameras },
      async handle({ caller, id }) {
        const site = core.reads.selectFrom('sites').select('id').where('id', '=', id);
        const found = site
          .where('deletedAt', 'is', null)
          .where(siteInScope(caller.scope, 'sites.id'));
        if (!(await found.executeTakeFirst())) throw new ApiError('not-found');
        const query = listParserOf(cameras).parse({
          siteId: id,
          sort: 'level',
          pageSize: '500',
        });
        const page = await listRows(core, stores.cameras, caller, query);
        if (page.total === 0) throw new ApiError('no-camera');
        return page;
      },
    }),
    route({
      method: 'GET',
      path: '/video/tree',
      summary: 'The districts, sites and cameras in scope, as {id, parentId, type, name, detail}',
      access: view,
      async handle({ caller: { scope } }) {
        const node = {
          type: 'camera',
          name: 'deviceNo',
          detail: 'name',
          parentId: sql.ref<string>('siteId'),
        } as const;
        const items = [
          ...(await districtNodes(core, scope)),
          ...(await siteNodes(core, scope)),
          ...(await treeNodes(core, 'cameras', node, siteInScope(scope, 'cameras.siteId'))),
        ];
        return { items };
      },
    }),
    route({
      method: 'GET',
      path: '/video/troubles',
      summary: 'The cameras in scope that are not simply online, as {id, presence, fault}',
      access: view,
      async handle({ caller }) {
        const [presence, fault] = [
          columnOf(stores.cameras, caller, 'presence'),
          columnOf(stores.cameras, caller, 'fault'),
        ];
        const troubled = visibleRows(core.reads, stores.cameras, caller.scope)
          .select(['cameras.id', presence.as('presence'), fault.as('fault')])
          .where(sql<boolean>`(${presence} != 'online' or ${fault} is not null)`);
        return { items: await core.slowReads.all(troubled) };
      },
    }),
    route({
      method: 'GET',
      path: '/video/status',
      summary:
        'Whether ffmpeg is there, the configured lengths, and how much of the caps is in use',
      access: view,
      async handle(): Promise<VideoStatus> {
        const { previewS, recordingS, maxTranscodes } = core.config.current;
        const version = (await ffmpeg.abilities())?.version ?? null;
        const limits = { previewS, recordingS, maxTranscodes, transcodes: transcodes.count };
        return { ffmpeg: version, ...limits, ...(await quota.state()) };
      },
    }),
  ];
}
