import { Alert, Text } from '@mantine/core';
import { IconClockPause } from '@tabler/icons-react';
import { isManageable, type Resource, type Row } from '../../server/contract/resource.ts';
import type { Keeper } from '../../server/contract/sync.ts';
import { useEdgeFilter } from '../api/edge-filter.ts';
import { pendingByTarget } from '../api/pending.ts';
import { useWords } from '../i18n.ts';
import { useIsCentre } from '../shell/session.ts';
import { ScreenLink } from './ScreenLink.tsx';

/** The node that owns a row, unless it is this one. */
export const keeperOf = (row: object) => (row as { keptBy?: Keeper }).keptBy;

/** At an edge, such a row can be revoked and nothing else. */
export const isFromCentre = (row: object) => keeperOf(row)?.edgeId === null;

export const isEditable = (row: Row) => isManageable(row) && !isFromCentre(row);

/** Under a row's first value, where it takes no column's room: whose it is, and that it is about to change. */
export function KeeperMark({ resource, row }: { resource: Resource; row: Row }) {
  const { t } = useWords();
  const [isCentre, narrowedTo] = [useIsCentre(), useEdgeFilter()];
  const requests = pendingByTarget.useValue().get(row.id) ?? [];
  const keeper = keeperOf(row);
  const name = keeper && keeper.edgeId !== narrowedTo && (keeper.name ?? t('keepers.centre'));
  const isUnplaced = isCentre && !keeper && resource.name === 'sites';
  if (!name && !isUnplaced && requests.length === 0) return null;
  const lines = requests.map(({ deed, edgeName }) => t('keepers.awaits', { deed, edgeName }));
  return (
    <small className="keeper" title={[name, ...lines].filter(Boolean).join('\n')}>
      {requests.length > 0 && <strong>{t('keepers.pending')}</strong>}
      {isUnplaced && <strong>{t('keepers.none')}</strong>}
      {name && <span>{name}</span>}
    </small>
  );
}

/** In a row's details: whose it is, and what has been asked of its edge. */
export function KeeperNote({ row }: { row: Row }) {
  const { t } = useWords();
  const { edgeId, name } = keeperOf(row) ?? {};
  const requests = pendingByTarget.useValue().get(row.id);
  return (
    <>
      {edgeId !== undefined && (
        <Text size="sm" c="dimmed" className="breakable">
          {edgeId === null ? (
            t('keepers.fromCentre')
          ) : (
            <>
              {t('keepers.keptBy')}
              <ScreenLink screen="central_sync" query={{ open: edgeId }}>
                {name}
              </ScreenLink>
            </>
          )}
        </Text>
      )}
      {requests && (
        <Alert color="yellow" py="xs" icon={<IconClockPause size={18} />}>
          {requests.map(({ id, deed, edgeName }) => (
            <div key={id}>{t('keepers.awaits', { deed, edgeName })}</div>
          ))}
        </Alert>
      )}
    </>
  );
}
