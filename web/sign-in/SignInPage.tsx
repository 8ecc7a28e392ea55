import { Button, Center, Group, Paper, Stack, Text, TextInput, Title } from '@mantine/core';
import { useForm } from '@mantine/form';
import { fieldMessages } from '../../server/contract/field-messages.ts';
import { signInFields as fields } from '../../server/contract/session.ts';
import { useWords } from '../i18n.ts';
import { PasswordField } from '../kit/PasswordField.tsx';
import { FormProblem, useSubmit } from '../kit/submit.tsx';
import { signIn } from '../shell/account.ts';
import { Brand } from '../shell/Brand.tsx';
import { LanguageSwitch, ThemeSwitch } from '../shell/Preferences.tsx';
import { usePageTitle } from '../shell/page-title.ts';

export function SignInPage() {
  const { t, say } = useWords();
  usePageTitle(t('signIn.title'));
  const form = useForm({
    initialValues: { username: '', password: '' },
    validate: {
      username: (value) => (value.trim() ? null : say(fieldMessages.required(fields.username))),
      password: (value) => (value ? null : say(fieldMessages.required(fields.password))),
    },
  });
  const { onSubmit, pending, problem } = useSubmit(form, signIn);

  return (
    <Center component="main" className="sign-in" mih="100vh" p="md">
      <Group pos="absolute" top={12} right={16} gap="xs">
        <LanguageSwitch />
        <ThemeSwitch />
      </Group>
      <Stack w={380} maw="100%" gap="lg" pb="8vh">
        <Stack align="center" gap={6}>
          <Brand size={40} />
          <Text size="sm" c="dimmed" ta="center">
            {t('product.tagline')}
          </Text>
        </Stack>
        <Paper component="form" onSubmit={onSubmit} noValidate withBorder shadow="sm" p="xl">
          <Stack>
            <Title order={1} fz={18}>
              {t('signIn.title')}
            </Title>
            <TextInput
              label={say(fields.username.label)}
              autoComplete="username"
              autoCapitalize="none"
              autoFocus
              {...form.getInputProps('username')}
            />
            <PasswordField
              label={say(fields.password.label)}
              autoComplete="current-password"
              {...form.getInputProps('password')}
            />
            <FormProblem problem={problem} />
            <Button type="submit" loading={pending} mt={4}>
              {t('signIn.submit')}
            </Button>
          </Stack>
        </Paper>
      </Stack>
    </Center>
  );
}
