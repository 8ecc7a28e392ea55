import { Button, Stack } from '@mantine/core';
import { useState } from 'react';
import { inputFields, type Resource, type Row } from '../../server/contract/resource.ts';
import { CallError } from '../api/client.ts';
import { api } from '../api/index.ts';
import { refresh } from '../api/refresh.ts';
import { useWords } from '../i18n.ts';
import { toast } from '../shell/messages.ts';
import { Dialog, DialogFoot } from './Dialog.tsx';
import { FieldInput, type FormValues } from './FieldInput.tsx';
import { formValuesOf, useFieldForm } from './field-form.ts';
import { rowPath } from './queries.ts';
import { useSubmit } from './submit.tsx';

interface Props<Item> {
  resource: Resource;
  /** The row to edit. Without one, the form creates. */
  row?: Item;
  /** Starting values for a new row. */
  preset?: Record<string, unknown>;
  onSaved(row: Item): void;
  onClose(): void;
}

export function ResourceForm<Item extends Row>({
  resource,
  row,
  preset,
  onSaved,
  onClose,
}: Props<Item>) {
  const { t, say } = useWords();
  const { fields } = resource;
  const form = useFieldForm(fields, row ?? preset);
  const [base, setBase] = useState(row);

  const saveEdit = async (edited: Item, values: FormValues) => {
    const path = rowPath(resource, edited.id);
    const original = formValuesOf(fields, edited);
    const changes = Object.fromEntries(
      Object.entries(values).filter(([name, value]) => (value ?? '') !== original[name]),
    );
    try {
      return await api.call<Item>(path, {
        method: 'PATCH',
        json: { ...changes, revision: edited.revision },
        inline: true,
      });
    } catch (error) {
      if (!(error instanceof CallError) || error.reason !== 'changed-meanwhile') throw error;
      // Show the other person's changes under this user's own, to be looked over and saved again.
      const latest = await api.call<Item>(path, { inline: true });
      setBase(latest);
      form.setValues({ ...formValuesOf(fields, latest), ...changes });
      throw new CallError({ kind: 'refused', message: t('form.changedMeanwhile') });
    }
  };
  const { onSubmit, pending, problem } = useSubmit(form, async (values) => {
    const saved = base
      ? await saveEdit(base, values)
      : await api.call<Item>(`/${resource.name}`, { json: values, inline: true });
    refresh(resource.name);
    toast.success(t('form.saved'));
    onSaved(saved);
  });

  const inputs = inputFields(fields);
  const firstEditable = inputs.find(([, field]) => !(row && field.fixed))?.[0];
  return (
    <Dialog
      title={t(row ? 'form.edit' : 'form.add', { noun: say(resource.noun) })}
      size={640}
      onClose={onClose}
      closeOnEscape={!form.isDirty()}
    >
      <form onSubmit={onSubmit} noValidate>
        <Stack gap="sm">
          <div className="form-grid">
            {inputs.map(([name, field]) => (
              <FieldInput
                key={name}
                form={form}
                name={name}
                field={field}
                disabled={row && field.fixed}
                focus={name === firstEditable}
              />
            ))}
          </div>
          <DialogFoot problem={problem} onCancel={onClose}>
            <Button type="submit" loading={pending}>
              {t('common.save')}
            </Button>
          </DialogFoot>
        </Stack>
      </form>
    </Dialog>
  );
}
