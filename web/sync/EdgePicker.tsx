import { IconServer } from '@tabler/icons-react';
import { useEffect } from 'react';
import { edgeRequests, edges, ownRequests } from '../../server/contract/resources/edges.ts';
import { keepEdgeFilter, useEdgeFilter } from '../api/edge-filter.ts';
import { queryClient } from '../api/index.ts';
import { useWords } from '../i18n.ts';
import { useChoices, useChosen } from '../kit/choices.ts';
import { ReferenceSelect } from '../kit/ReferenceSelect.tsx';

const NEVER_NARROWED: unknown[] = [edges.name, edgeRequests.name, ownRequests.name];

/** Nothing that was read for one edge may be shown under another's name. A row is the same for all. */
function narrowTo(id: string | null) {
  keepEdgeFilter(id);
  void queryClient.resetQueries({
    predicate: ({ queryKey: [name, kind] }) => kind !== 'row' && !NEVER_NARROWED.includes(name),
  });
}

/** Narrows all of a centre's screens to one edge. A dialog shows it too, when its call needs an edge. */
export default function EdgePicker({ inDialog = false }) {
  const { t } = useWords();
  const id = useEdgeFilter();
  const hasEdges = !!useChoices(edges.name, '').data?.items.length;
  const { data: named, isPlaceholderData } = useChosen(edges.name, id ? [id] : []);
  const isGone = !!id && !!named && !isPlaceholderData && !named.some(({ deleted }) => !deleted);
  useEffect(() => void (isGone && narrowTo(null)), [isGone]);
  if (!hasEdges && !id) return null;
  return (
    <ReferenceSelect
      of={edges.name}
      filtering
      size={inDialog ? 'sm' : 'xs'}
      className={inDialog ? undefined : 'edge-picker'}
      data-narrows={!!id}
      aria-label={t('sync.filter.label')}
      placeholder={t(inDialog ? 'sync.filter.choose' : 'sync.filter.all')}
      leftSection={<IconServer size={15} />}
      leftSectionPointerEvents="none"
      value={id ?? null}
      clearable
      clearButtonProps={{ 'aria-label': t('sync.filter.clear'), 'aria-hidden': false, tabIndex: 0 }}
      onChange={narrowTo}
    />
  );
}
