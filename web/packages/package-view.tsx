import { Avatar, Badge, Group } from '@mantine/core';
import { IconBrandAndroid, IconDeviceDesktop } from '@tabler/icons-react';
import {
  PLATFORMS,
  type UpgradePackage,
  upgradePackages,
} from '../../server/contract/resources/packages.ts';
import { useWords } from '../i18n.ts';
import { NoValue, type Renderers } from '../kit/FieldValue.tsx';
import { formatBytes } from '../kit/format.ts';
import { usePicture } from '../kit/picture-address.ts';
import { rowPath } from '../kit/queries.ts';

export const iconPathOf = ({ id }: UpgradePackage) => `${rowPath(upgradePackages, id)}/icon`;

function AppName({ row }: { row: UpgradePackage }) {
  const { say } = useWords();
  const Icon = row.platform === 'app' ? IconBrandAndroid : IconDeviceDesktop;
  return (
    <Group gap="sm" wrap="nowrap" py={2}>
      <Avatar src={usePicture(iconPathOf(row), row.icon)} alt="" size={32} radius="md">
        <Icon size={18} stroke={1.5} />
      </Avatar>
      <div className="clipped">
        {row.appName}
        <div className="under">{row.platform && say(PLATFORMS[row.platform].label)}</div>
      </div>
    </Group>
  );
}

function Version({ version, newest }: UpgradePackage) {
  const { t } = useWords();
  return (
    <Group gap={6} wrap="nowrap" miw="max-content">
      <span className="code">{version}</span>
      {newest && (
        <Badge size="sm" variant="outline" tt="none" flex="none">
          {t('packages.newest')}
        </Badge>
      )}
    </Group>
  );
}

export const packageRenderers: Renderers<UpgradePackage> = {
  appName: (row) => <AppName row={row} />,
  version: (row) => <Version {...row} />,
  bytes: ({ bytes }) => formatBytes(bytes ?? 0),
  content: ({ content }) =>
    content ? <span className="release-notes">{content}</span> : <NoValue />,
};
