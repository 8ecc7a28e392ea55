import { Alert, Button, Radio, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { type ConfigurationPreview, configurationFields } from '../../server/contract/firmware.ts';
import { fieldDevices } from '../../server/contract/resources/firmware.ts';
import { api } from '../api/index.ts';
import { useWords } from '../i18n.ts';
import { Dialog, DialogFoot } from '../kit/Dialog.tsx';
import { FieldInput } from '../kit/FieldInput.tsx';
import { useFieldForm } from '../kit/field-form.ts';
import { saveFile } from '../kit/files.ts';
import { Loaded } from '../kit/Loaded.tsx';
import { countOf } from '../kit/SelectionBar.tsx';
import type { Picked } from '../kit/selection.ts';
import { useSubmit } from '../kit/submit.tsx';
import { toast } from '../shell/messages.ts';
import { useIsCentre } from '../shell/session.ts';

const PATH = `/${fieldDevices.name}/configuration`;
const EXAMPLES = 3;
const isLoopback = (host: unknown) =>
  /^(localhost|127\.[\d.]+|\[?::1\]?)$/i.test(String(host).trim());

interface Props {
  picked: Picked;
  /** Set when it is about one device. */
  name?: string | null;
  onClose(): void;
}

export function GenerateDialog(props: Props) {
  const { t } = useWords();
  const { picked, name, onClose } = props;
  const preview = useQuery({
    queryKey: ['configuration-preview'],
    queryFn: () =>
      api.call<ConfigurationPreview>(`${PATH}-preview`, {
        query: picked.query,
        json: picked.json,
        inline: true,
      }),
    staleTime: 'static',
    gcTime: 0,
  });
  const title = name
    ? t('configuration.titleOne', { name })
    : t('configuration.titleMany', { count: picked.count, number: countOf(picked) });
  return (
    <Dialog title={title} size={600} onClose={onClose}>
      <Loaded query={preview}>{(found) => <GenerateForm {...props} preview={found} />}</Loaded>
    </Dialog>
  );
}

function GenerateForm({ picked, preview, onClose }: Props & { preview: ConfigurationPreview }) {
  const { t } = useWords();
  const { files, heard, online, elsewhere, mqttPort, fsuPort, publicHost } = preview;
  // Devices call their edge, whose address a centre does not know.
  const isCentre = useIsCentre();
  const host = isCentre ? '' : (publicHost ?? location.hostname).replace(/^\[|\]$/g, '');
  // A device that has never been heard from has no connection to lose.
  const form = useFieldForm(configurationFields, {
    host,
    mqttPort: mqttPort || undefined,
    fsuPort,
    replaceSecrets: heard === 0,
  });
  const replaces = form.values.replaceSecrets === true;
  const { onSubmit, pending, problem } = useSubmit(form, async (values) => {
    saveFile(
      await api.file(`${PATH}-files`, {
        query: picked.query,
        json: { ...picked.json, ...values },
        inline: true,
      }),
    );
    toast.success(
      t(replaces ? 'configuration.replaced' : 'configuration.generated', { count: files }),
    );
    onClose();
  });
  return (
    <form onSubmit={onSubmit} noValidate>
      <Stack gap="sm">
        <Text size="sm">{t('configuration.text')}</Text>
        {isCentre && <Text size="sm">{t('sync.setup.files')}</Text>}
        <div className="form-grid">
          {(['host', 'mqttPort', 'fsuPort'] as const).map((name) => (
            <FieldInput key={name} form={form} name={name} field={configurationFields[name]} />
          ))}
        </div>
        {isLoopback(form.values.host) && (
          <Text size="xs" className="stale">
            {t('configuration.loopback')}
          </Text>
        )}
        {elsewhere.length > 0 && (
          <Alert color="yellow">
            {t('configuration.elsewhere', { count: elsewhere.length })}
            {elsewhere.slice(0, EXAMPLES).map(({ deviceNo, centre }) => (
              <div key={deviceNo} className="code">
                {deviceNo} → {centre}
              </div>
            ))}
            {elsewhere.length > EXAMPLES && '…'}
          </Alert>
        )}
        <Radio.Group
          label={t('configuration.secret')}
          value={replaces ? 'replace' : 'keep'}
          error={form.errors.replaceSecrets}
          onChange={(choice) => form.setFieldValue('replaceSecrets', choice === 'replace')}
        >
          <Stack gap="xs" my={6}>
            {(['replace', 'keep'] as const).map((choice) => (
              <Radio
                key={choice}
                value={choice}
                label={t(`configuration.${choice}.label`)}
                description={t(`configuration.${choice}.text`)}
              />
            ))}
          </Stack>
        </Radio.Group>
        {replaces && (
          <Alert color={online > 0 ? 'red' : 'yellow'}>
            {t('configuration.warning', { count: files })}{' '}
            {online > 0 && t('configuration.cutsOff', { count: online })}
          </Alert>
        )}
        <DialogFoot problem={problem} onCancel={onClose}>
          <Button
            type="submit"
            color={replaces && online > 0 ? 'red.9' : undefined}
            loading={pending}
          >
            {t(replaces ? 'configuration.replaceAndDownload' : 'media.download')}
          </Button>
        </DialogFoot>
      </Stack>
    </form>
  );
}
