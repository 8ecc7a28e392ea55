import { Group, Text } from '@mantine/core';
import { useBranding, useSystemTitle } from './branding.ts';

/** A longer title is set smaller, on two lines. */
const SHORT_TITLE = 12;

export function Brand({ size = 26 }: { size?: number }) {
  const title = useSystemTitle();
  const icon = document.querySelector<HTMLLinkElement>('link[rel="icon"]')?.href;
  // A Chinese character is as wide as two letters.
  const width = title.length + (title.match(/\p{Script=Han}/gu)?.length ?? 0);
  return (
    <Group gap={8} wrap="nowrap">
      <img src={useBranding()?.logo ?? icon} width={size} height={size} alt="" />
      <Text
        fw={650}
        fz={size * (width > SHORT_TITLE ? 0.52 : 0.66)}
        lh={1.2}
        lts={-0.2}
        lineClamp={2}
        title={title}
      >
        {title}
      </Text>
    </Group>
  );
}
