import { PasswordInput, type PasswordInputProps } from '@mantine/core';
import { useWords } from '../i18n.ts';

export function PasswordField(props: PasswordInputProps) {
  const { t } = useWords();
  return (
    <PasswordInput visibilityToggleButtonProps={{ 'aria-label': t('password.show') }} {...props} />
  );
}
