import { Button, Group } from '@mantine/core';
import { type Icon, IconDownload, IconPlus, IconTrash, IconUpload } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Resource } from '../../server/contract/resource.ts';
import { isImportable } from '../../server/contract/transfer.ts';
import { useWords } from '../i18n.ts';
import { useCan } from '../shell/session.ts';

export function ToolButton({
  icon: Icon,
  label,
  onClick,
}: {
  icon: Icon;
  label: string;
  onClick(): void;
}) {
  return (
    <Button
      size="xs"
      px={10}
      className="tool"
      variant="default"
      leftSection={<Icon size={15} />}
      onClick={onClick}
    >
      {label}
    </Button>
  );
}

interface Props {
  resource: Resource;
  filters: ReactNode;
  deleteLabel: string;
  /** Without it, rows are not added from this list. */
  adds: boolean;
  onStart(task: 'import' | 'export' | 'delete' | 'create'): void;
  /** It stands where the button that adds would. */
  main?: ReactNode;
  children: ReactNode;
}

export function ListToolbar({
  resource,
  filters,
  deleteLabel,
  adds,
  onStart,
  main,
  children,
}: Props) {
  const { t, say } = useWords();
  const can = useCan();
  const { marks, noun } = resource;
  return (
    <div className="toolbar">
      <Group gap={8}>{filters}</Group>
      <Group gap={8}>
        {children}
        {adds && isImportable(resource) && (can(marks.create) || can(marks.edit)) && (
          <ToolButton
            icon={IconUpload}
            label={t('import.action')}
            onClick={() => onStart('import')}
          />
        )}
        <ToolButton
          icon={IconDownload}
          label={t('export.action')}
          onClick={() => onStart('export')}
        />
        {adds && can(marks.delete) && (
          <ToolButton icon={IconTrash} label={deleteLabel} onClick={() => onStart('delete')} />
        )}
        {adds && can(marks.create) && (
          <Button size="xs" leftSection={<IconPlus size={15} />} onClick={() => onStart('create')}>
            {t('form.add', { noun: say(noun) })}
          </Button>
        )}
        {main}
      </Group>
    </div>
  );
}
