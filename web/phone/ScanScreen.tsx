import { Button, FileButton, Group, Stack, Text, TextInput, UnstyledButton } from '@mantine/core';
import { IconQrcode } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { type Lock, locks } from '../../server/contract/resources/locks.ts';
import { labelPath } from '../../server/contract/screens.ts';
import { useWords } from '../i18n.ts';
import { FieldValue, Status } from '../kit/FieldValue.tsx';
import { useRows } from '../kit/queries.ts';
import { SectionHead } from '../kit/RelatedRows.tsx';
import { FormProblem } from '../kit/submit.tsx';
import { useCan, useSession } from '../shell/session.ts';
import { OwnTasks } from './OwnTasks.tsx';
import { OwnAlarms, OwnOrders, ReportButton } from './OwnWork.tsx';

/** A label's address ends with the number. A maker's own code may be the number alone. */
const numberIn = (text: string) =>
  text
    .normalize('NFKC')
    .trim()
    .replace(/[?#].*|\/+$/g, '')
    .split('/')
    .at(-1) ?? '';

export function ScanScreen() {
  const { t, say } = useWords();
  const [, navigate] = useLocation();
  const [typed, setTyped] = useState('');
  const forget = useRef<() => void>(null);
  const open = (text: string) =>
    numberIn(text) && navigate(labelPath(encodeURIComponent(numberIn(text))));
  // A photo, since a browser shows a live camera only over HTTPS.
  const scan = useMutation({
    async mutationFn(photo: File) {
      forget.current?.();
      open(await (await import('./read-code.ts')).readCode(photo));
    },
  });
  return (
    <>
      <Stack className="panel" p="md" gap="sm">
        <FileButton
          resetRef={forget}
          accept="image/*"
          capture="environment"
          inputProps={{ 'aria-label': t('phone.scan') }}
          onChange={(photo) => photo && scan.mutate(photo)}
        >
          {(opener) => (
            <Button
              size="lg"
              leftSection={<IconQrcode size={24} />}
              loading={scan.isPending}
              {...opener}
            >
              {t('phone.scan')}
            </Button>
          )}
        </FileButton>
        <FormProblem problem={scan.error ? t('phone.noCode') : undefined} />
        <Text size="sm" c="dimmed">
          {t('phone.scanHint')}
        </Text>
        <form
          onSubmit={(event) => {
            event.preventDefault();
            open(typed);
          }}
        >
          <Group gap="xs" wrap="nowrap" align="flex-end">
            <TextInput
              size="md"
              flex={1}
              label={say(locks.fields.deviceNo.label)}
              autoComplete="off"
              autoCapitalize="characters"
              value={typed}
              onChange={({ currentTarget }) => setTyped(currentTarget.value)}
            />
            <Button size="md" type="submit" variant="default" disabled={!typed.trim()}>
              {t('phone.find')}
            </Button>
          </Group>
        </form>
      </Stack>
      <OwnOrders />
      <OwnAlarms />
      <ReportButton />
      <OwnTasks />
      {(['installing', 'not-installed', 'awaiting-confirmation'] as const).map((state) => (
        <OwnLocks key={state} installState={state} />
      ))}
    </>
  );
}

function OwnLocks({
  installState,
}: {
  installState: 'installing' | 'not-installed' | 'awaiting-confirmation';
}) {
  const { t } = useWords();
  const query = {
    claimerId: useSession()?.user.id,
    installState,
    status: 'activated',
    sort: '-updatedAt',
    pageSize: 50,
  };
  const { data } = useRows<Lock>(locks, query, useCan()('locks:view'));
  if (!data?.total) return null;
  return (
    <section>
      <SectionHead title={t(`phone.own.${installState}`)}>{data.total}</SectionHead>
      <div className="panel phone-list">
        {data.items.map((lock) => (
          <UnstyledButton key={lock.id} component={Link} href={labelPath(lock.deviceNo)}>
            <Group justify="space-between" wrap="nowrap">
              <Text fw={600}>{lock.deviceNo}</Text>
              {lock.returnNote ? (
                <Status tone="bad">{t('phone.sentBack')}</Status>
              ) : (
                <FieldValue resource={locks} name="installState" row={lock} />
              )}
            </Group>
            <Text size="sm" c="dimmed" truncate>
              {[lock.siteName, lock.name].filter(Boolean).join(' · ')}
            </Text>
          </UnstyledButton>
        ))}
      </div>
    </section>
  );
}
