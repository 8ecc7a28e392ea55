import { ActionIcon, Button, useComputedColorScheme, useMantineColorScheme } from '@mantine/core';
import { IconLanguage, IconMoon, IconSun } from '@tabler/icons-react';
import { setLanguage, useWords } from '../i18n.ts';

/** Names the other language in that language, so that it is found by someone who needs it. */
export function LanguageSwitch() {
  const other = useWords().language === 'en-US' ? 'zh-CN' : 'en-US';
  return (
    <Button
      variant="subtle"
      color="gray"
      size="compact-sm"
      h={32}
      fw={500}
      lang={other}
      leftSection={<IconLanguage size={17} />}
      onClick={() => setLanguage(other)}
    >
      {other === 'zh-CN' ? '中文' : 'English'}
    </Button>
  );
}

export function ThemeSwitch() {
  const { t } = useWords();
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === 'light' ? 'dark' : 'light';
  const label = t(`shell.theme.${other}`);
  return (
    <ActionIcon
      variant="subtle"
      color="gray"
      size={32}
      aria-label={label}
      title={label}
      onClick={() => setColorScheme(other)}
    >
      {other === 'dark' ? <IconMoon size={17} /> : <IconSun size={17} />}
    </ActionIcon>
  );
}
