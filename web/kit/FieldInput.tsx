import { Autocomplete, Select, Textarea, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { Field } from '../../server/contract/fields.ts';
import { useWords } from '../i18n.ts';
import { ReferenceSelect } from './ReferenceSelect.tsx';

/** Every value is the text as typed. The appliance tidies and judges it, so there is one rule. */
export type FormValues = Record<string, string | null>;

interface Props {
  form: UseFormReturnType<FormValues>;
  name: string;
  field: Field;
  disabled?: boolean;
  focus?: boolean;
}

export function FieldInput({ form, name, field, disabled, focus }: Props) {
  const { t, say } = useWords();
  const required = field.input === 'required';
  const props = {
    label: say(field.label),
    placeholder: field.hint && say(field.hint),
    required,
    disabled,
    // One is for a dialog that opens with this field, the other for a field that appears later.
    'data-autofocus': focus || undefined,
    autoFocus: focus,
    ...form.getInputProps(name),
  };
  const picker = {
    ...props,
    value: props.value || null,
    placeholder: t('common.select'),
    allowDeselect: false,
    clearButtonProps: { 'aria-label': t('common.clear') },
  };

  if (field.kind === 'reference')
    return <ReferenceSelect of={field.resource} clearable={!required} {...picker} />;
  if (field.kind === 'choice') {
    const data = Object.entries(field.options).map(([value, { label }]) => ({
      value,
      label: say(label),
    }));
    return <Select data={data} clearable={!required && !field.initial} {...picker} />;
  }
  if (field.kind === 'text' && field.format === 'multiline')
    return <Textarea className="wide" rows={2} resize="vertical" {...props} />;
  if (field.kind === 'text' && field.format === 'timeZone') {
    return <Autocomplete data={Intl.supportedValuesOf('timeZone')} limit={30} {...props} />;
  }
  return <TextInput autoComplete="off" {...props} />;
}
