import { IconReload } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { setAsideRows } from '../../server/contract/resources/edges.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { DetailAction, RowAction } from '../kit/RowAction.tsx';
import { type Picked, pickedRows } from '../kit/selection.ts';
import { toast } from '../shell/messages.ts';
import { useCan } from '../shell/session.ts';

export function SetAsideList() {
  const { t } = useWords();
  const mayEdit = useCan()('sync:edit');
  const retry = useMutation({
    mutationFn: ({ query, json }: Picked) =>
      api.call<{ stored: number; failed: number }>(`/${setAsideRows.name}/retry`, { query, json }),
    onSuccess: ({ stored, failed }) =>
      failed > 0
        ? toast.error(t('sync.setAside.someFailed', { stored, failed }))
        : toast.success(t('sync.setAside.stored', { stored })),
    onSettled: () => refresh(setAsideRows.name),
  });
  const button = (picked: Picked, onSuccess?: () => void) => ({
    label: t('common.retry'),
    onClick: () => retry.mutate(picked, { onSuccess }),
  });
  return (
    <ResourceScreen
      resource={setAsideRows}
      searchHint={t('sync.setAside.search')}
      empty={{ title: t('sync.setAside.empty'), text: t('sync.setAside.emptyHint') }}
      detailsWidth={620}
      renderers={{
        excerpt: ({ excerpt }) => <span className="code">{String(excerpt ?? '')}</span>,
      }}
      rowActions={(row) =>
        mayEdit && <RowAction icon={IconReload} {...button(pickedRows([row]))} />
      }
      detailActions={(row) => mayEdit && <DetailAction {...button(pickedRows([row]))} />}
      selectionActions={({ picked, clear }) =>
        mayEdit && <DetailAction {...button(picked, clear)} />
      }
    />
  );
}
