import { Alert } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Fragment } from 'react';
import { formatDuration } from '../../server/contract/durations.ts';
import { optionOf } from '../../server/contract/fields.ts';
import { type Edge, edges } from '../../server/contract/resources/edges.ts';
import { resourceNamed } from '../../server/contract/resources/index.ts';
import type { ShareSummary } from '../../server/contract/sync.ts';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';
import { Age } from '../kit/Age.tsx';
import { NoValue, type Renderers, Status } from '../kit/FieldValue.tsx';
import { Loaded } from '../kit/Loaded.tsx';
import { rowPath } from '../kit/queries.ts';
import { SectionHead } from '../kit/RelatedRows.tsx';
import { ScreenLink } from '../kit/ScreenLink.tsx';

/** As for a lock's clock, whose times are corrected beyond this. */
const NOTABLE_OFFSET_S = 30;

const isClockWrong = ({ clockOffsetS }: Edge) => Math.abs(clockOffsetS ?? 0) > NOTABLE_OFFSET_S;

function ClockOffset({ edge }: { edge: Edge }) {
  const { t, language } = useWords();
  const { clockOffsetS: seconds } = edge;
  if (seconds === null) return <NoValue />;
  const by = formatDuration(Math.abs(seconds), language);
  const words = seconds === 0 ? by : t(`sync.edges.${seconds > 0 ? 'ahead' : 'behind'}`, { by });
  return isClockWrong(edge) ? <Status tone="warning">{words}</Status> : words;
}

function Backlog({ edge: { backlog, contactAt } }: { edge: Edge }) {
  const { language } = useWords();
  return contactAt ? backlog?.toLocaleString(language) : <NoValue />;
}

const counted = (count: number | null, query: Record<string, string>) =>
  count ? (
    <ScreenLink screen="central_sync" query={query}>
      <Status tone="warning">{count}</Status>
    </ScreenLink>
  ) : (
    '0'
  );

export const edgeRenderers: Renderers<Edge> = {
  contactAt: ({ contactAt }) => (contactAt ? <Age at={contactAt} /> : <NoValue />),
  clockOffsetS: (edge) => <ClockOffset edge={edge} />,
  backlog: (edge) => <Backlog edge={edge} />,
  pendingCount: ({ id, pendingCount }) =>
    counted(pendingCount, { tab: 'requests', edgeId: id, status: 'pending' }),
  setAsideCount: ({ id, setAsideCount }) =>
    counted(setAsideCount, { tab: 'set-aside', edgeId: id }),
};

/** What is wrong with an edge, and what follows from it. */
export function EdgeVerdict({ edge }: { edge: Edge }) {
  const { t, say } = useWords();
  const { state } = edge;
  const refusal = optionOf(edges.fields.refusal, edge.refusal);
  return (
    <>
      {state && state !== 'connected' && (
        <Alert color={state === 'silent' ? 'red' : 'gray'} py="xs">
          {t(`sync.edges.states.${state}`)}
        </Alert>
      )}
      {refusal && (
        <Alert color="red" py="xs" title={say(edges.fields.refusal.label)}>
          {say(refusal.label)}
        </Alert>
      )}
      {isClockWrong(edge) && (
        <Alert color="yellow" py="xs">
          {t('sync.edges.clockWrong')}
        </Alert>
      )}
    </>
  );
}

export function EdgeShare({ edge: { id } }: { edge: Edge }) {
  const { t, say, language } = useWords();
  const share = useQuery({
    queryKey: [edges.name, 'share', id],
    queryFn: ({ signal }) =>
      api.call<ShareSummary>(`${rowPath(edges, id)}/share`, { signal, inline: true }),
  });
  return (
    <section aria-label={t('sync.edges.share')}>
      <Loaded query={share} height={80}>
        {({ inStep, rows }) => (
          <>
            <SectionHead title={t('sync.edges.share')}>
              <Status tone={inStep ? 'good' : 'warning'}>
                {t(inStep ? 'sync.edges.inStep' : 'sync.edges.notInStep')}
              </Status>
            </SectionHead>
            <dl className="facts">
              {Object.entries(rows).map(([name, count]) => (
                <Fragment key={name}>
                  <dt className="noun">{say(resourceNamed(name).noun)}</dt>
                  <dd>{count.toLocaleString(language)}</dd>
                </Fragment>
              ))}
            </dl>
          </>
        )}
      </Loaded>
    </section>
  );
}
