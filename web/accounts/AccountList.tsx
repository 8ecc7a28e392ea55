import { IconPhotoUp } from '@tabler/icons-react';
import { useState } from 'react';
import { type Account, accounts, photoFields } from '../../server/contract/resources/accounts.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { isEditable } from '../kit/keepers.tsx';
import { ToolButton } from '../kit/ListToolbar.tsx';
import { PictureInput } from '../kit/PictureInput.tsx';
import { usePicture } from '../kit/picture-address.ts';
import { rowPath } from '../kit/queries.ts';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { useCan, useSession } from '../shell/session.ts';
import { useAccountActions } from './account-actions.tsx';
import { Fingerprints } from './Fingerprints.tsx';
import { PhotosDialog } from './PhotosDialog.tsx';

export function AccountList() {
  const { t } = useWords();
  const ownId = useSession()?.user.id;
  const can = useCan();
  const [uploading, setUploading] = useState(false);
  const actions = useAccountActions();
  return (
    <>
      <ResourceScreen<Account>
        resource={accounts}
        searchHint={t('accounts.search')}
        empty={{ title: t('accounts.empty'), text: t('accounts.emptyHint') }}
        filters={['roleId', 'companyId', 'state']}
        form={{ size: 820, locked: ({ id }) => (id === ownId ? ['email', 'status'] : []) }}
        tools={
          can('accounts:edit') &&
          can('accounts:id-number') && (
            <ToolButton
              icon={IconPhotoUp}
              label={t('photos.action')}
              onClick={() => setUploading(true)}
            />
          )
        }
        lead={(account) => <Photo account={account} />}
        sections={[
          {
            fields: [
              'name',
              'username',
              'state',
              'expiresAt',
              'phone',
              'email',
              'idType',
              'idNumber',
            ],
          },
          {
            title: t('accounts.rights'),
            fields: ['roleId', 'companyId', 'districtId', 'customerId', 'siteIds', 'reach'],
          },
          {
            title: t('accounts.signIn'),
            fields: [
              'faceVerification',
              'emailActivated',
              'totp',
              'mustChangePassword',
              'signedInAt',
            ],
          },
        ]}
        omitted={['status']}
        tail={(account) =>
          can('accounts:fingerprints') && <Fingerprints key={account.id} account={account} />
        }
        deletable={({ id }) => id !== ownId}
        deleteWords={{ text: t('accounts.deleteText') }}
        rowActions={actions.inRow}
        detailActions={actions.inDetails}
        onCreated={actions.showPassword}
      />
      {actions.dialog}
      {uploading && <PhotosDialog onClose={() => setUploading(false)} />}
    </>
  );
}

function Photo({ account }: { account: Account }) {
  const path = `${rowPath(accounts, account.id)}/photo`;
  const store = async (photo: Blob | null) => {
    const form = new FormData();
    if (photo) form.set('photo', photo, 'photo.jpg');
    await api.call(path, photo ? { form, inline: true } : { method: 'DELETE', inline: true });
    refresh(accounts.name);
  };
  return (
    <PictureInput
      field={photoFields.photo}
      address={usePicture(path, account.photoAt)}
      onChange={useCan()('accounts:edit') && isEditable(account) ? store : undefined}
    />
  );
}
