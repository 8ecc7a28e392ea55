import { Button, Group, Stack, Text } from '@mantine/core';
import { IconPlugConnected } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import type { ConnectionTest } from '../../../server/contract/equipment.ts';
import type { Controller } from '../../../server/contract/resources/controllers.ts';
import type { ProfileRow } from '../../../server/contract/resources/profiles.ts';
import { api } from '../../api/index.ts';
import { useWords } from '../../i18n.ts';
import type { FieldForm } from '../../kit/FieldInput.tsx';
import { FormProblem, placeErrors } from '../../kit/submit.tsx';
import { useIsCentre } from '../../shell/session.ts';
import { useSetup } from '../queries.ts';
import { CONNECTION_FIELDS, connectionIn } from './connection-values.ts';
import { TestResult } from './TestResult.tsx';

interface Props {
  form: FieldForm;
  row: Controller | undefined;
  profile: ProfileRow;
}

/** Reads the device as the form describes it, without saving. */
export function ConnectionTester({ form, row, profile }: Props) {
  const { t } = useWords();
  const { counting, effective } = connectionIn(profile, form.values);
  // A field that does not count keeps what is stored, as it would on saving.
  const connection = CONNECTION_FIELDS.map((name) => [
    name,
    (counting[name] ? form.values : row)?.[name],
  ]);
  const asked = {
    ...Object.fromEntries(connection),
    id: row?.id,
    profile: profile.id,
    deviceNo: profile.protocol === 'ydt1363' ? form.values.deviceNo : undefined,
  };
  const test = useMutation({
    mutationFn: (json: object) =>
      api.call<ConnectionTest>('/controllers/test', { json, inline: true }),
    onMutate: () => form.clearErrors(),
    onError: (error) => form.setErrors(placeErrors(error, form.values).beside),
  });
  // A result says nothing of values that were typed after it.
  const isCurrent = JSON.stringify(test.variables) === JSON.stringify(asked);
  const panel = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (test.data) panel.current?.scrollIntoView({ block: 'nearest' });
  }, [test.data]);
  return (
    <Stack ref={panel} gap="sm" className="tester">
      <Group wrap="nowrap">
        <Button
          variant="default"
          flex="none"
          leftSection={<IconPlugConnected size={16} />}
          loading={test.isPending}
          onClick={() => test.mutate(asked)}
        >
          {t('connectionTest.action')}
        </Button>
        <Text size="xs" c="dimmed">
          {t('connectionTest.hint')} <Listener transport={effective.transport} />
        </Text>
      </Group>
      {isCurrent && test.error && (
        <FormProblem problem={placeErrors(test.error, form.values).problem} />
      )}
      {isCurrent && test.data && <TestResult test={test.data} />}
    </Stack>
  );
}

/** Where the appliance waits for a device that calls it, or that it does not. */
function Listener({ transport }: { transport: unknown }) {
  const { t } = useWords();
  const setup = useSetup();
  const name = transport === 'udp' ? 'trapPort' : transport === 'dial-in' ? 'fsuPort' : undefined;
  // A centre has no listeners, and this device's edge may not be the one that answered.
  if (useIsCentre() || !setup || !name) return null;
  const port = setup[name];
  if (port === null) return <span className="stale">{t(`equipment.${name}.off`)}</span>;
  return t(`equipment.${name}.on`, { port });
}
