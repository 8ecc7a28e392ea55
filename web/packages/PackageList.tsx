import { Button } from '@mantine/core';
import { IconCircleCheck, IconCircleOff, IconDownload, IconUpload } from '@tabler/icons-react';
import { useState } from 'react';
import {
  iconFields,
  type UpgradePackage,
  upgradePackages,
} from '../../server/contract/resources/packages.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { ConfirmDialog } from '../kit/Dialog.tsx';
import { downloadFrom, formOf } from '../kit/files.ts';
import { PictureInput } from '../kit/PictureInput.tsx';
import { usePicture } from '../kit/picture-address.ts';
import { rowPath } from '../kit/queries.ts';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { DetailAction, RowAction } from '../kit/RowAction.tsx';
import { useCan } from '../shell/session.ts';
import { iconPathOf, packageRenderers } from './package-view.tsx';
import { UploadDialog } from './UploadDialog.tsx';

const verbOf = ({ enabled }: UpgradePackage) => (enabled ? 'disable' : 'enable');

export function PackageList() {
  const { t } = useWords();
  const can = useCan();
  const mayEdit = can('packages:edit');
  const [isUploading, setUploading] = useState(false);
  const [switching, setSwitching] = useState<UpgradePackage>();
  const toggle = (row: UpgradePackage) => ({
    label: t(`packages.${verbOf(row)}.action`),
    onClick: () => setSwitching(row),
  });
  // The client shows a failure.
  const download = ({ id }: UpgradePackage) => ({
    label: t('media.download'),
    onClick: () =>
      api.call<{ url: string }>(`${rowPath(upgradePackages, id)}/link`, { method: 'POST' }).then(
        ({ url }) => downloadFrom(url),
        () => {},
      ),
  });
  return (
    <>
      <ResourceScreen<UpgradePackage>
        resource={upgradePackages}
        searchHint={t('packages.search')}
        empty={{ title: t('packages.empty'), text: t('packages.emptyHint') }}
        renderers={packageRenderers}
        omitted={['fileName', 'newest', 'platform']}
        deleteWords={{ text: t('packages.toBin') }}
        lead={(row) => mayEdit && <IconInput row={row} />}
        mainAction={() =>
          can('packages:upload') && (
            <Button
              size="xs"
              leftSection={<IconUpload size={15} />}
              onClick={() => setUploading(true)}
            >
              {t('packages.upload')}
            </Button>
          )
        }
        rowActions={(row) => (
          <>
            {mayEdit && (
              <RowAction icon={row.enabled ? IconCircleOff : IconCircleCheck} {...toggle(row)} />
            )}
            <RowAction icon={IconDownload} {...download(row)} />
          </>
        )}
        detailActions={(row) => (
          <>
            {mayEdit && <DetailAction {...toggle(row)} />}
            <DetailAction {...download(row)} />
          </>
        )}
      />
      {isUploading && (
        <UploadDialog
          onClose={() => setUploading(false)}
          onUploaded={(row) => {
            setUploading(false);
            if (mayEdit) setSwitching(row);
          }}
        />
      )}
      {switching && (
        <ConfirmDialog
          title={t(`packages.${verbOf(switching)}.title`, {
            name: switching.appName,
            version: switching.version,
          })}
          action={t(`packages.${verbOf(switching)}.action`)}
          harmless={!switching.enabled}
          onClose={() => setSwitching(undefined)}
          onConfirm={async () => {
            await api.call(`${rowPath(upgradePackages, switching.id)}/${verbOf(switching)}`, {
              method: 'POST',
              inline: true,
            });
            refresh(upgradePackages.name);
            setSwitching(undefined);
          }}
        >
          {t(switching.enabled ? 'packages.disable.text' : `packages.enable.${switching.method}`)}
        </ConfirmDialog>
      )}
    </>
  );
}

function IconInput({ row }: { row: UpgradePackage }) {
  return (
    <PictureInput
      field={iconFields.icon}
      address={usePicture(iconPathOf(row), row.icon)}
      onChange={(icon) =>
        api.call(iconPathOf(row), { form: formOf({ icon: icon ?? '' }), inline: true })
      }
    />
  );
}
