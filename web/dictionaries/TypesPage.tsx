import { Button } from '@mantine/core';
import { Link } from 'wouter';
import { dictionaryTypes } from '../../server/contract/resources/dictionaries.ts';
import { useWords } from '../i18n.ts';
import { ResourceScreen } from '../kit/ResourceScreen.tsx';
import { countLink, ScreenButton } from '../kit/ScreenLink.tsx';

export default function TypesPage() {
  const { t } = useWords();
  return (
    <ResourceScreen
      resource={dictionaryTypes}
      searchHint={t('dictionaries.search')}
      empty={{ title: t('list.noMatch'), text: '' }}
      renderers={{ entryCount: countLink('entryCount', 'data_dictionary', 'typeId') }}
      rowActions={({ id }) => (
        <Button
          component={Link}
          href={`/data_dictionary?typeId=${id}`}
          size="compact-xs"
          variant="default"
        >
          {t('dictionaries.entries')}
        </Button>
      )}
      detailActions={({ id }) => <ScreenButton screen="data_dictionary" query={{ typeId: id }} />}
    />
  );
}
