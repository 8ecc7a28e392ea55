import { ActionIcon, Button } from '@mantine/core';
import type { Icon } from '@tabler/icons-react';

interface Props {
  label: string;
  onClick(): void;
}

/** An icon at the end of a table's row. */
export function RowAction({ icon: Icon, label, onClick }: Props & { icon: Icon }) {
  return (
    <ActionIcon variant="subtle" color="gray" aria-label={label} title={label} onClick={onClick}>
      <Icon size={16} stroke={1.7} />
    </ActionIcon>
  );
}

/** A button at the head of a row's details. */
export function DetailAction({ label, onClick }: Props) {
  return (
    <Button size="xs" variant="default" onClick={onClick}>
      {label}
    </Button>
  );
}
