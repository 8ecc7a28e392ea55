import { ActionIcon, Button, Checkbox, Popover, ScrollArea, Stack } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import { IconColumns3 } from '@tabler/icons-react';
import { type Resource, readFields } from '../../server/contract/resource.ts';
import { useWords } from '../i18n.ts';

/** The user's choice of columns, remembered by this browser. */
export function useColumns(
  resource: Resource,
  view?: { name: string; columns?: string[] },
  also?: string,
) {
  const usual = view?.columns ?? resource.columns;
  const [stored, store, forget] = useLocalStorage<unknown>({
    key: `sitewarden.columns.${view?.name ?? resource.name}`,
    defaultValue: null,
    getInitialValueInEffect: false,
  });
  const order = [...new Set([...usual, ...readFields(resource.fields).map(([name]) => name)])];
  const chosen = Array.isArray(stored) ? order.filter((name) => stored.includes(name)) : [];
  return {
    order,
    shown: [...new Set([...(chosen.length > 0 ? chosen : usual), ...(also ? [also] : [])])],
    choose: (names: string[]) => store(names),
    restore: forget,
  };
}

export function ColumnPicker({
  resource,
  columns,
}: {
  resource: Resource;
  columns: ReturnType<typeof useColumns>;
}) {
  const { t, say } = useWords();
  const { order, shown } = columns;
  const box = (name: string) => {
    const field = resource.fields[name];
    const isLast = shown.length === 1 && shown[0] === name;
    return (
      field && (
        <Checkbox key={name} value={name} label={say(field.label)} size="xs" disabled={isLast} />
      )
    );
  };
  return (
    <Popover position="bottom-end" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <ActionIcon
          size="input-xs"
          variant="default"
          aria-label={t('list.columns')}
          title={t('list.columns')}
        >
          <IconColumns3 size={15} />
        </ActionIcon>
      </Popover.Target>
      <Popover.Dropdown p={0}>
        <ScrollArea.Autosize mah={360} type="auto">
          <Checkbox.Group value={shown} onChange={columns.choose} aria-label={t('list.columns')}>
            <Stack gap={8} p="sm" pr="xl">
              {order.map(box)}
            </Stack>
          </Checkbox.Group>
        </ScrollArea.Autosize>
        <Button size="xs" variant="subtle" fullWidth onClick={columns.restore}>
          {t('list.defaultColumns')}
        </Button>
      </Popover.Dropdown>
    </Popover>
  );
}
