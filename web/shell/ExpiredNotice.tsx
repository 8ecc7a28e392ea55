import { Button, Group, Modal, Text } from '@mantine/core';
import { useWords } from '../i18n.ts';

function startAfresh() {
  localStorage.clear();
  sessionStorage.clear();
  location.assign('/');
}

export default function ExpiredNotice() {
  const { t } = useWords();
  return (
    <Modal
      opened
      onClose={startAfresh}
      withCloseButton={false}
      title={t('errors.notice')}
      size="sm"
    >
      <Text size="sm">{t('errors.authorizationExpired')}</Text>
      <Group justify="flex-end" mt="lg">
        <Button onClick={startAfresh}>{t('common.ok')}</Button>
      </Group>
    </Modal>
  );
}
