import { Alert, Text } from '@mantine/core';
import { IconProgressCheck } from '@tabler/icons-react';
import { useState } from 'react';
import {
  type Finding,
  findingReviewFields,
  findings,
} from '../../../server/contract/resources/findings.ts';
import { api } from '../../api/index.ts';
import { refresh } from '../../api/refresh.ts';
import { useWords } from '../../i18n.ts';
import { FieldsDialog } from '../../kit/FieldsDialog.tsx';
import { FieldValue } from '../../kit/FieldValue.tsx';
import { ResourceScreen } from '../../kit/ResourceScreen.tsx';
import { DetailAction, RowAction } from '../../kit/RowAction.tsx';
import { homeOf, ScreenButton } from '../../kit/ScreenLink.tsx';
import { type Picked, pickedRows } from '../../kit/selection.ts';
import { toast } from '../../shell/messages.ts';
import { useCan } from '../../shell/session.ts';
import { NewOrderDialog } from '../../work/NewOrder.tsx';

const FIELDS = [
  'at',
  'siteId',
  'districtId',
  'device',
  'userId',
  'keyId',
  'otherSiteId',
  'foundAt',
  'status',
  'reviewerId',
  'reviewedAt',
  'note',
];

/** The stored rows that a finding rests on, by the name of their button. */
function sourcesOf({ rule, recordId, otherRecordId, lockId, deviceId, siteId }: Finding) {
  const [site, device] = [{ siteId: siteId ?? '' }, deviceId ?? ''];
  const sources = [
    ['record', recordId, 'open-records', { ...site, open: recordId ?? '' }],
    ['earlier', otherRecordId, 'open-records', { open: otherRecordId ?? '' }],
    ['gaps', rule === 'gap', 'event-gaps', { lockId: device }],
    ['outages', rule === 'flapping', 'outages', lockId ? { lockId } : site],
    ['alarms', rule === 'flapping', 'alarms', { deviceId: device }],
    [
      'device',
      rule === 'battery' || rule === 'clock',
      lockId ? 'locks' : 'controllers',
      { open: device },
    ],
  ] as const;
  return sources.flatMap(([name, applies, resource, query]) =>
    applies ? { name, ...homeOf(resource, query) } : [],
  );
}

export function FindingList() {
  const { t } = useWords();
  const can = useCan();
  const [checking, setChecking] = useState<{ picked: Picked; onDone?(): void }>();
  const [ordering, setOrdering] = useState<Finding>();
  const mayCheck = ({ status }: Finding) => can('findings:check') && status !== 'checked';
  const check = (finding: Finding) => () => setChecking({ picked: pickedRows([finding]) });
  const send = async (values: object) => {
    const { query, json } = checking?.picked ?? {};
    const { updated } = await api.call<{ updated: number }>('/findings/check', {
      query,
      json: { ...json, ...values },
      inline: true,
    });
    refresh(findings.name);
    toast.success(t('anomalies.check.done', { count: updated }));
    const skipped = (checking?.picked.count ?? 0) - updated;
    if (skipped > 0) toast.hint(t('anomalies.check.skipped', { count: skipped }));
    checking?.onDone?.();
    setChecking(undefined);
  };
  return (
    <>
      <ResourceScreen<Finding>
        resource={findings}
        searchHint={t('anomalies.search')}
        empty={{ title: t('anomalies.empty'), text: t('anomalies.emptyHint') }}
        filters={['rule', 'status', 'siteId', 'districtId', 'at']}
        renderers={{
          title: ({ title, device, userName }) => (
            <span className="alarm-title">
              <span>{title}</span>
              <Text span size="xs" c="dimmed">
                {[device, userName].filter(Boolean).join(' · ')}
              </Text>
            </span>
          ),
          evidence: ({ evidence }) => <span className="finding-evidence">{evidence}</span>,
          device: (finding) => (
            <FieldValue
              resource={findings}
              name={finding.lockId ? 'lockId' : 'device'}
              row={finding}
            />
          ),
        }}
        detailsWidth={520}
        sections={[{ fields: FIELDS, onlyFilled: true }]}
        omitted={Object.keys(findings.fields)}
        lead={({ evidence, status }) => (
          <Alert color={status === 'open' ? 'yellow' : 'gray'} title={t('anomalies.evidence')}>
            {evidence}
          </Alert>
        )}
        rowActions={(finding) =>
          mayCheck(finding) && (
            <RowAction
              icon={IconProgressCheck}
              label={t('anomalies.check.label')}
              onClick={check(finding)}
            />
          )
        }
        selectionActions={({ rows, picked, clear }) =>
          [...rows.values()].some(mayCheck) && (
            <DetailAction
              label={t('anomalies.check.label')}
              onClick={() => setChecking({ picked, onDone: clear })}
            />
          )
        }
        detailActions={(finding) => (
          <>
            {mayCheck(finding) && (
              <DetailAction label={t('anomalies.check.label')} onClick={check(finding)} />
            )}
            {can('work-orders:create') && (
              <DetailAction label={t('work.make')} onClick={() => setOrdering(finding)} />
            )}
            {sourcesOf(finding).map(
              ({ name, screen, query }) =>
                screen && (
                  <ScreenButton
                    key={name}
                    screen={screen}
                    query={query}
                    label={t(`anomalies.sources.${name}`)}
                  />
                ),
            )}
          </>
        )}
      />
      {checking && (
        <FieldsDialog
          title={t('anomalies.check.label')}
          fields={findingReviewFields}
          action={t('anomalies.check.label')}
          onSend={send}
          onClose={() => setChecking(undefined)}
        >
          <Text size="sm">{t('anomalies.check.text', { count: checking.picked.count })}</Text>
        </FieldsDialog>
      )}
      {ordering && (
        <NewOrderDialog
          source={{ siteId: ordering.siteId }}
          initial={{
            type: ordering.recordId ? 'inspection' : 'repair',
            remark: `${ordering.title} · ${ordering.device} · ${ordering.evidence}`,
          }}
          onClose={() => setOrdering(undefined)}
        />
      )}
    </>
  );
}
