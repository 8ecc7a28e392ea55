import {
  eventGaps,
  rejectedConnections,
  setAsideMessages,
} from '../../server/contract/resources/diagnostics.ts';
import { useWords } from '../i18n.ts';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { ScreenTabs } from '../kit/ScreenTabs.tsx';
import { useIsCentre } from '../shell/session.ts';

const LISTS = { messages: setAsideMessages, gaps: eventGaps, rejected: rejectedConnections };

export default function DiagnosticsPage() {
  const { t } = useWords();
  const tab = (name: keyof typeof LISTS) => ({
    name,
    label: t(`diagnostics.${name}.tab`),
    content: (
      <ResourceScreen
        resource={LISTS[name]}
        searchHint={t('diagnostics.search')}
        empty={{ title: t(`diagnostics.${name}.empty`), text: t(`diagnostics.${name}.emptyHint`) }}
      />
    ),
  });
  // No lock connects to a centre.
  const rejected = useIsCentre() ? [] : [tab('rejected')];
  return <ScreenTabs tabs={[tab('messages'), tab('gaps'), ...rejected]} />;
}
