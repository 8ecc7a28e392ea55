import { applies } from '../../server/contract/fields.ts';
import { cameraConnectionFields } from '../../server/contract/resources/cameras.ts';
import type { CameraTest } from '../../server/contract/video.ts';
import { useWords } from '../i18n.ts';
import { TestPanel, useConnectionTest } from '../kit/connection-test.tsx';
import type { FieldForm } from '../kit/FieldInput.tsx';
import { FormProblem, Verdict } from '../kit/submit.tsx';

interface Props {
  /** The saved camera, whose password is used if none is typed. */
  id: string | undefined;
  values: Record<string, unknown>;
  /** Where the values come from, if they are being typed. */
  form?: FieldForm;
}

/** Fetches one frame with these settings, and saves nothing. */
export function CameraTester({ id, values, form }: Props) {
  const { t } = useWords();
  const counting = Object.entries(cameraConnectionFields).filter(([, field]) =>
    applies(field, values),
  );
  const asked = { id, ...Object.fromEntries(counting.map(([name]) => [name, values[name]])) };
  const test = useConnectionTest<CameraTest>('/cameras/test', asked, form);
  const { result } = test;
  const note = result?.codec
    ? t('cameras.reached', {
        codec: result.codec.replace(/^H/, 'H.'),
        seconds: (result.tookMs / 1000).toFixed(1),
      })
    : t('cameras.testHint');
  return (
    <TestPanel test={test} note={note}>
      <FormProblem problem={test.problem ?? result?.fault?.message} />
      {result?.subStreamMissing && <Verdict tone="warning">{t('cameras.noSubStream')}</Verdict>}
      {result?.picture && (
        <img className="media-frame glimpse" src={result.picture} alt={t('cameras.frame')} />
      )}
    </TestPanel>
  );
}
