import { useForm } from '@mantine/form';
import { fieldMessages } from '../../server/contract/field-messages.ts';
import type { Fields } from '../../server/contract/fields.ts';
import { inputFields } from '../../server/contract/resource.ts';
import { useWords } from '../i18n.ts';
import type { FormValues } from './FieldInput.tsx';

export function formValuesOf(fields: Fields, row: Record<string, unknown>): FormValues {
  const entries = inputFields(fields).map(([name, field]) => {
    const initial = field.kind === 'choice' ? field.initial : undefined;
    return [name, String(row[name] ?? initial ?? '')];
  });
  return Object.fromEntries(entries);
}

/** A form over declared fields, which checks only that the required ones are filled in. */
export function useFieldForm(fields: Fields, row: Record<string, unknown> = {}) {
  const { say } = useWords();
  const required = inputFields(fields).filter(([, field]) => field.input === 'required');
  return useForm<FormValues>({
    initialValues: formValuesOf(fields, row),
    validate: (values) =>
      Object.fromEntries(
        required
          .filter(([name]) => !values[name]?.trim())
          .map(([name, field]) => [name, say(fieldMessages.required(field))]),
      ),
  });
}
