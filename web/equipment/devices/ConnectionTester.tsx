import type { ConnectionTest } from '../../../server/contract/equipment.ts';
import type { Controller } from '../../../server/contract/resources/controllers.ts';
import type { ProfileRow } from '../../../server/contract/resources/profiles.ts';
import { useWords } from '../../i18n.ts';
import { TestPanel, useConnectionTest } from '../../kit/connection-test.tsx';
import type { FieldForm } from '../../kit/FieldInput.tsx';
import { FormProblem } from '../../kit/submit.tsx';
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
  const test = useConnectionTest<ConnectionTest>('/controllers/test', asked, form);
  const note = (
    <>
      {t('connectionTest.hint')} <Listener transport={effective.transport} />
    </>
  );
  return (
    <TestPanel test={test} note={note}>
      <FormProblem problem={test.problem} />
      {test.result && <TestResult test={test.result} />}
    </TestPanel>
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
