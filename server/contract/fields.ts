import type { Text } from './text.ts';

/** Status colours. They always come with the option's label, never alone. */
export type Tone = 'good' | 'warning' | 'bad' | 'neutral';

export interface Option {
  label: Text;
  tone?: Tone;
}

interface Common {
  label: Text;
  hint?: Text;
  /** Whether people write this field. Without it, the field is only read. */
  input?: 'required' | 'optional';
  /** Written on creation and never changed. */
  fixed?: true;
  /** Offered in the console's filter bar. The API can filter on any field. */
  filter?: true;
  /** Kept outside the journal's chain, so that it can be erased. */
  personal?: true;
}

export interface TextField extends Common {
  kind: 'text';
  min?: number;
  max?: number;
  format?: 'code' | 'deviceNo' | 'digits' | 'phone' | 'timeZone' | 'password' | 'multiline';
}

export interface NumberField extends Common {
  kind: 'number';
  range?: readonly [min: number, max: number];
  unit?: string;
}

export interface ChoiceField extends Common {
  kind: 'choice';
  options: Record<string, Option>;
  /** Used when creation leaves the field out. A field with one cannot be emptied. */
  initial?: string;
}

export interface FlagField extends Common {
  kind: 'flag';
  yes: Option;
  no: Option;
}

/** The id of a row of another resource. Rows carry that row's name in `nameField`. */
export interface ReferenceField extends Common {
  kind: 'reference';
  resource: string;
  nameField: string;
}

/** `time` is ISO 8601 in UTC, `duration` seconds, `bits` booleans, `ids` a selection of rows. */
export interface PlainField<Kind> extends Common {
  kind: Kind;
}

export type Field =
  | TextField
  | NumberField
  | ChoiceField
  | FlagField
  | ReferenceField
  | PlainField<'time'>
  | PlainField<'duration'>
  | PlainField<'bits'>
  | PlainField<'ids'>;

export type Fields = Record<string, Field>;

interface KindValues {
  text: string;
  number: number;
  choice: string;
  flag: boolean;
  reference: string;
  time: string;
  duration: number;
  bits: boolean[];
  ids: string[];
}

type Value<F extends Field> = F extends ChoiceField
  ? keyof F['options'] & string
  : KindValues[F['kind']];

/** The values of declared fields: null wherever a value is not required. */
export type ValuesOf<F extends Fields> = {
  [Name in keyof F]: F[Name] extends { input: 'required' } ? Value<F[Name]> : Value<F[Name]> | null;
};

/** Options without a status colour, from their labels. */
export function plainOptions<Key extends string>(labels: Record<Key, Text>): Record<Key, Option> {
  const entries = Object.entries<Text>(labels).map(([key, label]) => [key, { label }]);
  return Object.fromEntries(entries);
}
