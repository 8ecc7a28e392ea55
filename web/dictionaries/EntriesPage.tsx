import { dictionaryEntries } from '../../server/contract/resources/dictionaries.ts';
import { useWords } from '../i18n.ts';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';

export default function EntriesPage() {
  const { t } = useWords();
  return (
    <ResourceScreen
      resource={dictionaryEntries}
      searchHint={t('dictionaries.entrySearch')}
      empty={{ title: t('dictionaries.empty'), text: t('dictionaries.emptyHint') }}
      deleteWords={{ text: t('dictionaries.deleteText') }}
    />
  );
}
