import { Stack, Text } from '@mantine/core';
import { IconChevronRight, IconPencil, IconPlus } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { useSearchParams } from 'wouter';
import { isManageable, type Resource, type Row } from '../../server/contract/resource.ts';
import { useWords } from '../i18n.ts';
import { toast } from '../shell/messages.ts';
import { useCan } from '../shell/session.ts';
import { ColumnPicker, useColumns } from './ColumnPicker.tsx';
import type { DeleteWords } from './DeleteDialog.tsx';
import { DetailsDrawer, type DetailsLayout } from './DetailsDrawer.tsx';
import type { Renderers } from './FieldValue.tsx';
import { Filters } from './Filters.tsx';
import { isEditable, isFromCentre } from './keepers.tsx';
import { type Empty, ListOutcome } from './ListOutcome.tsx';
import { ListToolbar } from './ListToolbar.tsx';
import { useListState } from './list-state.ts';
import { useAllRows, useRows } from './queries.ts';
import type { FormLayout } from './ResourceForm.tsx';
import { ResourceTable } from './ResourceTable.tsx';
import { DetailAction, RowAction } from './RowAction.tsx';
import { countOf, SelectionBar } from './SelectionBar.tsx';
import { SumLine } from './SumLine.tsx';
import { pickedRows, type Selection, useSelection } from './selection.ts';
import { type Task, TaskDialog } from './TaskDialog.tsx';
import { useTree } from './tree.tsx';

/** Shows rows under their `parentId` while nothing is searched for. */
interface Tree<Item> {
  opensAtFirst(row: Item, depth: number): boolean;
  /** What a new row below this one starts with, or undefined if there can be none. */
  below(row: Item): Record<string, unknown> | undefined;
}

export interface ScreenProps<Item> extends DetailsLayout<Item> {
  resource: Resource;
  searchHint: string;
  empty: Empty;
  filters?: string[];
  /** Makes the list a view of some of the rows, with columns of its own and no adding or deleting. */
  view?: { name: string; filters: Record<string, string>; columns?: string[]; sort?: string };
  renderers?: Renderers<Item>;
  form?: FormLayout<Item>;
  tree?: Tree<Item>;
  deleteWords?: DeleteWords;
  /** The screen's own buttons, before the usual ones. */
  tools?: ReactNode;
  /** Its main button, after the usual ones. */
  mainAction?(selection: Selection<Item>): ReactNode;
  deletable?(row: Item): boolean;
  /** Why a row cannot be changed, where it is not that it is above the user. */
  whyFixed?(row: Item): string | undefined;
  rowActions?(row: Item): ReactNode;
  detailActions?(row: Item): ReactNode;
  selectionActions?(selection: Selection<Item>): ReactNode;
  onCreated?(row: Item): void;
}

/** A whole list screen from a resource's declaration. What the user may not do is left out. */
export function ResourceScreen<Item extends Row = Row>(props: ScreenProps<Item>) {
  const { resource, renderers, view } = props;
  const { t } = useWords();
  const can = useCan();
  const list = useListState(resource, view);
  const nested = Object.keys(list.filters).length === 0 ? props.tree : undefined;
  const page = useRows<Item>(resource, { ...list.query, ...view?.filters }, !nested);
  const all = useAllRows<Item>(resource, list.sort, !!props.tree);
  const rows = nested ? all : page;
  const tree = useTree(
    all.data?.items ?? [],
    resource.titleField,
    props.tree?.opensAtFirst ?? (() => false),
  );
  const [search] = useSearchParams();
  const summed = resource.sums?.find((name) => name === search.get('sum'));
  const columns = useColumns(resource, view, summed);
  const selection = useSelection({ ...list.filters, ...view?.filters }, list.sort, rows.data);
  const { picked } = selection;
  const [task, setTask] = useState<Task<Item>>();
  const may = {
    create: can(resource.marks.create),
    edit: can(resource.marks.edit),
    delete: can(resource.marks.delete),
  };
  const deletable = (row: Item) =>
    !row.builtIn && isEditable(row) && (props.deletable?.(row) ?? true);
  const deleteVerb = props.deleteWords?.verb ?? t('common.delete');

  const start = (kind: 'import' | 'export' | 'delete' | 'create') => {
    if (kind === 'import') return setTask({ kind });
    if (kind === 'create') return setTask({ kind, preset: list.filters });
    if (picked.count === 0) return toast.hint(t(`${kind}.selectFirst`));
    if (kind === 'export') return setTask({ kind, picked, shown: columns.shown });
    const ticked = [...selection.rows.values()];
    const kept = ticked.find((row) => !deletable(row));
    if (kept) return toast.hint(t('delete.notThis', { name: kept[resource.titleField] }));
    setTask({ kind, picked, rows: ticked });
  };
  const edit = (row: Item) => setTask({ kind: 'edit', row, ownBranch: tree.branchIds(row) });
  const rowActions = (row: Item) => {
    const below = may.create && props.tree?.below(row);
    return (
      <>
        {props.rowActions?.(row)}
        {below && (
          <RowAction
            icon={IconPlus}
            label={t('list.addBelow')}
            onClick={() => setTask({ kind: 'create', preset: { ...below, parentId: row.id } })}
          />
        )}
        {may.edit && isEditable(row) && (
          <RowAction icon={IconPencil} label={t('common.edit')} onClick={() => edit(row)} />
        )}
        <RowAction
          icon={IconChevronRight}
          label={t('common.details')}
          onClick={() => list.open(row.id)}
        />
      </>
    );
  };
  const detailActions = (row: Item) => (
    <>
      {props.detailActions?.(row)}
      {(may.edit || may.delete) && !isManageable(row) && (
        <Text size="xs" c="dimmed">
          {props.whyFixed?.(row) ?? t('details.aboveYou')}
        </Text>
      )}
      {may.edit && isEditable(row) && (
        <DetailAction label={t('common.edit')} onClick={() => edit(row)} />
      )}
      {may.delete && deletable(row) && (
        <DetailAction
          label={deleteVerb}
          onClick={() => setTask({ kind: 'delete', picked: pickedRows([row]), rows: [row] })}
        />
      )}
    </>
  );

  return (
    <Stack gap="sm">
      <ListToolbar
        resource={resource}
        filters={
          <Filters
            resource={resource}
            list={list}
            searchHint={props.searchHint}
            offered={props.filters}
          />
        }
        adds={!view}
        deleteLabel={
          picked.count > 0
            ? t('delete.selected', { verb: deleteVerb, number: countOf(picked) })
            : deleteVerb
        }
        main={props.mainAction?.(selection)}
        onStart={start}
      >
        {props.tools}
        <ColumnPicker resource={resource} columns={columns} />
      </ListToolbar>

      {summed && (
        <SumLine resource={resource} of={summed} filters={{ ...list.filters, ...view?.filters }} />
      )}
      <div className="panel">
        <ListOutcome
          list={list}
          rows={rows}
          paged={!nested}
          empty={
            resource.marks.create && !may.create && !view
              ? { ...props.empty, text: t('list.nothingYours') }
              : props.empty
          }
        >
          {(items) => (
            <ResourceTable
              resource={resource}
              list={list}
              items={nested ? tree.shown : items}
              lead={nested && tree.lead}
              columns={columns.shown}
              renderers={renderers}
              selection={selection}
              actions={rowActions}
            />
          )}
        </ListOutcome>
      </div>
      {rows.data && (
        <SelectionBar selection={selection} page={rows.data}>
          {props.selectionActions?.(selection)}
          {may.edit && ![...selection.rows.values()].some(isFromCentre) && (
            <DetailAction
              label={t('bulk.action')}
              onClick={() => setTask({ kind: 'bulk-edit', picked })}
            />
          )}
        </SelectionBar>
      )}

      {list.openId && (
        <DetailsDrawer
          resource={resource}
          id={list.openId}
          layout={props}
          renderers={renderers}
          actions={detailActions}
          onClose={() => list.open(null)}
        />
      )}
      {task && (
        <TaskDialog
          screen={props}
          task={task}
          onClose={() => setTask(undefined)}
          onSaved={(row) => tree.open(String(row.parentId))}
          onDone={() => {
            selection.clear();
            list.open(null);
          }}
        />
      )}
    </Stack>
  );
}
