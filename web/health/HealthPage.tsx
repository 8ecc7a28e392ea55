import { heartbeatFields, retentionFields } from '../../server/contract/upkeep.ts';
import { useWords } from '../i18n.ts';
import { ScreenTabs } from '../kit/ScreenTabs.tsx';
import { useIsCentre } from '../shell/session.ts';
import { BackupPanel } from './BackupPanel.tsx';
import { CheckList } from './CheckList.tsx';
import { KeyPanel } from './KeyPanel.tsx';
import { UpkeepForm } from './UpkeepForm.tsx';

export default function HealthPage() {
  const { t } = useWords();
  const keys = { name: 'key', label: t('health.key.tab'), content: <KeyPanel /> };
  return (
    <ScreenTabs
      tabs={[
        { name: 'checks', label: t('health.checks.tab'), content: <CheckList /> },
        { name: 'backups', label: t('health.backups.tab'), content: <BackupPanel /> },
        {
          name: 'retention',
          label: t('health.retention.tab'),
          content: <UpkeepForm key="retention" part="retention" fields={retentionFields} />,
        },
        {
          name: 'heartbeat',
          label: t('health.heartbeat.tab'),
          content: <UpkeepForm key="heartbeat" part="heartbeat" fields={heartbeatFields} />,
        },
        ...(useIsCentre() ? [] : [keys]),
      ]}
    />
  );
}
