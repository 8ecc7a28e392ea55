import { Button, Select, Stack } from '@mantine/core';
import { useState } from 'react';
import { countryName } from '../../server/contract/field-messages.ts';
import { type ConfigView, configFields, logoFields } from '../../server/contract/settings.ts';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';
import { ConfirmDialog } from '../kit/Dialog.tsx';
import { FieldInput } from '../kit/FieldInput.tsx';
import { changesFrom, formValuesOf, useFieldForm } from '../kit/field-form.ts';
import { formOf } from '../kit/files.ts';
import { PictureInput } from '../kit/PictureInput.tsx';
import { useSubmit } from '../kit/submit.tsx';
import { refreshBranding } from '../shell/branding.ts';
import { toast } from '../shell/messages.ts';
import { useCan } from '../shell/session.ts';
import { MapFileInput } from './MapFileInput.tsx';
import {
  LoadedSettings,
  SettingsFoot,
  SettingsSection,
  showSaved,
  useDraft,
} from './settings-page.tsx';

export default function ConfigPage() {
  return (
    <LoadedSettings<ConfigView> path="/sys-config">
      {(config) => <ConfigForm config={config} />}
    </LoadedSettings>
  );
}

async function modify(values: Record<string, Blob | string>) {
  const form = formOf(values);
  const saved = await api.call<ConfigView>('/sys-config/modify', { form, inline: true });
  await showSaved('/sys-config', saved);
  await refreshBranding();
  return saved;
}

function ConfigForm({ config }: { config: ConfigView }) {
  const { t, say, language } = useWords();
  const can = useCan();
  const mayEdit = can('settings:edit');
  const [base, setBase] = useState(config);
  const form = useFieldForm(configFields, config);
  // Only what was changed is sent, so that two people saving at once keep each other's changes.
  const changes = Object.entries(changesFrom(configFields, base, form.values));
  useDraft('config', form, Object.fromEntries(changes));
  const [isAsking, setAsking] = useState(false);
  const save = async () => {
    const saved = await modify(
      Object.fromEntries(changes.map(([name, value]) => [name, String(value ?? '')])),
    );
    setBase(saved);
    form.setValues(formValuesOf(configFields, saved));
    toast.success(t('form.saved'));
  };
  const quotaGb = Number(form.values.mediaQuotaGb || configFields.mediaQuotaGb.initial);
  const { onSubmit, pending, problem } = useSubmit(form, async () =>
    quotaGb < base.mediaQuotaGb ? setAsking(true) : save(),
  );

  const inputs = (...names: (keyof typeof configFields)[]) =>
    names.map((name) => (
      <FieldInput
        key={name}
        form={form}
        name={name}
        field={configFields[name]}
        disabled={name === 'publicAddress' ? !can('mail:edit') : !mayEdit}
      />
    ));
  const section = (
    name: 'enterprise' | 'look' | 'region' | 'signIn' | 'timing' | 'anomalies' | 'map' | 'imports',
  ) => ({
    title: t(`config.${name}.title`),
    text: t(`config.${name}.text`),
  });
  const countries = config.countries
    .map((value) => ({ value, label: countryName(value, language) }))
    .sort((a, b) => a.label.localeCompare(b.label, language));

  return (
    <form onSubmit={onSubmit} noValidate>
      <Stack gap="sm" maw={960}>
        <SettingsSection {...section('look')}>
          <div className="wide">
            <PictureInput
              field={logoFields.logo}
              address={config.logo ?? undefined}
              onChange={
                mayEdit ? (logo) => modify(logo ? { logo } : { removeLogo: 'true' }) : undefined
              }
            />
          </div>
          {inputs('titleEn', 'titleZh')}
        </SettingsSection>
        <SettingsSection {...section('enterprise')}>
          {inputs('name', 'number', 'contact', 'phone', 'address', 'remark')}
        </SettingsSection>
        <SettingsSection {...section('region')}>
          <Select
            label={say(configFields.country.label)}
            data={countries}
            searchable
            allowDeselect={false}
            disabled={!mayEdit}
            {...form.getInputProps('country')}
          />
          {inputs('timeZone')}
        </SettingsSection>
        <SettingsSection {...section('signIn')}>
          {inputs('publicAddress', 'verification', 'registration', 'applications')}
          <div className="wide">
            <PictureInput
              field={logoFields.miniProgram}
              address={config.miniProgram ?? undefined}
              onChange={
                mayEdit
                  ? (miniProgram) =>
                      modify(miniProgram ? { miniProgram } : { removeMiniProgram: 'true' })
                  : undefined
              }
            />
          </div>
        </SettingsSection>
        <SettingsSection {...section('timing')}>
          {inputs(
            'refreshS',
            'previewS',
            'recordingS',
            'maxTranscodes',
            'mediaQuotaGb',
            'videoAddress',
          )}
        </SettingsSection>
        <SettingsSection {...section('anomalies')}>
          {inputs('ordersExpected', 'usualHours')}
        </SettingsSection>
        <SettingsSection {...section('map')}>
          <MapFileInput mayEdit={mayEdit} />
          <div className="wide">{inputs('tileAddress')}</div>
          {inputs('tileSystem', 'tileCredit')}
        </SettingsSection>
        <SettingsSection {...section('imports')}>{inputs('deviceImportKb')}</SettingsSection>
        {mayEdit && (
          <SettingsFoot unsaved={changes.length > 0} problem={problem}>
            <Button type="submit" loading={pending} disabled={changes.length === 0}>
              {t('common.save')}
            </Button>
          </SettingsFoot>
        )}
      </Stack>
      {isAsking && (
        <ConfirmDialog
          title={t('media.lowerQuota.title')}
          action={t('media.lowerQuota.action')}
          onConfirm={() => save().then(() => setAsking(false))}
          onClose={() => setAsking(false)}
        >
          {t('media.lowerQuota.text', { quota: quotaGb })}
        </ConfirmDialog>
      )}
    </form>
  );
}
