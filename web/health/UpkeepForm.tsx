import { Button, Stack } from '@mantine/core';
import { useState } from 'react';
import type { Field, Fields } from '../../server/contract/fields.ts';
import { text } from '../../server/contract/text.ts';
import type { UpkeepView } from '../../server/contract/upkeep.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { ConfirmDialog } from '../kit/Dialog.tsx';
import { FieldInput } from '../kit/FieldInput.tsx';
import { changesFrom, formValuesOf, useFieldForm } from '../kit/field-form.ts';
import { useSubmit } from '../kit/submit.tsx';
import {
  LoadedSettings,
  SettingsFoot,
  SettingsSection,
  showSaved,
  useDraft,
} from '../settings/settings-page.tsx';
import { toast } from '../shell/messages.ts';
import { useCan } from '../shell/session.ts';
import { HEALTH } from './polled.ts';

const PATH = '/upkeep';

interface Props {
  part: 'backups' | 'retention' | 'heartbeat';
  fields: Fields;
}

export function UpkeepForm(props: Props) {
  return (
    <LoadedSettings<UpkeepView> path={PATH}>
      {(saved) => <Form {...props} saved={saved} />}
    </LoadedSettings>
  );
}

/** A secret says that it is saved, and can be removed only if it is. */
function asSaved(
  name: string,
  field: Field,
  { hasPassphrase, heartbeatHost }: UpkeepView,
): Field | undefined {
  const saved = (what = '') => ({
    ...field,
    hint: text(`Saved${what}. Leave empty to keep it`, `已保存${what}，留空则不修改`),
  });
  if (name === 'passphrase' && hasPassphrase) return saved();
  if (name === 'heartbeatUrl' && heartbeatHost) return saved(` (${heartbeatHost})`);
  const isIdle =
    (name === 'removePassphrase' && !hasPassphrase) ||
    (name === 'removeHeartbeat' && !heartbeatHost);
  return isIdle ? undefined : field;
}

/** An empty field means for ever. */
const daysOf = (value: unknown) => Number(value || Infinity);
const leastOf = (field: Field) => (field.kind === 'number' && field.range?.[0]) || 0;

function Form({ part, fields, saved }: Props & { saved: UpkeepView }) {
  const { t, say } = useWords();
  const mayEdit = useCan()('upkeep:edit');
  const form = useFieldForm(fields, saved);
  const changes = changesFrom(fields, saved, form.values);
  useDraft(part, form, changes);
  const [isAsking, setAsking] = useState(false);
  const periods = Object.entries(part === 'retention' ? fields : {});
  const shortened = periods.filter(
    ([name]) => daysOf(form.values[name]) < daysOf(saved[name as keyof UpkeepView]),
  );
  // What the appliance will refuse is sent at once, so that its reason appears beside the field.
  const isAllowed = periods.every(([name, field]) => daysOf(form.values[name]) >= leastOf(field));
  const save = async () => {
    const json = Object.fromEntries(Object.entries(changes).filter(([name]) => name in fields));
    const stored = await api.call<UpkeepView>(`${PATH}/modify`, { json, inline: true });
    await showSaved(PATH, stored);
    form.setValues(formValuesOf(fields, stored));
    refresh(HEALTH);
    if (stored.heartbeatFailure) toast.error(stored.heartbeatFailure);
    else toast.success(t('form.saved'));
    setAsking(false);
  };
  const { onSubmit, pending, problem } = useSubmit(form, async () =>
    shortened.length > 0 && isAllowed ? setAsking(true) : save(),
  );
  return (
    <form onSubmit={onSubmit} noValidate>
      <Stack gap="sm" maw={960}>
        <SettingsSection title={t(`health.${part}.title`)} text={t(`health.${part}.text`)}>
          {Object.entries(fields).map(([name, declared]) => {
            const field = asSaved(name, declared, saved);
            return (
              field && (
                <FieldInput key={name} form={form} name={name} field={field} disabled={!mayEdit} />
              )
            );
          })}
        </SettingsSection>
        {mayEdit && (
          <SettingsFoot unsaved={Object.keys(changes).length > 0} problem={problem}>
            <Button type="submit" loading={pending}>
              {t('common.save')}
            </Button>
          </SettingsFoot>
        )}
      </Stack>
      {isAsking && (
        <ConfirmDialog
          title={t('health.retention.shorten')}
          action={t('health.retention.shortenAction')}
          onConfirm={save}
          onClose={() => setAsking(false)}
        >
          {t('health.retention.shortenText')}
          {shortened.map(([name, { label }]) => (
            <div key={name}>
              {say(label)} <strong>{String(form.values[name])}</strong>
            </div>
          ))}
        </ConfirmDialog>
      )}
    </form>
  );
}
