import { CloseButton, Group, NavLink, Stack, Text } from '@mantine/core';
import { Link } from 'wouter';
import type { ScreenName } from '../../server/contract/screens.ts';
import { useWords } from '../i18n.ts';
import { Brand } from './Brand.tsx';
import { GROUPS, permittedScreens, SCREENS } from './navigation.ts';

interface Props {
  current: ScreenName;
  routes: string[];
  onLeave(): void;
}

export function Sidebar({ current, routes, onLeave }: Props) {
  const { t } = useWords();
  const groups = GROUPS.map((group) => ({
    group,
    names: permittedScreens(routes).filter((name) => SCREENS[name].group === group),
  })).filter(({ names }) => names.length > 0);

  const link = (name: ScreenName) => {
    const Icon = SCREENS[name].icon;
    return (
      <NavLink
        key={name}
        component={Link}
        href={`/${name}`}
        label={t(`screens.${name}`)}
        leftSection={<Icon size={18} stroke={1.7} />}
        aria-current={name === current ? 'page' : undefined}
        onClick={onLeave}
      />
    );
  };
  return (
    <>
      <Group h={52} px="md" justify="space-between">
        <Brand />
        <CloseButton hiddenFrom="sm" aria-label={t('common.close')} onClick={onLeave} />
      </Group>
      <Stack gap="md" p="xs">
        {groups.map(({ group, names }) => (
          <Stack key={group} gap={2}>
            <Text size="xs" fw={600} c="dimmed" px="xs" pb={4}>
              {t(`groups.${group}`)}
            </Text>
            {names.map(link)}
          </Stack>
        ))}
      </Stack>
    </>
  );
}
