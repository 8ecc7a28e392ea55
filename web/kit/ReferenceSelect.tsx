import { Select, type SelectProps, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useState } from 'react';
import type { Row } from '../../server/contract/resource.ts';
import { resourceNamed } from '../../server/contract/resources/index.ts';
import { describe } from '../api/trouble.ts';
import { useWords } from '../i18n.ts';
import { useRow, useRows } from './queries.ts';

const CHOICES = 30;
const TYPING_PAUSE_MS = 250;

/** Picks a row of another resource. It searches on the appliance, since there may be thousands. */
export function ReferenceSelect({ of, ...props }: { of: string } & SelectProps) {
  const { t } = useWords();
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
  const rows = new Map(found.data?.items.map((row) => [row.id, row]));
  const listed = new Set(rows.keys());
  if (chosen && !rows.has(chosen.id)) rows.set(chosen.id, chosen);

  const subtitleOf = (id: string) => rows.get(id)?.[resource.subtitleField ?? ''];
  const nothing = found.error
    ? describe(found.error)
    : t(found.isPending ? 'common.loading' : 'list.noMatch');
  return (
    <Select
      searchable
      autoComplete="off"
      data={[...rows.values()].map((row) => ({ value: row.id, label: titleOf(row) }))}
      filter={({ options }) =>
        options.filter((option) => 'value' in option && listed.has(option.value))
      }
      renderOption={({ option }) => (
        <div>
          {option.label}
          <Text size="xs" c="dimmed">
            {String(subtitleOf(option.value) ?? '')}
          </Text>
        </div>
      )}
      nothingFoundMessage={nothing}
      onSearchChange={setTyped}
      onOptionSubmit={(id) => setPicked(rows.get(id))}
      onDropdownOpen={() => setOpened(true)}
      onDropdownClose={() => setOpened(false)}
      comboboxProps={{
        position: 'bottom-start',
        width: 'max-content',
        styles: { dropdown: { minWidth: 240, maxWidth: 380 } },
      }}
      {...props}
    />
  );
}
