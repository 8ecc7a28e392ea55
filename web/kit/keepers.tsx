import { Alert, Text } from '@mantine/core';
import { IconClockPause } from '@tabler/icons-react';
import { isManageable, type Resource, type Row } from '../../server/contract/resource.ts';
import type { Keeper } from '../../server/contract/sync.ts';
import { useEdgeFilter } from '../api/edge-filter.ts';
import { pendingByTarget } from '../api/pending.ts';
import { useWords } from '../i18n.ts';
import { useIsCentre } from '../shell/session.ts';
import { NoValue, Status } from './FieldValue.tsx';
import { ScreenLink } from './ScreenLink.tsx';

/** The node that owns a row, unless it is this one. */
export const keeperOf = (row: object) => (row as { keptBy?: Keeper }).keptBy;

/** At an edge, such a row can be revoked and nothing else. */
export const isFromCentre = (row: object) => keeperOf(row)?.edgeId === null;

export const isEditable = (row: Row) => isManageable(row) && !isFromCentre(row);

/** The heading of the column that says whose each row is, if the list needs one. */
export function useKeeperHeading({ name }: Resource, items: Row[]): string | undefined {
  const { t } = useWords();
  const [isCentre, narrowedTo] = [useIsCentre(), useEdgeFilter()];
  if (!isCentre) return items.some(keeperOf) ? t('keepers.origin') : undefined;
  if (items.every((row) => narrowedTo && keeperOf(row)?.edgeId === narrowedTo)) return undefined;
  return name === 'sites' || items.some(keeperOf) ? t('keepers.edge') : undefined;
}

interface Props {
  resource: Resource;
  row: Row;
}

export function KeeperName({ resource, row }: Props) {
  const { t } = useWords();
  const isCentre = useIsCentre();
  const keeper = keeperOf(row);
  if (keeper)
    return (
      <div className="elastic">
        <div className="value" title={keeper.name ?? undefined}>
          {keeper.name ?? t('keepers.centre')}
        </div>
      </div>
    );
  if (!isCentre || resource.name !== 'sites') return <NoValue />;
  return <Status tone="warning">{t('keepers.none')}</Status>;
}

/** In a row's details: whose it is, and what has been asked of its edge. */
export function KeeperNote({ row }: Pick<Props, 'row'>) {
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

/** On a row that is about to change. */
export function PendingMark({ id }: { id: string }) {
  const { t } = useWords();
  const requests = pendingByTarget.useValue().get(id);
  if (!requests) return null;
  const lines = requests.map(({ deed, edgeName }) => t('keepers.awaits', { deed, edgeName }));
  return (
    <span title={lines.join('\n')}>
      <Status tone="warning">{t('keepers.pending')}</Status>
    </span>
  );
}
