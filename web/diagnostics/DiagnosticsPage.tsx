import { eventGaps, setAsideMessages } from '../../server/contract/resources/diagnostics.ts';
import { useWords } from '../i18n.ts';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { ScreenTabs } from '../kit/ScreenTabs.tsx';

export default function DiagnosticsPage() {
  const { t } = useWords();
  const tab = (name: 'messages' | 'gaps') => ({
    name,
    label: t(`diagnostics.${name}.tab`),
    content: (
      <ResourceScreen
        resource={name === 'messages' ? setAsideMessages : eventGaps}
        searchHint={t('diagnostics.search')}
        empty={{ title: t(`diagnostics.${name}.empty`), text: t(`diagnostics.${name}.emptyHint`) }}
      />
    ),
  });
  return <ScreenTabs tabs={[tab('messages'), tab('gaps')]} />;
}
