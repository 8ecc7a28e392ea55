import { Group, Stack } from '@mantine/core';
import { type Lock, locks } from '../../server/contract/resources/locks.ts';
import { useWords } from '../i18n.ts';
import { DetailsDrawer } from '../kit/DetailsDrawer.tsx';
import { Filters } from '../kit/Filters.tsx';
import { ListOutcome } from '../kit/ListOutcome.tsx';
import { useListState } from '../kit/list-state.ts';
import { useRows } from '../kit/queries.ts';
import { ScreenButton } from '../kit/ScreenLink.tsx';
import { useCan } from '../shell/session.ts';
import { DoorCard } from './DoorCard.tsx';
import { FleetCounts } from './FleetCounts.tsx';
import { lockRenderers, useLockSections } from './lock-view.tsx';
import { useUnlock } from './use-unlock.tsx';

export default function StatusPage() {
  const { t } = useWords();
  const can = useCan();
  // By number, not by state: a card must not move while the operator reaches for its button.
  const list = useListState(locks, { sort: 'deviceNo', pageSize: 100 });
  const rows = useRows<Lock>(locks, list.query);
  const sections = useLockSections();
  const unlock = useUnlock();
  const empty = {
    title: t('status.empty'),
    text: can('locks:create') ? t('status.emptyHint') : t('list.nothingYours'),
    action: (
      <Group gap="xs">
        <ScreenButton screen="site_administration" />
        <ScreenButton screen="Electronic_lock_management" />
      </Group>
    ),
  };

  return (
    <Stack gap="sm">
      <FleetCounts list={list} />
      <Group gap={8}>
        <Filters
          resource={locks}
          list={list}
          searchHint={t('locks.search')}
          offered={['siteId', 'districtId', 'type', 'lockState', 'doorState']}
        />
      </Group>
      <ListOutcome list={list} rows={rows} empty={empty}>
        {(items) => (
          <div className="doors">
            {items.map((lock) => (
              <DoorCard
                key={lock.id}
                lock={lock}
                action={unlock.button(lock, { compact: true })}
                onOpen={() => list.open(lock.id)}
              />
            ))}
          </div>
        )}
      </ListOutcome>
      {list.openId && (
        <DetailsDrawer<Lock>
          resource={locks}
          id={list.openId}
          layout={{ sections }}
          renderers={lockRenderers}
          actions={(lock) => (
            <>
              {unlock.button(lock)}
              <ScreenButton screen="records_query" query={{ lockId: lock.id }} />
            </>
          )}
          onClose={() => list.open(null)}
        />
      )}
      {unlock.dialog}
    </Stack>
  );
}
