import { resolve } from 'node:path';
import { type Language, text } from '../../contract/text.ts';
import type { BackupList } from '../../contract/upkeep.ts';
import { ApiError } from '../../http/api-error.ts';
import { fileResponse } from '../../http/file-response.ts';
import { publicRoute, type Route, route } from '../../http/route.ts';
import { attachmentHeaders } from '../../http/uploads.ts';
import { FileLinks } from '../../identity/file-links.ts';
import { noteDeed, type Parts } from '../parts.ts';

/** Long enough to resume a download that was cut. */
const LINK_LIFE_MS = 10 * 60_000;

const ON_POSTGRES = text(
  'A centre on PostgreSQL is backed up with pg_dump',
  '使用 PostgreSQL 的中心平台请用 pg_dump 备份',
);

export function backupRoutes({ core, backups, sessions, options }: Parts): Route[] {
  const links = new FileLinks(core, sessions, 'backup-links', LINK_LIFE_MS);
  const available = core.dialect === 'sqlite';
  const list = async (language: Language): Promise<BackupList> => ({
    // First, so that one which ends meanwhile is in the list if this says that none is running.
    running: backups.isRunning,
    items: await backups.shelf.list(),
    failures: (['backup', 'copy'] as const).flatMap(
      (step) => backups.failureOf(step)?.[language] ?? [],
    ),
    available,
    data: resolve(options.data),
    copyFolder: options.backupCopy ?? null,
  });
  const named = async (id: string) => {
    const backup = (await backups.shelf.list()).find((one) => one.id === id);
    if (!backup) throw new ApiError('not-found');
    return backup;
  };

  return [
    route({
      method: 'GET',
      path: '/backups',
      summary: 'The backups in the data folder, the newest first',
      access: ['health:view'],
      handle: ({ language }) => list(language),
    }),
    route({
      method: 'POST',
      path: '/backups',
      summary: 'Begin a backup. The list says when it is done',
      access: ['upkeep:edit'],
      attempt: { action: 'backed-up', resource: 'upkeep' },
      status: 202,
      async handle({ caller }) {
        if (!available) throw new ApiError('wrong-state', { message: ON_POSTGRES });
        // The backup matters more than the note of it, which a full or damaged database may refuse.
        await core.writes
          .run((tx) => noteDeed(core, tx, caller, 'backed-up'))
          .catch((err) => core.log.error({ err }, 'could not journal a backup'));
        backups.begin('manual');
        return list(caller.language);
      },
    }),
    route({
      method: 'POST',
      path: '/backups/:id/link',
      summary: 'An address from which this session can download a backup for ten minutes',
      access: ['upkeep:edit'],
      attempt: { action: 'backup-downloaded', resource: 'upkeep' },
      async handle({ caller, id }) {
        await named(id);
        await core.writes.run((tx) => noteDeed(core, tx, caller, 'backup-downloaded', id));
        return { url: `/api/backup-files/${await links.issue(caller, id)}` };
      },
    }),
    publicRoute({
      method: 'GET',
      path: '/backup-files/:id',
      summary: 'A backup, by the secret in its link',
      replyType: 'application/octet-stream',
      async handle({ id, incoming }) {
        const link = await links.follow(id);
        if (!link?.caller?.marks.includes('upkeep:edit')) throw new ApiError('link-expired');
        const backup = await named(link.id);
        const headers = {
          ...attachmentHeaders(backup.id, 'application/octet-stream'),
          ETag: `"${backup.sha256}"`,
        };
        return fileResponse(backups.shelf.pathOf(backup), incoming, headers, (isWhole) => {
          if (isWhole)
            backups
              .noteOffBox(backup, 'downloadedAt')
              .catch((err) => core.log.error({ err }, 'could not note a download'));
        });
      },
    }),
  ];
}
