import { TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { useState } from 'react';
import { useWords } from '../i18n.ts';

const DEBOUNCE_MS = 800;

interface Props {
  value: string;
  placeholder: string;
  onSearch(text: string): void;
}

/** Searches on Enter, or when typing pauses. */
export function SearchBox({ value, placeholder, onSearch }: Props) {
  const { t } = useWords();
  const [draft, setDraft] = useState<string>();
  const search = useDebouncedCallback((text: string) => {
    onSearch(text);
    setDraft(undefined);
  }, DEBOUNCE_MS);
  return (
    <TextInput
      type="search"
      size="xs"
      w={210}
      aria-label={t('list.search')}
      placeholder={placeholder}
      leftSection={<IconSearch size={15} />}
      value={draft ?? value}
      onChange={({ currentTarget: { value: text } }) => {
        setDraft(text);
        search(text);
      }}
      onKeyDown={({ key, nativeEvent }) =>
        key === 'Enter' && !nativeEvent.isComposing && search.flush()
      }
      onBlur={() => search.flush()}
    />
  );
}
