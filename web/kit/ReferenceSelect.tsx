import { Select, type SelectProps, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { type KeyboardEvent, useState } from 'react';
import type { Row } from '../../server/contract/resource.ts';
import { resourceNamed } from '../../server/contract/resources/index.ts';
import { describe } from '../api/trouble.ts';
import { useWords } from '../i18n.ts';
import { useRow, useRows } from './queries.ts';

const CHOICES = 30;
const TYPING_PAUSE_MS = 250;

type Props = Omit<SelectProps, 'onChange'> & { of: string; onChange(id: string | null): void };

/** Picks a row of another resource. It searches on the appliance, since there may be thousands. */
export function ReferenceSelect({ of, ...props }: Props) {
  const { t, say } = useWords();
  const resource = resourceNamed(of);
  const [opened, setOpened] = useState(false);
  const [typed, setTyped] = useState('');
  const [search] = useDebouncedValue(typed, TYPING_PAUSE_MS);
  const [picked, setPicked] = useState<Row>();

  const titleOf = (row: Row) => String(row[resource.titleField]);
  const fetched = useRow(resource, picked?.id === props.value ? null : props.value).data;
  const chosen = picked?.id === props.value ? picked : fetched;
  // The box holds the chosen row's title until the user types, and that is no search.
  const q = chosen && search === titleOf(chosen) ? '' : search;
  const found = useRows(resource, { q, pageSize: CHOICES, sort: resource.titleField }, opened);
  const listed = new Map(found.data?.items.map((row) => [row.id, row]));
  const known =
    chosen && !listed.has(chosen.id) ? [...listed.values(), chosen] : [...listed.values()];

  const takeOnlyMatch = (event: KeyboardEvent) => {
    const [only, another] = listed.values();
    const current = q && search === typed && !found.isPlaceholderData;
    if (
      event.key !== 'Enter' ||
      event.nativeEvent.isComposing ||
      !opened ||
      !current ||
      !only ||
      another
    )
      return;
    event.preventDefault();
    setPicked(only);
    setOpened(false);
    props.onChange(only.id);
  };
  const nothingFound = () => {
    if (found.error) return describe(found.error);
    if (found.isPending) return t('common.loading');
    return q ? t('list.noMatch') : t('form.nothingToPick', { noun: say(resource.noun) });
  };
  return (
    <Select
      searchable
      autoComplete="off"
      data={known.map((row) => ({ value: row.id, label: titleOf(row) }))}
      filter={({ options }) =>
        options.filter((option) => 'value' in option && listed.has(option.value))
      }
      renderOption={({ option }) => (
        <div>
          {option.label}
          <Text size="xs" c="dimmed">
            {String(listed.get(option.value)?.[resource.subtitleField ?? ''] ?? '')}
          </Text>
        </div>
      )}
      nothingFoundMessage={nothingFound()}
      dropdownOpened={opened}
      onDropdownOpen={() => setOpened(true)}
      onDropdownClose={() => setOpened(false)}
      onSearchChange={setTyped}
      onOptionSubmit={(id) => setPicked(listed.get(id))}
      onKeyDown={takeOnlyMatch}
      comboboxProps={{
        position: 'bottom-start',
        width: 'max-content',
        styles: { dropdown: { minWidth: 240, maxWidth: 380 } },
      }}
      {...props}
      // So that typing replaces the chosen row's title, and erasing it clears the choice.
      onClick={({ currentTarget }) => chosen && typed === titleOf(chosen) && currentTarget.select()}
      onBlur={() => chosen && typed === '' && props.onChange(null)}
    />
  );
}
