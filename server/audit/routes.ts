import type { Signer } from '../../drivers/lock/signing.ts';
import { auditFields, type ChainState } from '../contract/access.ts';
import type { ValuesOf } from '../contract/fields.ts';
import { text } from '../contract/text.ts';
import { ApiError, invalidField } from '../http/api-error.ts';
import { type Route, route } from '../http/route.ts';
import { attachmentHeaders } from '../http/uploads.ts';
import { validate } from '../http/validate.ts';
import { siteInScope } from '../identity/scope.ts';
import { Lanes } from '../system/lanes.ts';
import { zoneNamed } from '../system/zone.ts';
import type { Parts } from '../transfer/parts.ts';
import type { ChainWatch } from './chain-watch.ts';

const MAX_WAITING = 4;
const BACKWARDS = text('The last day cannot be before the first', '结束日期不能早于开始日期');

export function auditRoutes(parts: Parts, signer: Signer, watch: ChainWatch): Route[] {
  const { reads, journal } = parts.core;
  const lanes = new Lanes(MAX_WAITING);
  const state = async (): Promise<ChainState> => {
    const head = reads.selectFrom('journal_streams').selectAll().where('id', '=', journal.stream);
    const { headPosition: entries, headHash } = await head.executeTakeFirstOrThrow();
    const { kid, publicKey } = signer;
    return {
      entries,
      headHash,
      kid,
      publicKey,
      checking: await watch.isChecking(),
      lastCheck: await watch.last(),
    };
  };

  return [
    route({
      method: 'GET',
      path: '/audit/export',
      summary:
        'A signed zip of a site’s openings, refusals and tasks, for whole days in its time zone',
      access: ['audit:view'],
      attempt: { action: 'audit-exported', resource: 'sites' },
      query: auditFields,
      replyType: 'application/zip',
      async handle({ caller, query }) {
        const { siteId, from, to } = validate(auditFields, query) as ValuesOf<typeof auditFields>;
        // A deleted site's records are kept, and so can still be asked for.
        const site = await reads
          .selectFrom('sites')
          .select(['id', 'code', 'name', 'timeZone'])
          .where('id', '=', siteId)
          .where(siteInScope(caller.scope, 'sites.id'))
          .executeTakeFirst();
        if (!site) throw new ApiError('not-found');
        if (to < from) throw invalidField('to', BACKWARDS);
        const zone = zoneNamed(site.timeZone);
        const { exportAudit } = await import('./export.ts');
        const content = await lanes.run('', () =>
          exportAudit(parts, signer, caller, site, [zone.startOf(from), zone.startOf(to, 1)]),
        );
        const headers = attachmentHeaders(
          `audit-${site.code}-${from}-${to}.zip`,
          'application/zip',
        );
        return new Response(new Uint8Array(content), { headers });
      },
    }),
    route({
      method: 'GET',
      path: '/audit/chain',
      summary:
        'The journal’s length and last hash, the appliance’s public key, and the result of the last check',
      access: ['audit:view'],
      handle: state,
    }),
    route({
      method: 'POST',
      path: '/audit/chain/check',
      summary: 'Begin a check of the whole chain, unless one is under way',
      access: ['audit:view'],
      attempt: { action: 'chain-checked', resource: 'operations' },
      status: 202,
      handle({ caller }) {
        watch.check(caller.actor);
        return state();
      },
    }),
  ];
}
