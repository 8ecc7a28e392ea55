import { Stack, Text, ThemeIcon } from '@mantine/core';
import type { Icon } from '@tabler/icons-react';
import type { ReactNode } from 'react';

interface Props {
  icon: Icon;
  title: string;
  /** It is all that its page has, so its title is the page's heading. */
  isPage?: boolean;
  text?: string;
  children?: ReactNode;
}

/** What stands where there is nothing to show: why, and what to do next. */
export function Placeholder({ icon: Icon, title, isPage, text, children }: Props) {
  return (
    <Stack align="center" gap={6} px="md" py={56} ta="center">
      <ThemeIcon variant="light" color="gray" size={48} radius="xl" mb={6}>
        <Icon size={24} stroke={1.5} />
      </ThemeIcon>
      <Text component={isPage ? 'h1' : 'p'} fw={600}>
        {title}
      </Text>
      {text && (
        <Text size="sm" c="dimmed" maw={440} mb={8}>
          {text}
        </Text>
      )}
      {children}
    </Stack>
  );
}
