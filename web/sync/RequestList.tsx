import { type EdgeRequest, edgeRequests } from '../../server/contract/resources/edges.ts';
import { useWords } from '../i18n.ts';
import { FieldValue } from '../kit/FieldValue.tsx';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { homeOf, ScreenLink } from '../kit/ScreenLink.tsx';
import { useCan } from '../shell/session.ts';
import { WithdrawButton } from './WithdrawButton.tsx';

function target(request: EdgeRequest) {
  const { resource, targetId } = request;
  const name = <FieldValue resource={edgeRequests} name="targetName" row={request} />;
  if (!resource || !targetId) return name;
  return <ScreenLink {...homeOf(resource, { open: targetId })}>{name}</ScreenLink>;
}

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
      renderers={{ targetName: target }}
      rowActions={withdraw('compact-xs')}
      detailActions={withdraw('xs')}
    />
  );
}
