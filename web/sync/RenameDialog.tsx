import { Radio, Stack } from '@mantine/core';
import { useState } from 'react';
import { type Clash, clashes } from '../../server/contract/resources/edges.ts';
import { resourceNamed } from '../../server/contract/resources/index.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { FieldsDialog } from '../kit/FieldsDialog.tsx';
import { rowPath } from '../kit/queries.ts';
import { toast } from '../shell/messages.ts';
import { useIsCentre } from '../shell/session.ts';

export function clashingField(clash: Clash) {
  const resource = resourceNamed(String(clash.resource));
  return { resource, field: resource.fields[String(clash.field)] };
}

interface Props {
  clash: Clash;
  onRenamed(): void;
  onClose(): void;
}

/** Settles a clash by giving one of its two rows another code or name. */
export function RenameDialog({ clash, onRenamed, onClose }: Props) {
  const { t } = useWords();
  const { resource, field } = clashingField(clash);
  const name = String(clash.field);
  const sides = [
    // At an edge the first is the centre's, which only the centre can rename.
    ...(useIsCentre() ? [{ id: clash.id, owner: clash.ownerName }] : []),
    { id: String(clash.otherId), owner: clash.otherOwnerName },
  ];
  const [id, setId] = useState(sides[0]?.id ?? '');
  const rename = async (json: object) => {
    await api.call(rowPath(resource, id), { method: 'PATCH', json, inline: true });
    for (const list of [clashes, resource]) refresh(list.name);
    toast.success(t('form.saved'));
    onRenamed();
    onClose();
  };
  return (
    <FieldsDialog
      title={t('sync.clashes.renameTitle', { wanted: clash.wanted })}
      fields={field ? { [name]: { ...field, input: 'required' } } : {}}
      initial={{ [name]: clash.wanted }}
      action={t('sync.clashes.rename')}
      onSend={rename}
      onClose={onClose}
    >
      <Radio.Group label={t('sync.clashes.which')} value={id} onChange={setId}>
        <Stack gap={6} mt={6}>
          {sides.map((side) => (
            <Radio key={side.id} value={side.id} label={side.owner} />
          ))}
        </Stack>
      </Radio.Group>
    </FieldsDialog>
  );
}
