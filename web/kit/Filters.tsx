import { Button, Select, TextInput } from '@mantine/core';
import { shallowEqual } from '@mantine/hooks';
import { memo } from 'react';
import { type Field, type Option, optionOf } from '../../server/contract/fields.ts';
import { pickersOf } from '../../server/contract/pickers.ts';
import type { Resource } from '../../server/contract/resource.ts';
import { resourceNamed } from '../../server/contract/resources/index.ts';
import { useWords } from '../i18n.ts';
import { useCan } from '../shell/session.ts';
import { lazy } from './lazy.tsx';
import type { ListState } from './list-state.ts';
import { ReferenceSelect } from './ReferenceSelect.tsx';
import { SearchBox } from './SearchBox.tsx';

const DayRangeFilter = lazy(() => import('./DayRangeFilter.tsx'));

/** Roughly, in pixels. A Chinese character is as wide as two letters. */
const widthOf = (words: string) => words.replace(/\p{Script=Han}/gu, '..').length * 6.5;

interface Props {
  resource: Resource;
  list: ListState;
  searchHint: string;
  /** The fields to offer; by default those that the declaration marks. */
  offered?: string[];
}

export function Filters({ resource, list, searchHint, offered }: Props) {
  const { t } = useWords();
  // A filter that came by a link is shown too, so that nothing narrows the list unseen.
  const isSet = (name: string) => ['', 'From', 'To'].some((end) => name + end in list.filters);
  const shown = Object.entries(resource.fields).filter(
    ([name, field]) => (offered ? offered.includes(name) : field.filter) || isSet(name),
  );
  return (
    <>
      <SearchBox
        value={list.filters.q ?? ''}
        placeholder={searchHint}
        onSearch={(q) => list.change({ q }, { replace: 'q' in list.filters })}
      />
      {shown.map(([name, field]) => (
        <Filter key={name} name={name} field={field} list={list} />
      ))}
      <Button size="xs" variant="subtle" color="gray" px="xs" onClick={list.reset}>
        {t('list.reset')}
      </Button>
    </>
  );
}

/** Pickers are slow to draw, and need not follow a list's rows. Any render's `change` does the same. */
const Filter = memo(
  FilterInput,
  (before, now) =>
    before.field === now.field && shallowEqual(before.list.filters, now.list.filters),
);

function FilterInput({
  name,
  field,
  list: { filters, change },
}: {
  name: string;
  field: Field;
  list: ListState;
}) {
  const { t, say } = useWords();
  const can = useCan();
  const label = say(field.label);
  // A bare "Yes" would not say what the list is narrowed by.
  const isBare = field.kind === 'flag' && !field.yes;
  const wordsOf = (option: Option) =>
    isBare ? t('common.pair', { label, values: say(option.label) }) : say(option.label);
  const look = {
    size: 'xs',
    w: Math.max(116, widthOf(label) + (isBare ? 76 : 42)),
    'aria-label': label,
    placeholder: label,
  };
  const picker = {
    ...look,
    value: filters[name] ?? null,
    onChange: (value: string | null) => change({ [name]: value }),
    clearable: true,
    clearSectionMode: 'clear',
    clearButtonProps: { 'aria-label': t('common.clear') },
  } as const;
  const select = (options: Record<string, Option | undefined>) => (
    <Select
      {...picker}
      data={Object.entries(options).map(([value, option]) => ({
        value,
        label: option ? wordsOf(option) : value,
      }))}
      comboboxProps={{
        position: 'bottom-start',
        width: 'max-content',
        styles: { dropdown: { minWidth: look.w } },
      }}
    />
  );

  switch (field.kind) {
    case 'choice':
      return select(field.options);
    case 'flag':
      return select({ true: optionOf(field, true), false: optionOf(field, false) });
    case 'reference':
    case 'references':
      return (
        can(pickersOf(resourceNamed(field.resource))) && (
          <ReferenceSelect of={field.resource} filtering {...picker} />
        )
      );
    case 'time':
      return (
        <DayRangeFilter
          label={label}
          from={filters[`${name}From`]}
          to={filters[`${name}To`]}
          onChange={(from, to) => change({ [`${name}From`]: from, [`${name}To`]: to })}
        />
      );
    default:
      return (
        <TextInput
          {...look}
          readOnly
          value={field.derived ? t('list.oneItem') : `${label}: ${filters[name]}`}
        />
      );
  }
}
