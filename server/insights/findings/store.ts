import { sql } from 'kysely';
import {
  findingReviewFields,
  findings,
  RULES,
  type Rule,
} from '../../contract/resources/findings.ts';
import { text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import { isOneOf, personName } from '../../db/expressions.ts';
import { ApiError } from '../../http/api-error.ts';
import type { Route } from '../../http/route.ts';
import type { Viewer } from '../../identity/rights.ts';
import { siteInScope } from '../../identity/scope.ts';
import { bulkRoute } from '../../resources/bulk-routes.ts';
import type { ResourceStore } from '../../resources/store.ts';
import { districtFilter } from '../../sites/district-tree.ts';
import { inWords } from './evidence.ts';

const MAX_CHECKED_TOGETHER = 2000;

const NONE_LEFT = text(
  'These findings have been checked already, or are of your own openings, which someone else must check',
  '这些异常已被核查，或涉及本人的开门记录，须由他人核查',
);

const ofOther =
  (column: string) =>
  ({ scope }: Viewer) =>
    sql`case when ${siteInScope(scope, 'findings.otherSiteId')} then ${sql.ref(column)} end`;

export function findingStore(): ResourceStore {
  return {
    resource: findings,
    table: 'findings',
    history: 'at',
    joins: [
      ['sites', 'sites.id', 'findings.siteId'],
      ['sites as other', 'other.id', 'findings.otherSiteId'],
      ['districts', 'districts.id', 'sites.districtId'],
      ['locks', 'locks.id', 'findings.deviceId'],
      ['open_records', 'open_records.id', 'findings.recordId'],
      ['accounts', 'accounts.id', 'findings.userId'],
      ['accounts as reviewer', 'reviewer.id', 'findings.reviewerId'],
    ],
    columns: {
      title: ({ language }) =>
        sql`(case findings.rule ${sql.join(
          Object.entries(RULES).map(
            ([rule, label]) => sql`when ${sql.lit(rule)} then ${sql.lit(label[language])}`,
          ),
          sql` `,
        )} end)`,
      siteName: 'sites.name',
      districtId: 'sites.districtId',
      districtName: 'districts.name',
      device: 'findings.deviceNo',
      lockId: 'locks.id',
      deviceNo: 'locks.deviceNo',
      keyNo: 'open_records.keyNo',
      userName: personName('accounts'),
      reviewerName: personName('reviewer'),
      otherRecordId: ofOther('findings.otherRecordId'),
      otherSiteId: ofOther('other.id'),
      otherSiteName: ofOther('other.name'),
    },
    filters: districtFilter(),
    search: ['title', 'device', 'siteName', 'userName', 'keyNo', 'note'],
    inScope: (scope) => siteInScope(scope, 'findings.siteId'),
    present(row, { language }) {
      const otherSite = row.otherSiteName as string | null;
      return {
        ...row,
        evidence: inWords(row.rule as Rule, String(row.evidence), otherSite)[language],
      };
    },
  };
}

export function checkRoute(core: Core, store: ResourceStore): Route {
  return bulkRoute(core, store, {
    name: 'check',
    summary:
      'Say what was found. It answers {updated}, leaving out those already checked and one’s own openings',
    marks: ['findings:check'],
    action: 'finding-checked',
    fields: findingReviewFields,
    limit: MAX_CHECKED_TOGETHER,
    names: ['status'],
    handle: (rows, { caller: { accountId, actor }, body }) =>
      core.writes.run(async (tx) => {
        const note = String(body.note);
        const checked = await tx.db
          .updateTable('findings')
          .set({ status: 'checked', note, reviewerId: accountId, reviewedAt: core.clock.now() })
          .set((eb) => ({ revision: eb('revision', '+', 1) }))
          .where(
            isOneOf(
              'id',
              rows.map(({ id }) => id),
            ),
          )
          .where('status', '!=', 'checked')
          .where(sql`coalesce("userId", '')`, '!=', accountId)
          .returning('id')
          .execute();
        if (checked.length === 0) throw new ApiError('wrong-state', { message: NONE_LEFT });
        await core.journal.append(
          tx,
          checked.map(({ id }) => ({ type: 'finding.checked', body: { id, note }, actor })),
        );
        core.changes.changed(
          tx,
          findings.name,
          checked.map(({ id }) => id),
        );
        return { updated: checked.length };
      }),
  });
}
