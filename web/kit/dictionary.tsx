import { Autocomplete, type AutocompleteProps } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Dictionaries } from '../../server/contract/resources/dictionaries.ts';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';

function useDictionary(type: string) {
  const { say } = useWords();
  const { data } = useQuery({
    queryKey: ['dictionary-entries', 'all'],
    queryFn: () => api.call<Dictionaries>('/dictionaries', { inline: true }),
    // Every cell of a column asks, and the live stream says when there is news.
    staleTime: Infinity,
  });
  const entries = (data?.[type] ?? []).map((entry) => ({ ...entry, label: say(entry.label) }));
  return {
    entries,
    labelOf: (value: string) => entries.find((entry) => entry.value === value)?.label ?? value,
  };
}

export function DictionaryValue({ type, value }: { type: string; value: string }) {
  const label = useDictionary(type).labelOf(value);
  return <span title={label}>{label}</span>;
}

/** Its value is the key value of the entry whose label is in the box, or else the text as typed. */
export function DictionaryInput({
  type,
  value = '',
  onChange,
  ...props
}: AutocompleteProps & { type: string }) {
  const { t } = useWords();
  const { entries, labelOf } = useDictionary(type);
  const [draft, setDraft] = useState<{ text: string; value: string }>();
  const offered = entries.filter(({ retired }) => !retired);
  const labels = [...new Set(offered.map(({ label }) => label))];
  const text = draft?.value === value ? draft.text : labelOf(value);
  return (
    <Autocomplete
      {...props}
      placeholder={t('form.pickOrType')}
      autoComplete="off"
      // A dialog that opens on this field must not have its buttons covered.
      openOnFocus={false}
      data={labels}
      filter={labels.includes(text) ? ({ options }) => options : undefined}
      value={text}
      onChange={(typed) => {
        const stored = offered.find(({ label }) => label === typed.trim())?.value ?? typed;
        setDraft({ text: typed, value: stored });
        onChange?.(stored);
      }}
    />
  );
}
