import { Autocomplete, type AutocompleteProps } from '@mantine/core';
import { useState } from 'react';
import { useWords } from '../i18n.ts';
import { useDictionary } from './dictionary.tsx';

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
