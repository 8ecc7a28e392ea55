import { Group, VisuallyHidden } from '@mantine/core';
import type { Resource } from '../../server/contract/resource.ts';
import {
  clashes,
  edgeRequests,
  edges,
  setAsideRows,
} from '../../server/contract/resources/edges.ts';
import { useWords } from '../i18n.ts';
import { type Query, useRows } from '../kit/queries.ts';
import { ScreenTabs } from '../kit/ScreenTabs.tsx';
import { countOf } from '../kit/SelectionBar.tsx';
import { useIsCentre } from '../shell/session.ts';
import { ClashList } from './ClashList.tsx';
import { EdgeList } from './EdgeList.tsx';
import { LinkPanel } from './LinkPanel.tsx';
import { RequestList } from './RequestList.tsx';
import { SetAsideList } from './SetAsideList.tsx';

/** The rows of each tab that need attention. */
const ATTENTION = {
  edges: [edges, { state: 'silent' }],
  requests: [edgeRequests, { status: 'pending' }],
  setAside: [setAsideRows, {}],
  clashes: [clashes, { status: 'open' }],
} satisfies Record<string, [Resource, Query]>;

export default function SyncPage() {
  const { t } = useWords();
  const clashTab = { name: 'clashes', label: <Label of="clashes" />, content: <ClashList /> };
  if (!useIsCentre())
    return (
      <ScreenTabs
        tabs={[{ name: 'link', label: t('sync.link.tab'), content: <LinkPanel /> }, clashTab]}
      />
    );
  return (
    <ScreenTabs
      tabs={[
        { name: 'edges', label: <Label of="edges" />, content: <EdgeList /> },
        { name: 'requests', label: <Label of="requests" />, content: <RequestList /> },
        { name: 'set-aside', label: <Label of="setAside" />, content: <SetAsideList /> },
        clashTab,
      ]}
    />
  );
}

function Label({ of }: { of: keyof typeof ATTENTION }) {
  const { t } = useWords();
  const [resource, filters] = ATTENTION[of];
  const { total = 0, totalIsExact } = useRows(resource, { ...filters, pageSize: 1 }).data ?? {};
  const meaning = t(`sync.${of}.counted`);
  return (
    <Group component="span" gap={6} wrap="nowrap">
      {t(`sync.${of}.tab`)}
      {total > 0 && (
        <span className="tab-count" data-tone={of === 'edges' ? 'bad' : 'warning'} title={meaning}>
          {countOf({ count: total, isFloor: !totalIsExact })}
          <VisuallyHidden> {meaning}</VisuallyHidden>
        </span>
      )}
    </Group>
  );
}
