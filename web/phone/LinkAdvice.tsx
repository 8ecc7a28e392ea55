import { Alert } from '@mantine/core';
import { IconKey, IconPlugConnectedX } from '@tabler/icons-react';
import { useWords } from '../i18n.ts';

/** What to do at a door that may be opened, when no command can reach its lock. */
export function LinkAdvice({ presence }: { presence: string | null }) {
  const { t } = useWords();
  const kind = presence === 'passive' || presence === 'unknown' ? presence : 'offline';
  const Icon = kind === 'passive' ? IconKey : IconPlugConnectedX;
  return (
    <Alert color="yellow" icon={<Icon size={20} />} title={t(`door.${kind}.title`)}>
      {t(`door.${kind}.text`)}
    </Alert>
  );
}
