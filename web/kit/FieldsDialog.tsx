import { Button, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Fields } from '../../server/contract/fields.ts';
import { inputFields } from '../../server/contract/resource.ts';
import { Dialog, DialogFoot } from './Dialog.tsx';
import { FieldInput, type FormValues } from './FieldInput.tsx';
import { useFieldForm } from './field-form.ts';
import { useSubmit } from './submit.tsx';

interface Props {
  title: string;
  /** What will happen. */
  text?: string;
  fields: Fields;
  initial?: object;
  /** The verb on the button. */
  action: string;
  wide?: boolean;
  onSend(values: FormValues): Promise<unknown>;
  onClose(): void;
  children?: ReactNode;
}

/** Asks for the fields of an action that is not the editing of a row. */
export function FieldsDialog({
  title,
  text,
  fields,
  initial,
  action,
  wide,
  onSend,
  onClose,
  children,
}: Props) {
  const form = useFieldForm(fields, initial);
  const { onSubmit, pending, problem } = useSubmit(form, onSend);
  return (
    <Dialog title={title} size={wide ? 640 : 440} onClose={onClose} closeOnEscape={!form.isDirty()}>
      <form onSubmit={onSubmit} noValidate>
        <Stack gap="sm">
          {text && <Text size="sm">{text}</Text>}
          {children}
          <div className="form-grid">
            {inputFields(fields).map(([name, field], place) => (
              <FieldInput key={name} form={form} name={name} field={field} focus={place === 0} />
            ))}
          </div>
          <DialogFoot problem={problem} onCancel={onClose}>
            <Button type="submit" loading={pending}>
              {action}
            </Button>
          </DialogFoot>
        </Stack>
      </form>
    </Dialog>
  );
}
