import { Button, Group, Stack, Text } from '@mantine/core';
import { IconChevronRight, IconPencil, IconPlus, IconTrash } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { isManageable, type Resource, type Row } from '../../server/contract/resource.ts';
import { useWords } from '../i18n.ts';
import { toast } from '../shell/messages.ts';
import { useCan } from '../shell/session.ts';
import { ColumnPicker, useColumns } from './ColumnPicker.tsx';
import { DeleteDialog, type DeleteWords } from './DeleteDialog.tsx';
import { DetailsDrawer, type DetailsLayout } from './DetailsDrawer.tsx';
import type { Renderers } from './FieldValue.tsx';
import { Filters } from './Filters.tsx';
import { type Empty, ListOutcome } from './ListOutcome.tsx';
import { useListState } from './list-state.ts';
import { useAllRows, useRows } from './queries.ts';
import { type FormLayout, ResourceForm } from './ResourceForm.tsx';
import { ResourceTable } from './ResourceTable.tsx';
import { DetailAction, RowAction } from './RowAction.tsx';
import { useSelection } from './selection.ts';
import { useTree } from './tree.tsx';

/** Shows rows under their `parentId` while nothing is searched for. */
interface Tree<Item> {
  opensAtFirst(row: Item, depth: number): boolean;
  /** What a new row below this one starts with, or undefined if there can be none. */
  below(row: Item): Record<string, unknown> | undefined;
}

interface Props<Item> extends DetailsLayout<Item> {
  resource: Resource;
  searchHint: string;
  empty: Empty;
  filters?: string[];
  renderers?: Renderers<Item>;
  form?: FormLayout<Item>;
  tree?: Tree<Item>;
  deleteWords?: DeleteWords;
  deletable?(row: Item): boolean;
  rowActions?(row: Item): ReactNode;
  detailActions?(row: Item): ReactNode;
  onCreated?(row: Item): void;
}

type Task<Item> =
  | { kind: 'create'; preset: Record<string, unknown> }
  | { kind: 'edit'; row: Item }
  | { kind: 'delete'; rows: Item[] };

/** A whole list screen from a resource's declaration. What the user may not do is left out. */
export function ResourceScreen<Item extends Row = Row>(props: Props<Item>) {
  const { resource, renderers } = props;
  const { t, say } = useWords();
  const can = useCan();
  const list = useListState(resource);
  const nested = Object.keys(list.filters).length === 0 ? props.tree : undefined;
  const page = useRows<Item>(resource, list.query, !nested);
  const all = useAllRows<Item>(resource, list.sort, !!props.tree);
  const tree = useTree(
    all.data?.items ?? [],
    resource.titleField,
    props.tree?.opensAtFirst ?? (() => false),
  );
  const columns = useColumns(resource);
  const selection = useSelection<Item>(list.filters);
  const [task, setTask] = useState<Task<Item>>();
  const endTask = () => setTask(undefined);
  const saved = (row: Item) => {
    endTask();
    tree.open(String(row.parentId));
  };
  const may = {
    create: can(resource.marks.create),
    edit: can(resource.marks.edit),
    delete: can(resource.marks.delete),
  };
  const deletable = (row: Item) =>
    !row.builtIn && isManageable(row) && (props.deletable?.(row) ?? true);
  const deleteVerb = props.deleteWords?.verb ?? t('common.delete');

  const deleteSelected = () => {
    if (selection.rows.size === 0) toast.hint(t('delete.selectFirst'));
    else setTask({ kind: 'delete', rows: [...selection.rows.values()] });
  };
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
        {may.edit && isManageable(row) && (
          <RowAction
            icon={IconPencil}
            label={t('common.edit')}
            onClick={() => setTask({ kind: 'edit', row })}
          />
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
          {t('details.aboveYou')}
        </Text>
      )}
      {may.edit && isManageable(row) && (
        <DetailAction label={t('common.edit')} onClick={() => setTask({ kind: 'edit', row })} />
      )}
      {may.delete && deletable(row) && (
        <DetailAction label={deleteVerb} onClick={() => setTask({ kind: 'delete', rows: [row] })} />
      )}
    </>
  );

  return (
    <Stack gap="sm">
      <div className="toolbar">
        <Group gap={8}>
          <Filters
            resource={resource}
            list={list}
            searchHint={props.searchHint}
            offered={props.filters}
          />
        </Group>
        <Group gap={8} wrap="nowrap">
          <ColumnPicker resource={resource} columns={columns} />
          {may.delete && (
            <Button
              size="xs"
              variant="default"
              leftSection={<IconTrash size={15} />}
              onClick={deleteSelected}
            >
              {selection.rows.size > 0
                ? t('delete.selected', { verb: deleteVerb, count: selection.rows.size })
                : deleteVerb}
            </Button>
          )}
          {may.create && (
            <Button
              size="xs"
              leftSection={<IconPlus size={15} />}
              onClick={() => setTask({ kind: 'create', preset: list.filters })}
            >
              {t('form.add', { noun: say(resource.noun) })}
            </Button>
          )}
        </Group>
      </div>

      <div className="panel">
        <ListOutcome
          list={list}
          rows={nested ? all : page}
          paged={!nested}
          empty={
            resource.marks.create && !may.create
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
              selection={may.delete ? selection : undefined}
              selectable={deletable}
              actions={rowActions}
            />
          )}
        </ListOutcome>
      </div>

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
      {task?.kind === 'create' && (
        <ResourceForm<Item>
          resource={resource}
          preset={task.preset}
          layout={props.form}
          onClose={endTask}
          onSaved={(row) => {
            saved(row);
            props.onCreated?.(row);
          }}
        />
      )}
      {task?.kind === 'edit' && (
        <ResourceForm
          resource={resource}
          row={task.row}
          layout={props.form}
          ownBranch={tree.branchIds(task.row)}
          onClose={endTask}
          onSaved={saved}
        />
      )}
      {task?.kind === 'delete' && (
        <DeleteDialog
          resource={resource}
          rows={task.rows}
          words={props.deleteWords}
          onClose={endTask}
          onDeleted={() => {
            selection.set(task.rows, false);
            list.open(null);
            endTask();
          }}
        />
      )}
    </Stack>
  );
}
