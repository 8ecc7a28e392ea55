import { Button, List, SegmentedControl, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import type { Fields } from '../../server/contract/fields.ts';
import { common } from '../../server/contract/resources/common.ts';
import { lockdowns } from '../../server/contract/resources/lockdowns.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { useChosen } from '../kit/choices.ts';
import { ConfirmDialog, Dialog, DialogFoot } from '../kit/Dialog.tsx';
import { FieldInput, type FormValues } from '../kit/FieldInput.tsx';
import { useFieldForm } from '../kit/field-form.ts';
import { useSubmit } from '../kit/submit.tsx';
import { toast } from '../shell/messages.ts';
import { useIsCentre } from '../shell/session.ts';

export interface Place {
  siteId?: string;
  districtId?: string;
}

const { reason, overrideRoleId, districtId } = lockdowns.fields;
const PLACES = {
  siteId: { ...common.site, input: 'required' },
  districtId: { ...common.district, input: 'required', note: districtId.note },
} as const satisfies Fields;

/** Asks where and why, and then once more with what will follow. */
export function LockdownDialog({ place, onClose }: { place: Place; onClose(): void }) {
  const { t, say } = useWords();
  const [kind, setKind] = useState<keyof Place>(place.districtId ? 'districtId' : 'siteId');
  const fields: Fields = { [kind]: PLACES[kind], reason, overrideRoleId };
  const form = useFieldForm(fields, place);
  const [order, setOrder] = useState<FormValues>();
  const { onSubmit } = useSubmit(form, async (values) =>
    setOrder(Object.fromEntries(Object.keys(fields).map((name) => [name, values[name] || null]))),
  );
  const first = place[kind] ? 'reason' : kind;
  return (
    <Dialog title={t('lockdowns.start')} onClose={onClose} closeOnEscape={!form.isDirty()}>
      <form onSubmit={onSubmit} noValidate>
        <Stack gap="sm">
          <SegmentedControl<keyof Place>
            aria-label={say(lockdowns.fields.place.label)}
            data={[
              { value: 'siteId', label: t('lockdowns.oneSite') },
              { value: 'districtId', label: t('lockdowns.wholeDistrict') },
            ]}
            value={kind}
            onChange={setKind}
          />
          {Object.entries(fields).map(([name, field]) => (
            <FieldInput key={name} form={form} name={name} field={field} focus={name === first} />
          ))}
          <DialogFoot problem={undefined} onCancel={onClose}>
            <Button type="submit">{t('common.continue')}</Button>
          </DialogFoot>
        </Stack>
      </form>
      {order && (
        <Confirmation
          kind={kind}
          order={order}
          onDone={onClose}
          onClose={() => setOrder(undefined)}
        />
      )}
    </Dialog>
  );
}

interface ConfirmationProps {
  kind: keyof Place;
  order: FormValues;
  onDone(): void;
  onClose(): void;
}

function Confirmation({ kind, order, onDone, onClose }: ConfirmationProps) {
  const { t } = useWords();
  const isCentre = useIsCentre();
  const places = useChosen(PLACES[kind].resource, [String(order[kind])]);
  const roles = useChosen('roles', order.overrideRoleId ? [String(order.overrideRoleId)] : []);
  const [place = '…', role = '…'] = [places, roles].map(({ data }) => data?.[0]?.title);
  const start = async () => {
    await api.call(`/${lockdowns.name}`, { json: order, inline: true });
    refresh(lockdowns.name);
    toast.success(t('lockdowns.started', { place }));
    onDone();
  };
  return (
    <ConfirmDialog
      title={t(kind === 'siteId' ? 'lockdowns.confirmSite' : 'lockdowns.confirmDistrict', {
        place,
      })}
      action={t('lockdowns.confirm')}
      ready={!places.isLoading && !roles.isLoading}
      onConfirm={start}
      onClose={onClose}
    >
      <Text size="sm">{t('lockdowns.effect')}</Text>
      <List size="sm" spacing={4}>
        <List.Item>
          {order.overrideRoleId ? t('lockdowns.override', { role }) : t('lockdowns.noOverride')}
        </List.Item>
        <List.Item>{t('lockdowns.reach')}</List.Item>
        {isCentre && <List.Item>{t('sync.lockdown.reach')}</List.Item>}
        <List.Item>{t('dialects.lockdownReach')}</List.Item>
        <List.Item>{t('lockdowns.exit')}</List.Item>
      </List>
    </ConfirmDialog>
  );
}
