import { Group, Text } from '@mantine/core';
import { useWords } from '../i18n.ts';

export function Brand({ size = 26 }: { size?: number }) {
  const { t } = useWords();
  const icon = document.querySelector<HTMLLinkElement>('link[rel="icon"]')?.href;
  return (
    <Group gap={8} wrap="nowrap">
      <img src={icon} width={size} height={size} alt="" />
      <Text fw={650} fz={size * 0.66} lts={-0.2}>
        {t('product.name')}
      </Text>
    </Group>
  );
}
