import { taskVersions } from '../../server/contract/resources/authorizations.ts';
import { useWords } from '../i18n.ts';
import { PendingNote } from '../kit/PendingNote.tsx';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { ScreenTabs } from '../kit/ScreenTabs.tsx';
import { CheckAccess } from './CheckAccess.tsx';
import { LockdownList } from './LockdownList.tsx';
import { RevocationList } from './RevocationList.tsx';
import { TaskList } from './TaskList.tsx';

export default function AuthorizationsPage() {
  const { t } = useWords();
  return (
    <ScreenTabs
      shared={[]}
      tabs={[
        { name: 'tasks', label: t('tasks.tab'), content: <TaskList /> },
        { name: 'check', label: t('check.tab'), content: <CheckAccess /> },
        {
          name: 'revocations',
          label: t('revocations.tab'),
          content: (
            <>
              <PendingNote
                title={t('sync.revoking.pending')}
                of={({ revokes, resource }) => revokes && resource !== 'lockdowns'}
              />
              <RevocationList />
            </>
          ),
        },
        {
          name: 'lockdowns',
          label: t('lockdowns.tab'),
          content: (
            <>
              <PendingNote
                title={t('sync.lockdown.pending')}
                of={({ resource }) => resource === 'lockdowns'}
              />
              <LockdownList />
            </>
          ),
        },
        {
          name: 'history',
          label: t('tasks.history.tab'),
          content: (
            <ResourceScreen
              resource={taskVersions}
              searchHint={t('tasks.history.search')}
              empty={{ title: t('tasks.empty'), text: t('tasks.history.emptyHint') }}
            />
          ),
        },
      ]}
    />
  );
}
