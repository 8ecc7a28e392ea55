import { Kbd, UnstyledButton } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { useState } from 'react';
import type { UserInfo } from '../../server/contract/session.ts';
import { useWords } from '../i18n.ts';
import { lazy } from '../kit/lazy.tsx';
import { openDialogs } from '../kit/open-dialogs.ts';

const SearchDialog = lazy(() => import('./SearchDialog.tsx'));

/** Finds screens, sites, devices and people from anywhere. */
export function GlobalSearch({ session }: { session: UserInfo }) {
  const { t } = useWords();
  const [opener, setOpener] = useState<Element | null>();
  const open = () => setOpener((earlier) => earlier ?? document.activeElement);
  const close = () => {
    setOpener(undefined);
    if (opener instanceof HTMLElement) opener.focus();
  };
  // Not over a dialog, whose input would be lost by going elsewhere.
  useHotkeys([['mod+K', () => openDialogs() === 0 && open()]], []);
  return (
    <>
      <UnstyledButton className="search-opener" aria-keyshortcuts="Control+K" onClick={open}>
        <IconSearch size={15} />
        <span>{t('search.short')}</span>
        <Kbd size="xs">Ctrl K</Kbd>
      </UnstyledButton>
      {opener !== undefined && <SearchDialog session={session} onClose={close} />}
    </>
  );
}
