import { type EdgeRequest, edgeRequests } from '../../server/contract/resources/edges.ts';
import { useWords } from '../i18n.ts';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { useCan } from '../shell/session.ts';
import { WithdrawButton } from './WithdrawButton.tsx';

export function RequestList() {
  const { t } = useWords();
  const mayEdit = useCan()('sync:edit');
  const withdraw = (size: 'xs' | 'compact-xs') => (request: EdgeRequest) =>
    mayEdit && <WithdrawButton resource={edgeRequests} request={request} size={size} />;
  return (
    <ResourceScreen<EdgeRequest>
      resource={edgeRequests}
      searchHint={t('sync.requests.search')}
      empty={{ title: t('sync.requests.empty'), text: t('sync.requests.emptyHint') }}
      rowActions={withdraw('compact-xs')}
      detailActions={withdraw('xs')}
    />
  );
}
