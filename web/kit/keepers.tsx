import { Text } from '@mantine/core';
import { isManageable, type Resource, type Row } from '../../server/contract/resource.ts';
import type { Keeper } from '../../server/contract/sync.ts';
import { useEdgeFilter } from '../api/edge-filter.ts';
import { pendingByTarget } from '../api/pending.ts';
import { useWords } from '../i18n.ts';
import { useIsCentre } from '../shell/session.ts';
import { PendingNote } from './PendingNote.tsx';
import { ScreenLink } from './ScreenLink.tsx';

/** The edge filter leaves these whole, since the centre's own are at every edge. */
const NEVER_NARROWED = ['accounts', 'keys', 'companies', 'customers', 'roles'];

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
  const name =
    keeper &&
    (keeper.edgeId !== narrowedTo || NEVER_NARROWED.includes(resource.name)) &&
    (keeper.name ?? t('keepers.centre'));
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
      <PendingNote of={row.id} />
    </>
  );
}
