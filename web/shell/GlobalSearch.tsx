import { Kbd, UnstyledButton, VisuallyHidden } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { useRef, useState } from 'react';
import type { UserInfo } from '../../server/contract/session.ts';
import { useWords } from '../i18n.ts';
import { lazy } from '../kit/lazy.tsx';
import { openDialogs } from '../kit/open-dialogs.ts';

const SearchDialog = lazy(() => import('./SearchDialog.tsx'));
const LONGEST_SEARCH = 200;

/** Finds screens, sites, devices and people from anywhere. */
export function GlobalSearch({ session }: { session: UserInfo }) {
  const { t } = useWords();
  const [opener, setOpener] = useState<Element | null>();
  const [typed, setTyped] = useState('');
  // Takes what is typed until the dialog has loaded and has the focus.
  const standIn = useRef<HTMLInputElement>(null);
  const open = () => {
    if (opener !== undefined) return;
    setOpener(document.activeElement);
    standIn.current?.focus();
  };
  const close = () => {
    setOpener(undefined);
    setTyped('');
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
      <VisuallyHidden aria-hidden>
        <input
          ref={standIn}
          tabIndex={-1}
          maxLength={LONGEST_SEARCH}
          value={typed}
          onChange={({ currentTarget }) => setTyped(currentTarget.value)}
        />
      </VisuallyHidden>
      {opener !== undefined && (
        <SearchDialog
          session={session}
          typed={typed}
          maxLength={LONGEST_SEARCH}
          onType={setTyped}
          onClose={close}
        />
      )}
    </>
  );
}
