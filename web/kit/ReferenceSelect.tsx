import { MultiSelect, type MultiSelectProps, Select, type SelectProps, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { type KeyboardEvent, useState } from 'react';
import type { Choice } from '../../server/contract/choices.ts';
import { resourceNamed } from '../../server/contract/resources/index.ts';
import { describe } from '../api/trouble.ts';
import { useWords } from '../i18n.ts';
import { useChoices, useChosen } from './choices.ts';

const TYPING_PAUSE_MS = 250;

interface Source {
  of: string;
  /** In a filter, what could not be chosen in a form can still be looked for. */
  filtering?: boolean;
  /** Ids that are not offered. */
  without?: string[];
}

/** What both pickers share. They search on the appliance, since there may be thousands of rows. */
function usePicker({ of, filtering, without = [] }: Source, ids: string[], single: boolean) {
  const { t, say } = useWords();
  const [opened, setOpened] = useState(false);
  const [typed, setTyped] = useState('');
  const [search] = useDebouncedValue(typed, TYPING_PAUSE_MS);
  const [picked, setPicked] = useState<Choice[]>([]);

  const unnamed = ids.filter((id) => !picked.some((choice) => choice.id === id));
  const named = [...picked, ...(useChosen(of, unnamed).data ?? [])];
  const chosen = named.filter(({ id }) => ids.includes(id));
  // A single picker's box holds the chosen row's title until the user types, and that is no search.
  const q = single && search === chosen[0]?.title ? '' : search;
  const found = useChoices(of, q, opened);
  const offered = found.data?.items.filter(({ id }) => !without.includes(id));
  const listed = new Map(offered?.map((choice) => [choice.id, choice]));
  const known = new Map([...listed.values(), ...chosen].map((choice) => [choice.id, choice]));

  const nothingFound = () => {
    if (found.error) return describe(found.error);
    if (found.isPending) return t('common.loading');
    return q ? t('list.noMatch') : t('form.nothingToPick', { noun: say(resourceNamed(of).noun) });
  };
  const pick = (id: string) =>
    setPicked([...picked, ...(offered ?? []).filter((choice) => choice.id === id)]);
  const [only, another] = listed.values();
  const current = opened && q && search === typed && !found.isPlaceholderData;
  const props = {
    searchable: true,
    autoComplete: 'off',
    // A refused field gets the focus, and its list would cover the reason.
    openOnFocus: false,
    data: [...known.values()].map(({ id, title, deleted, unavailable }) => ({
      value: id,
      label: deleted ? t('form.deletedChoice', { title }) : title,
      disabled: unavailable && !filtering,
    })),
    filter: ({ options }) =>
      options.filter((option) => 'value' in option && listed.has(option.value)),
    renderOption: ({ option }) => (
      <div>
        {option.label}
        <Text size="xs" c="dimmed">
          {option.disabled ? t('form.aboveYou') : listed.get(option.value)?.subtitle}
        </Text>
      </div>
    ),
    nothingFoundMessage: nothingFound(),
    dropdownOpened: opened,
    onDropdownOpen: () => setOpened(true),
    onDropdownClose: () => setOpened(false),
    onSearchChange: setTyped,
    onOptionSubmit: pick,
    comboboxProps: {
      position: 'bottom-start',
      width: 'max-content',
      styles: { dropdown: { minWidth: 240, maxWidth: 380 } },
    },
  } satisfies SelectProps;
  const onlyMatch = current && !another && (filtering || !only?.unavailable) ? only : undefined;
  return { props, typed, chosen, onlyMatch };
}

type OneProps = Omit<SelectProps, 'onChange'> &
  Source & { onChange(id: string | null): void; echoes?: boolean };

/** Picks a row of another resource. */
export function ReferenceSelect({ of, filtering, without, echoes, ...props }: OneProps) {
  const { t, say } = useWords();
  const { fields, subtitleField = '' } = resourceNamed(of);
  const echoed = echoes && fields[subtitleField];
  const picker = usePicker({ of, filtering, without }, props.value ? [props.value] : [], true);
  const { typed, onlyMatch } = picker;
  const [chosen] = picker.chosen;

  const takeOnlyMatch = (event: KeyboardEvent) => {
    if (event.key !== 'Enter' || event.nativeEvent.isComposing || !onlyMatch) return;
    event.preventDefault();
    picker.props.onOptionSubmit(onlyMatch.id);
    picker.props.onDropdownClose();
    props.onChange(onlyMatch.id);
  };
  return (
    <Select
      {...picker.props}
      onKeyDown={takeOnlyMatch}
      {...props}
      description={
        echoed && chosen
          ? t('common.pair', { label: say(echoed.label), values: chosen.subtitle })
          : props.description
      }
      // So that typing replaces the chosen row's title, and erasing it clears the choice.
      onClick={({ currentTarget }) => typed === chosen?.title && currentTarget.select()}
      onBlur={() => chosen && typed === '' && props.onChange(null)}
    />
  );
}

/** Picks any number of rows of another resource. */
export function ReferencesSelect({ of, ...props }: MultiSelectProps & { of: string }) {
  const picker = usePicker({ of }, props.value ?? [], false);
  // Enter here is for choosing, and must not send the form.
  const takeOnlyMatch = (event: KeyboardEvent) => {
    if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
    event.preventDefault();
    const highlighted = event.currentTarget.getAttribute('aria-activedescendant');
    if (!picker.onlyMatch || highlighted) return;
    picker.props.onOptionSubmit(picker.onlyMatch.id);
    picker.props.onSearchChange('');
    props.onChange?.([...new Set([...(props.value ?? []), picker.onlyMatch.id])]);
  };
  return (
    <MultiSelect
      {...picker.props}
      hidePickedOptions
      searchValue={picker.typed}
      onKeyDown={takeOnlyMatch}
      styles={{ pillsList: { maxHeight: 140, overflowY: 'auto' } }}
      {...props}
    />
  );
}
