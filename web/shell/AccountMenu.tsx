import { Button } from '@mantine/core';
import {
  IconChevronDown,
  IconHelpCircle,
  IconKey,
  IconLogout,
  IconUser,
} from '@tabler/icons-react';
import { useState } from 'react';
import type { User } from '../../server/contract/session.ts';
import { useWords } from '../i18n.ts';
import { lazy } from '../kit/lazy.tsx';
import { MenuButton } from '../kit/MenuButton.tsx';
import { usePicture } from '../kit/picture-address.ts';
import { signOut } from './account.ts';

const ProfileDialog = lazy(() => import('../profile/ProfileDialog.tsx'));
const PasswordDialog = lazy(() => import('../profile/PasswordDialog.tsx'));

export function AccountMenu({ user, onHelp }: { user: User; onHelp(): void }) {
  const { t } = useWords();
  const [dialog, setDialog] = useState<'profile' | 'password'>();
  const photo = usePicture('/login/photo', user.photoAt);
  const close = () => setDialog(undefined);
  const entries = [
    { label: t('profile.title'), icon: <IconUser size={16} />, action: () => setDialog('profile') },
    {
      label: t('password.change'),
      icon: <IconKey size={16} />,
      action: () => setDialog('password'),
    },
    { label: t('help.title'), icon: <IconHelpCircle size={16} />, action: onHelp },
    { label: t('shell.signOut'), icon: <IconLogout size={16} />, action: signOut, isApart: true },
  ];
  return (
    <>
      <MenuButton label={user.name} heading={user.roleName} entries={entries}>
        {(opener) => (
          <Button
            {...opener}
            variant="subtle"
            color="gray"
            size="compact-sm"
            h={32}
            fw={500}
            maw={240}
            aria-label={user.name}
            leftSection={
              <span className="portrait">
                {photo ? <img src={photo} alt="" /> : <IconUser size={15} />}
              </span>
            }
            rightSection={<IconChevronDown size={14} />}
          >
            <span className="clipped mantine-visible-from-xs">{user.name}</span>
          </Button>
        )}
      </MenuButton>
      {dialog === 'profile' && <ProfileDialog user={user} photo={photo} onClose={close} />}
      {dialog === 'password' && <PasswordDialog onClose={close} />}
    </>
  );
}
