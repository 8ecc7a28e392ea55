import { Anchor, Center, Group, Paper, Stack, Text, Title } from '@mantine/core';
import type { FormEventHandler, ReactNode } from 'react';
import { Link, useSearchParams } from 'wouter';
import { labelPath } from '../../server/contract/screens.ts';
import { useWords } from '../i18n.ts';
import { Brand } from '../shell/Brand.tsx';
import { LanguageSwitch, ThemeSwitch } from '../shell/Preferences.tsx';
import { usePageTitle } from '../shell/page-title.ts';

interface Props {
  title: string;
  text?: string;
  wide?: boolean;
  onSubmit?: FormEventHandler<HTMLFormElement>;
  /** Links under the card. */
  foot?: ReactNode;
  children?: ReactNode;
}

/** The frame of every page that is seen before signing in. */
export function Doorway({ title, text, wide, onSubmit, foot, children }: Props) {
  const { t } = useWords();
  usePageTitle(title);
  return (
    <Center component="main" className="sign-in" mih="100vh" px="md" py={48}>
      <Group pos="absolute" top={12} right={16} gap="xs">
        <LanguageSwitch />
        <ThemeSwitch />
      </Group>
      <Stack w={wide ? 600 : 400} maw="100%" gap="lg" pb={wide ? 0 : '6vh'}>
        <Stack align="center" gap={6}>
          <Brand size={40} />
          <Text size="sm" c="dimmed" ta="center">
            {t('product.tagline')}
          </Text>
        </Stack>
        <Paper
          component="form"
          onSubmit={onSubmit}
          noValidate
          withBorder
          shadow="sm"
          p={{ base: 'lg', xs: 'xl' }}
        >
          <Stack>
            <Title order={1} fz={18}>
              {title}
            </Title>
            {text && <Text size="sm">{text}</Text>}
            {children}
          </Stack>
        </Paper>
        <Group justify="center" gap="12px 28px">
          {foot}
        </Group>
      </Stack>
    </Center>
  );
}

/** Leads to another view of the sign-in page, keeping where to go afterwards. */
export function ViewLink({
  view,
  children,
}: {
  view?: 'forgot' | 'register';
  children: ReactNode;
}) {
  const redirect = useSearchParams()[0].get('redirect');
  const query = String(
    new URLSearchParams({ ...(view && { view }), ...(redirect && { redirect }) }),
  );
  return (
    <Anchor component={Link} href={`/login${query && `?${query}`}`} size="sm">
      {children}
    </Anchor>
  );
}

/** Someone who came by a door's label applies for that door's site. */
export function ApplyLink() {
  const { t } = useWords();
  const redirect = useSearchParams()[0].get('redirect') ?? '';
  const lock = redirect.startsWith(labelPath('')) && redirect.slice(labelPath('').length);
  const query = lock ? `?${new URLSearchParams({ lock })}` : '';
  return (
    <Anchor component={Link} href={`/apply${query}`} size="sm">
      {t('apply.title')}
    </Anchor>
  );
}

export function BackToSignIn() {
  const { t } = useWords();
  return <ViewLink>{t('signIn.back')}</ViewLink>;
}
