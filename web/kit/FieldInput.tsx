import { Autocomplete, Checkbox, Select, Textarea, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { Field } from '../../server/contract/fields.ts';
import { useWords } from '../i18n.ts';
import { DictionaryInput } from './DictionaryInput.tsx';
import { HoursInput } from './HoursInput.tsx';
import { PasswordField } from './PasswordField.tsx';
import { ReferenceSelect, ReferencesSelect } from './ReferenceSelect.tsx';
import { TimeInput } from './TimeInput.tsx';

/** Text and numbers are as typed. The appliance tidies and judges them, so there is one rule. */
export type FormValues = Record<string, string | string[] | boolean | null>;

export type FieldForm = UseFormReturnType<FormValues>;

/** A password that is being chosen is typed twice. A device's is only copied from the device. */
export const isNewPassword = (field: Field) =>
  field.kind === 'text' &&
  field.format === 'password' &&
  !!field.min &&
  field.secret !== 'replaceable';
export const againOf = (name: string) => `${name}Again`;

/** A longer list of choices can be searched. */
const FEW_CHOICES = 8;

interface Props {
  form: FieldForm;
  name: string;
  field: Field;
  disabled?: boolean;
  focus?: boolean;
  /** Rows that a reference must not offer. */
  without?: string[];
}

export function FieldInput({ form, name, field, disabled, focus, without }: Props) {
  const { t, say } = useWords();
  const required = field.input === 'required' && !(field.unless && form.values[field.unless]);
  const seconds = field.kind === 'number' && field.unit === 's' && field.range;
  const range = seconds ? t('form.seconds', { min: seconds[0], max: seconds[1] }) : undefined;
  const note = field.note ? say(field.note) : range;
  const labelled = { label: say(field.label), description: note, disabled };
  if (field.kind === 'flag')
    return (
      <Checkbox
        className="wide"
        {...labelled}
        {...form.getInputProps(name, { type: 'checkbox' })}
      />
    );

  const props = {
    ...labelled,
    placeholder: field.hint && say(field.hint),
    required,
    // One is for a dialog that opens with this field, the other for a field that appears later.
    'data-autofocus': focus || undefined,
    autoFocus: focus,
    ...form.getInputProps(name),
  };
  const picker = {
    ...props,
    value: props.value || null,
    placeholder: props.placeholder ?? t('common.select'),
    allowDeselect: false,
    clearButtonProps: { 'aria-label': t('common.clear') },
  };

  if (field.kind === 'reference')
    return (
      <ReferenceSelect
        of={field.resource}
        without={without}
        echoes={field.echoes}
        clearable={!required}
        {...picker}
      />
    );
  if (field.kind === 'references')
    return (
      <ReferencesSelect
        of={field.resource}
        className="double"
        {...props}
        placeholder={t('form.searchToAdd')}
      />
    );
  if (field.kind === 'choice') {
    const data = Object.entries(field.options).map(([value, { label }]) => ({
      value,
      label: say(label),
    }));
    return (
      <Select
        data={data}
        searchable={data.length > FEW_CHOICES}
        clearable={!required && !field.initial}
        {...picker}
      />
    );
  }
  if (field.kind === 'time') return <TimeInput {...props} />;
  if (field.kind !== 'text') return <TextInput autoComplete="off" {...props} />;

  if (field.dictionary) return <DictionaryInput type={field.dictionary} {...props} />;
  if (field.format === 'multiline')
    return <Textarea className="wide" rows={2} resize="vertical" {...props} />;
  if (field.format === 'hours') return <HoursInput {...props} />;
  if (field.format === 'date') return <TextInput type="date" max="9998-12-31" {...props} />;
  if (field.format === 'timeZone')
    return <Autocomplete data={Intl.supportedValuesOf('timeZone')} limit={30} {...props} />;
  if (isNewPassword(field)) {
    return (
      <>
        <PasswordField
          autoComplete="new-password"
          {...props}
          description={t('password.rule', { min: field.min })}
        />
        <PasswordField
          label={t(
            `password.${name === 'newPwd' ? 'again' : name === 'passphrase' ? 'phraseAgain' : 'confirm'}`,
          )}
          autoComplete="new-password"
          required={required}
          {...form.getInputProps(againOf(name))}
        />
      </>
    );
  }
  // Only `pwd` is the user's own. A browser must not offer that for any other.
  if (field.format === 'password' || field.secret === 'replaceable')
    return (
      <PasswordField
        autoComplete={name === 'pwd' ? 'current-password' : 'new-password'}
        {...props}
      />
    );
  return <TextInput autoComplete="off" {...props} />;
}
