import type { IncomingMessage } from 'node:http';
import type { Fields } from '../../contract/fields.ts';
import { type Media, media } from '../../contract/resources/media.ts';
import { text } from '../../contract/text.ts';
import { ApiError } from '../../http/api-error.ts';
import { fileResponse } from '../../http/file-response.ts';
import { publicRoute, type Route, route } from '../../http/route.ts';
import { attachmentHeaders } from '../../http/uploads.ts';
import { FileLinks } from '../../identity/file-links.ts';
import type { Caller } from '../../identity/sessions.ts';
import { requireRow } from '../../resources/reading.ts';
import type { Parts } from '../parts.ts';
import { EXTENSIONS } from './files.ts';

const LINK_LIFE_MS = 60 * 60_000;
const TYPES = { jpg: 'image/jpeg', mp4: 'video/mp4' } as Record<string, string>;

const NO_FILE = text(
  'This has no file: it is not finished, has failed, or was removed for room',
  '没有对应的文件：尚未完成、拍摄失败或已按配额清理',
);

const DOWNLOAD = {
  download: { kind: 'flag', input: 'optional', label: text('As a download', '作为附件下载') },
} as const satisfies Fields;

interface Asked {
  query: Record<string, string>;
  incoming: IncomingMessage;
}

export function mediaRoutes({ core, sessions, files, stores }: Parts): Route[] {
  const links = new FileLinks(core, sessions, 'media-links', LINK_LIFE_MS);
  const access = ['video:view'] as const;

  const requireFinished = async (caller: Caller, id: string) => {
    const row = (await requireRow(core.reads, stores.media, caller, id)) as Media;
    if (row.status !== 'finished') throw new ApiError('wrong-state', { message: NO_FILE });
    return row;
  };

  const send = async (caller: Caller, id: string, part: 'name' | 'thumbnail', asked: Asked) => {
    const { cameraNo, takenAt } = await requireFinished(caller, id);
    const filed = await core.reads
      .selectFrom('media')
      .select(['id', 'kind', 'createdAt'])
      .where('id', '=', id)
      .executeTakeFirstOrThrow();
    const extension = part === 'name' ? EXTENSIONS[filed.kind] : 'jpg';
    const name = `${cameraNo}_${takenAt?.replace(/[-:]|\.\d+/g, '')}.${extension}`;
    const headers = attachmentHeaders(name, TYPES[extension] ?? '');
    if (asked.query.download !== 'true')
      headers['Content-Disposition'] = headers['Content-Disposition'].replace(
        'attachment',
        'inline',
      );
    return fileResponse(files.pathOf(filed, part), asked.incoming, headers);
  };

  return [
    route({
      method: 'GET',
      path: '/media/:id/file',
      summary: 'The JPEG or MP4, or a range of it',
      access,
      query: DOWNLOAD,
      replyType: '*/*',
      handle: ({ caller, id, ...asked }) => send(caller, id, 'name', asked),
    }),
    route({
      method: 'GET',
      path: '/media/:id/thumbnail',
      summary: 'A small JPEG of the picture, or of a clip’s first frame',
      access,
      replyType: 'image/jpeg',
      handle: ({ caller, id, ...asked }) => send(caller, id, 'thumbnail', asked),
    }),
    route({
      method: 'POST',
      path: '/media/:id/link',
      summary:
        'A `url` of the file that needs no token, for a player. It lasts an hour, and only as long as the caller’s rights',
      access,
      attempt: { action: 'read' },
      async handle({ caller, id }) {
        await requireFinished(caller, id);
        const secret = await links.issue(caller, id);
        return { url: `/api/${media.name}-links/${secret}` };
      },
    }),
    publicRoute({
      method: 'GET',
      path: '/media-links/:id',
      summary: 'The file that a link was made for, or a range of it',
      query: DOWNLOAD,
      replyType: '*/*',
      async handle({ id, ...asked }) {
        const link = await links.follow(id);
        const caller = link?.caller;
        if (!link || !caller || caller.owes || !caller.marks.includes('video:view'))
          throw new ApiError('link-expired');
        return send(caller, link.id, 'name', asked);
      },
    }),
  ];
}
