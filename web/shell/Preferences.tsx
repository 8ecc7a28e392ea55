import {
  ActionIcon,
  type ActionIconProps,
  Button,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import { useFullscreenDocument } from '@mantine/hooks';
import {
  type Icon,
  IconCheck,
  IconLanguage,
  IconMaximize,
  IconMinimize,
  IconMoon,
  IconSun,
  IconTextSize,
} from '@tabler/icons-react';
import type { MouseEventHandler } from 'react';
import { setLanguage, useWords } from '../i18n.ts';
import { MenuButton } from '../kit/MenuButton.tsx';
import { SIZES, setSize, useSize } from './size.ts';

export function HeaderButton({
  icon: Icon,
  label,
  ...props
}: ActionIconProps & { icon: Icon; label: string; onClick?: MouseEventHandler<HTMLElement> }) {
  return (
    <ActionIcon variant="subtle" color="gray" size={32} aria-label={label} title={label} {...props}>
      <Icon size={17} />
    </ActionIcon>
  );
}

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
      flex="none"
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
  return (
    <HeaderButton
      icon={other === 'dark' ? IconMoon : IconSun}
      label={t(`shell.theme.${other}`)}
      onClick={() => setColorScheme(other)}
    />
  );
}

export function SizeSwitch() {
  const { t } = useWords();
  const current = useSize();
  const label = t('shell.size.label');
  const entries = SIZES.map((size) => ({
    label: t(`shell.size.${size}`),
    icon: <IconCheck size={14} opacity={size === current ? 1 : 0} />,
    isCurrent: size === current,
    action: () => setSize(size),
  }));
  return (
    <MenuButton label={label} entries={entries}>
      {(opener) => <HeaderButton {...opener} icon={IconTextSize} label={label} visibleFrom="sm" />}
    </MenuButton>
  );
}

export function FullScreenSwitch() {
  const { t } = useWords();
  const { fullscreen, toggle } = useFullscreenDocument();
  return (
    <HeaderButton
      icon={fullscreen ? IconMinimize : IconMaximize}
      label={fullscreen ? t('shell.leaveFullScreen') : t('shell.fullScreen')}
      visibleFrom="sm"
      onClick={() => toggle().catch(() => {})}
    />
  );
}
