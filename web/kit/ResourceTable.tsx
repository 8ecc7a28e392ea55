import { Checkbox, Group, Table, UnstyledButton, VisuallyHidden } from '@mantine/core';
import { shallowEqual } from '@mantine/hooks';
import { IconArrowDown, IconArrowUp } from '@tabler/icons-react';
import { type MouseEvent, memo, type ReactNode, useDeferredValue } from 'react';
import type { Field } from '../../server/contract/fields.ts';
import type { Resource, Row } from '../../server/contract/resource.ts';
import { resourceNamed } from '../../server/contract/resources/index.ts';
import { useWords } from '../i18n.ts';
import { FieldValue, type Renderers } from './FieldValue.tsx';
import { KeeperMark } from './keepers.tsx';
import type { ListState } from './list-state.ts';
import type { Selection } from './selection.ts';

interface Props<Item> {
  resource: Resource;
  list: ListState;
  items: Item[];
  columns: string[];
  renderers?: Renderers<Item>;
  selection: Selection<Item>;
  /** What comes before the first value of a row. */
  lead?(row: Item): ReactNode;
  actions(row: Item): ReactNode;
}

/** Clicks on controls and links, and the end of selecting text, are not clicks on the row. */
function isPlainClick({ target }: MouseEvent): boolean {
  return (
    target instanceof Element &&
    !target.closest('a, button, input, .pick') &&
    !getSelection()?.toString()
  );
}

function isFreeText(field: Field | undefined): boolean {
  if (field?.kind === 'reference') return isFreeText(titleFieldOf(field.resource));
  if (field?.kind === 'changes' || field?.kind === 'references') return true;
  return field?.kind === 'text' && (!field.format || field.format === 'multiline');
}

function titleFieldOf(name: string): Field | undefined {
  const { fields, titleField } = resourceNamed(name);
  return fields[titleField];
}

export function ResourceTable<Item extends Row>(table: Props<Item>) {
  const { resource, list, items, columns, selection, lead } = table;
  const { t } = useWords();
  // Drawing every row is slow, so new and changed ones go first. The rest follow in a render that yields.
  const mayWait = useDeferredValue(items) !== items && !lead;
  const selectedHere = items.filter(({ id }) => selection.rows.has(id)).length;
  return (
    <div className="rows">
      <Table verticalSpacing={6} horizontalSpacing={8}>
        <Table.Thead>
          <Table.Tr h={38}>
            <Table.Th w={36}>
              <Checkbox
                size="xs"
                aria-label={t('list.selectAll')}
                checked={selectedHere > 0 && selectedHere === items.length}
                indeterminate={selectedHere > 0 && selectedHere < items.length}
                onChange={() =>
                  selection.all
                    ? selection.clear()
                    : selection.set(items, selectedHere < items.length)
                }
              />
            </Table.Th>
            {columns.map((name) => (
              <Heading key={name} resource={resource} name={name} list={list} />
            ))}
            <Table.Th className="actions">
              <VisuallyHidden>{t('list.actions')}</VisuallyHidden>
            </Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {items.map((row) => (
            <Line
              key={row.id}
              row={row}
              table={table}
              mayWait={mayWait}
              isTicked={selection.rows.has(row.id)}
            />
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}

interface LineProps<Item> {
  row: Item;
  table: Props<Item>;
  isTicked: boolean;
  mayWait: boolean;
}

const Line = memo(
  TableLine,
  (before, now) =>
    now.mayWait &&
    before.isTicked === now.isTicked &&
    shallowEqual(before.table.columns, now.table.columns) &&
    shallowEqual(before.row, now.row),
) as typeof TableLine;

function TableLine<Item extends Row>({ row, table, isTicked }: LineProps<Item>) {
  const { resource, list, columns, renderers, selection, lead, actions } = table;
  const { t } = useWords();
  return (
    <Table.Tr
      data-selected={isTicked || undefined}
      onClick={(event) => isPlainClick(event) && list.open(row.id)}
    >
      <Table.Td className="pick">
        <Checkbox
          size="xs"
          aria-label={t('list.select', { name: row[resource.titleField] })}
          checked={isTicked}
          onChange={({ currentTarget }) => selection.set([row], currentTarget.checked)}
        />
      </Table.Td>
      {columns.map((name, place) => (
        <Table.Td key={name} className={lead && place === 0 ? 'branch' : undefined}>
          <div
            className={
              isFreeText(resource.fields[name]) && !(lead && place === 0) ? 'elastic' : undefined
            }
          >
            <div className="value">
              {place === 0 && lead?.(row)}
              <FieldValue resource={resource} name={name} row={row} renderers={renderers} />
              {place === 0 && <KeeperMark resource={resource} row={row} />}
            </div>
          </div>
        </Table.Td>
      ))}
      <Table.Td className="actions">
        <Group gap={2} wrap="nowrap" justify="flex-end">
          {actions(row)}
        </Group>
      </Table.Td>
    </Table.Tr>
  );
}

function Heading({ resource, name, list }: { resource: Resource; name: string; list: ListState }) {
  const { say } = useWords();
  const field = resource.fields[name];
  const order =
    list.sort === name ? 'ascending' : list.sort === `-${name}` ? 'descending' : undefined;
  const Arrow = order === 'ascending' ? IconArrowUp : IconArrowDown;
  if (field?.computed)
    return (
      <Table.Th>
        <span className="sort">{say(field.label)}</span>
      </Table.Th>
    );
  return (
    <Table.Th aria-sort={order}>
      <UnstyledButton
        className="sort"
        onClick={() => list.change({ sort: order === 'ascending' ? `-${name}` : name })}
      >
        {field && say(field.label)}
        {order && <Arrow size={13} />}
      </UnstyledButton>
    </Table.Th>
  );
}
