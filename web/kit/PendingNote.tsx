import { Alert } from '@mantine/core';
import { IconClockPause } from '@tabler/icons-react';
import type { EdgeRequest } from '../../server/contract/resources/edges.ts';
import { pendingByTarget } from '../api/pending.ts';
import { useWords } from '../i18n.ts';

const LISTED = 5;

interface Props {
  /** The row that they are about, or which of all they are. */
  of: string | ((request: EdgeRequest) => unknown);
  title?: string;
}

/** At a centre: what has been asked of edges that they have yet to confirm. Absent while there is nothing. */
export function PendingNote({ of, title }: Props) {
  const { t } = useWords();
  const byTarget = pendingByTarget.useValue();
  const isOfRow = typeof of === 'string';
  const requests = isOfRow ? (byTarget.get(of) ?? []) : [...byTarget.values()].flat().filter(of);
  if (requests.length === 0) return null;
  return (
    <Alert
      color="yellow"
      py="xs"
      mb={title && 'sm'}
      title={title}
      icon={<IconClockPause size={18} />}
    >
      {requests.slice(0, LISTED).map(({ id, deed, targetName, edgeName }) => (
        <div key={id}>
          {t('keepers.awaits', {
            deed: isOfRow || !targetName ? deed : `${deed} · ${targetName}`,
            edgeName,
          })}
        </div>
      ))}
      {requests.length > LISTED && t('keepers.more', { number: requests.length - LISTED })}
    </Alert>
  );
}
