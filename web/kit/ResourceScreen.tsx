import { ActionIcon, Button, Group, Stack } from '@mantine/core';
import { type Icon, IconChevronRight, IconPencil, IconPlus, IconTrash } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import type { Resource, Row } from '../../server/contract/resource.ts';
import { useWords } from '../i18n.ts';
import { toast } from '../shell/messages.ts';
import { useCan } from '../shell/session.ts';
import { ColumnPicker, useColumns } from './ColumnPicker.tsx';
import { DeleteDialog } from './DeleteDialog.tsx';
import { DetailsDrawer, type Section } from './DetailsDrawer.tsx';
import type { Renderers } from './FieldValue.tsx';
import { Filters } from './Filters.tsx';
import { type Empty, ListOutcome } from './ListOutcome.tsx';
import { useListState } from './list-state.ts';
import { useRows } from './queries.ts';
import { ResourceForm } from './ResourceForm.tsx';
import { ResourceTable } from './ResourceTable.tsx';
import { useSelection } from './selection.ts';

interface Props<Item> {
  resource: Resource;
  searchHint: string;
  empty: Empty;
  filters?: string[];
  renderers?: Renderers<Item>;
  sections?: Section[];
  rowActions?(row: Item): ReactNode;
  detailActions?(row: Item): ReactNode;
  onCreated?(row: Item): void;
}

type Task<Item> =
  { kind: 'create' } | { kind: 'edit'; row: Item } | { kind: 'delete'; rows: Item[] };

/** A whole list screen from a resource's declaration. What the user may not do is left out. */
export function ResourceScreen<Item extends Row = Row>(props: Props<Item>) {
  const { resource, renderers } = props;
  const { t, say } = useWords();
  const can = useCan();
  const list = useListState(resource);
  const rows = useRows<Item>(resource, list.query);
  const columns = useColumns(resource);
  const selection = useSelection<Item>(list.filters);
  const [task, setTask] = useState<Task<Item>>();
  const endTask = () => setTask(undefined);
  const may = {
    create: can(resource.marks.create),
    edit: can(resource.marks.edit),
    delete: can(resource.marks.delete),
  };

  const deleteSelected = () => {
    if (selection.rows.size === 0) toast.hint(t('delete.selectFirst'));
    else setTask({ kind: 'delete', rows: [...selection.rows.values()] });
  };
  const rowActions = (row: Item) => (
    <>
      {props.rowActions?.(row)}
      {may.edit && (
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
  const detailActions = (row: Item) => (
    <>
      {props.detailActions?.(row)}
      {may.edit && (
        <Button size="xs" variant="default" onClick={() => setTask({ kind: 'edit', row })}>
          {t('common.edit')}
        </Button>
      )}
      {may.delete && (
        <Button
          size="xs"
          variant="default"
          onClick={() => setTask({ kind: 'delete', rows: [row] })}
        >
          {t('common.delete')}
        </Button>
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
                ? t('delete.selected', { count: selection.rows.size })
                : t('common.delete')}
            </Button>
          )}
          {may.create && (
            <Button
              size="xs"
              leftSection={<IconPlus size={15} />}
              onClick={() => setTask({ kind: 'create' })}
            >
              {t('form.add', { noun: say(resource.noun) })}
            </Button>
          )}
        </Group>
      </div>

      <div className="panel">
        <ListOutcome list={list} rows={rows} empty={props.empty}>
          {(items) => (
            <ResourceTable
              resource={resource}
              list={list}
              items={items}
              columns={columns.shown}
              renderers={renderers}
              selection={may.delete ? selection : undefined}
              actions={rowActions}
            />
          )}
        </ListOutcome>
      </div>

      {list.openId && (
        <DetailsDrawer
          resource={resource}
          id={list.openId}
          sections={props.sections}
          renderers={renderers}
          actions={detailActions}
          onClose={() => list.open(null)}
        />
      )}
      {task?.kind === 'create' && (
        <ResourceForm<Item>
          resource={resource}
          preset={list.filters}
          onClose={endTask}
          onSaved={(row) => {
            endTask();
            props.onCreated?.(row);
          }}
        />
      )}
      {task?.kind === 'edit' && (
        <ResourceForm resource={resource} row={task.row} onClose={endTask} onSaved={endTask} />
      )}
      {task?.kind === 'delete' && (
        <DeleteDialog
          resource={resource}
          rows={task.rows}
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

function RowAction({ icon: Icon, label, onClick }: { icon: Icon; label: string; onClick(): void }) {
  return (
    <ActionIcon variant="subtle" color="gray" aria-label={label} title={label} onClick={onClick}>
      <Icon size={16} stroke={1.7} />
    </ActionIcon>
  );
}
