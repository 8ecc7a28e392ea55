import { sql } from 'kysely';
import { text } from '../contract/text.ts';
import type { HealthView } from '../contract/upkeep.ts';
import type { Db } from '../db/tables.ts';
import { ApiError } from '../http/api-error.ts';
import { type Route, route } from '../http/route.ts';
import { attachmentHeaders } from '../http/uploads.ts';
import { isoTime } from '../system/iso-time.ts';
import { VERSION } from '../system/version.ts';
import { runChecks } from './checks.ts';
import type { Metrics } from './metrics.ts';
import { noteDeed, type Parts } from './parts.ts';
import { readRestored } from './restored.ts';

const FAULTS = {
  unset: text(
    'A clock that shows a year before 2020 cannot be right. Set it first',
    '时钟早于 2020 年，不可能正确，请先校时',
  ),
  notRestored: text('No restore is waiting for a review', '没有待复核的备份恢复'),
};

export function healthRoutes(parts: Parts): Route[] {
  const { core, options, tls, review } = parts;
  const { clock, writes, time, changes } = core;
  const startedAt = clock.elapsed();
  let metrics: Promise<Metrics> | undefined;

  return [
    route({
      method: 'GET',
      path: '/system-health',
      summary:
        'The checks of disk, clock, backups, journal and certificate, and facts of the process',
      access: ['health:view'],
      handle: async ({ language }): Promise<HealthView> => ({
        checks: (await runChecks(parts)).map((check) => ({
          ...check,
          detail: check.detail[language],
        })),
        ...{ version: VERSION, node: process.version, now: isoTime(clock.now()) },
        startedAt: isoTime(clock.now() - Math.round(clock.elapsed() - startedAt)),
        memoryBytes: process.memoryUsage.rss(),
        databaseBytes: core.dialect === 'sqlite' ? await sqliteBytes(core.reads) : null,
        fingerprint: tls?.certificate.fingerprint ?? null,
      }),
    }),
    route({
      method: 'POST',
      path: '/system-health/confirm-clock',
      summary: 'Say that the clock is right after it has jumped',
      access: ['upkeep:edit'],
      attempt: { action: 'clock-confirmed', resource: 'upkeep' },
      async handle({ caller }) {
        if (time.doubt() === 'unset') throw new ApiError('wrong-state', { message: FAULTS.unset });
        await writes.run(async (tx) => {
          await time.confirm(tx);
          await noteDeed(core, tx, caller, 'clock-confirmed');
          changes.rightsChanged(tx);
        });
        review();
      },
    }),
    route({
      method: 'POST',
      path: '/system-health/review-restore',
      summary: 'Say that access has been reviewed after a restore, so that passes are issued again',
      access: ['upkeep:edit'],
      attempt: { action: 'restore-reviewed', resource: 'upkeep' },
      async handle({ caller }) {
        await writes.run(async (tx) => {
          if (!(await readRestored(tx.db)))
            throw new ApiError('wrong-state', { message: FAULTS.notRestored });
          await tx.db.deleteFrom('settings').where('key', '=', 'restored').execute();
          await noteDeed(core, tx, caller, 'restore-reviewed');
          changes.rightsChanged(tx);
        });
        review();
      },
    }),
    route({
      method: 'GET',
      path: '/metrics',
      summary: 'For Prometheus, which sends an API token as its bearer token',
      access: ['health:view'],
      replyType: 'text/plain',
      async handle() {
        metrics ??= import('./metrics.ts').then(({ Metrics }) => new Metrics(parts));
        return (await metrics).response();
      },
    }),
    route({
      method: 'GET',
      path: '/support-bundle',
      summary:
        'A zip of versions, checks, counts and recent log lines, with no secret and no records',
      access: ['upkeep:edit'],
      attempt: { action: 'support-bundle', resource: 'upkeep' },
      replyType: 'application/zip',
      async handle({ caller }) {
        const { supportBundle } = await import('./support-bundle.ts');
        const checks = (await runChecks(parts)).map(
          ({ name, state, detail }) => `${state} ${name}: ${detail['en-US']}`,
        );
        const zip = await supportBundle({
          ...core,
          data: options.data,
          checks,
          log: options.recentLog?.(),
        });
        await writes
          .run((tx) => noteDeed(core, tx, caller, 'support-bundle'))
          .catch((err) => core.log.error({ err }, 'could not journal a support bundle'));
        const name = `sitewarden-support-${isoTime(clock.now()).slice(0, 10)}.zip`;
        return new Response(new Uint8Array(zip), {
          headers: attachmentHeaders(name, 'application/zip'),
        });
      },
    }),
  ];
}

/** The file's own size leaves out what is still in its log. */
async function sqliteBytes(db: Db) {
  const query = sql<{
    bytes: number;
  }>`select page_count * page_size as bytes from pragma_page_count, pragma_page_size`;
  return (await query.execute(db)).rows[0]?.bytes ?? null;
}
