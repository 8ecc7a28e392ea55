import { ActionIcon, Group } from '@mantine/core';
import { IconCheck, IconCopy } from '@tabler/icons-react';
import { useRef, useState } from 'react';
import { useWords } from '../i18n.ts';

export function Copyable({ value, className = 'code' }: { value: string; className?: string }) {
  const { t } = useWords();
  const element = useRef<HTMLElement>(null);
  const [copied, setCopied] = useState(false);
  // The clipboard API is missing on plain HTTP, which is how a new appliance is reached.
  const copy = () => {
    if (element.current) getSelection()?.selectAllChildren(element.current);
    setCopied(document.execCommand('copy'));
  };
  const label = t(copied ? 'common.copied' : 'common.copy');
  return (
    <Group gap="xs" wrap="nowrap" justify="space-between">
      <code ref={element} className={className}>
        {value}
      </code>
      <ActionIcon
        variant="subtle"
        color="gray"
        size="sm"
        aria-label={label}
        title={label}
        onClick={copy}
      >
        {copied ? <IconCheck size={15} /> : <IconCopy size={15} />}
      </ActionIcon>
    </Group>
  );
}
