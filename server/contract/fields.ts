import type { FieldChange } from './resources/operations.ts';
import { type Text, text } from './text.ts';

/** Status colours. They always come with the option's label, never alone. */
export type Tone = 'good' | 'warning' | 'bad' | 'neutral';

export interface Option {
  label: Text;
  tone?: Tone;
  /** What else people call it in a spreadsheet. */
  aliases?: readonly string[];
}

interface Common {
  label: Text;
  /** Shown in the empty input. */
  hint?: Text;
  /** Shown under the input. */
  note?: Text;
  /** Whether people write this field. Without it, the field is only read. */
  input?: 'required' | 'optional';
  /** A required field may be empty when this other one is not. */
  unless?: string;
  /**
   * It applies only while each of these other fields, declared before it, has one of these values.
   * Otherwise it is not shown, not required and stored empty, and a value given for it is refused.
   */
  when?: Record<string, readonly (string | boolean)[]>;
  /** What else people call its column in a spreadsheet. */
  aliases?: readonly string[];
  /** Each row has its own, so it is not offered for editing many rows together. */
  individual?: true;
  /** Written on creation and never changed. */
  fixed?: true;
  /** Offered in the console's filter bar. The API can filter on any field. */
  filter?: true;
  /** Kept outside the journal's chain, so that it can be erased. */
  personal?: true;
  /** Never stored as typed, journaled or read back. It is given on creation only, unless `replaceable`. */
  secret?: true | 'replaceable';
  /** It repeats other fields, so the details leave it out. */
  derived?: true;
  /** It is worked out after its row has been read, so no list is sorted or filtered by it. */
  computed?: true;
  /** A list can be narrowed by it, and its rows do not carry it. */
  filterOnly?: true;
}

export interface TextField extends Common {
  kind: 'text';
  min?: number;
  max?: number;
  format?:
    | 'code'
    | 'country'
    | 'date'
    | 'deviceNo'
    | 'digits'
    | 'email'
    | 'hex'
    | 'host'
    | 'hours'
    | 'idNumber'
    | 'label'
    | 'multiline'
    | 'origin'
    | 'password'
    | 'phone'
    | 'serial'
    | 'streamPath'
    | 'tiles'
    | 'timeZone'
    | 'topic'
    | 'username'
    | 'version';
  /** Offers this dictionary's entries and stores the chosen one's key value. Other text is kept as typed. */
  dictionary?: 'open-reason' | 'fsu-brand';
  initial?: string;
}

export interface NumberField extends Common {
  kind: 'number';
  range?: readonly [min: number, max: number];
  whole?: true;
  unit?: string;
  initial?: number;
}

export interface ChoiceField extends Common {
  kind: 'choice';
  options: Record<string, Option>;
  initial?: string;
}

export interface FlagField extends Common {
  kind: 'flag';
  yes?: Option;
  no?: Option;
  initial?: boolean;
}

/** The id of a row of another resource. Rows carry that row's name in `nameField`. */
export interface ReferenceField extends Common {
  kind: 'reference';
  resource: string;
  nameField: string;
  /** The form repeats the chosen row's subtitle under the input. */
  echoes?: true;
}

/** The ids of any number of rows of another resource, up to MAX_REFERENCES. */
export interface ReferencesField extends Common {
  kind: 'references';
  resource: string;
}

export const MAX_REFERENCES = 5000;

/** A picture, uploaded in a multipart body. */
export interface ImageField extends Common {
  kind: 'image';
  types: readonly ('jpg' | 'png')[];
  /** Set for one that must be a square of this size. */
  sidePx?: number;
  maxKb: number;
}

/**
 * `time` is ISO 8601 in UTC, `duration` seconds, `bits` booleans, `ids` a selection of rows,
 * `changes` the values of fields before and after an edit, `file` an upload, and `object` and `list` any
 * JSON object or array, which its route checks itself.
 */
export interface PlainField<Kind> extends Common {
  kind: Kind;
}

export type Field =
  | TextField
  | NumberField
  | ChoiceField
  | FlagField
  | ReferenceField
  | ReferencesField
  | ImageField
  | PlainField<'changes'>
  | PlainField<'time'>
  | PlainField<'duration'>
  | PlainField<'bits'>
  | PlainField<'ids'>
  | PlainField<'file'>
  | PlainField<'list'>
  | PlainField<'object'>;

export type Upload = Uint8Array & { fileName?: string };

export type Fields = Record<string, Field>;

interface KindValues {
  text: string;
  number: number;
  choice: string;
  flag: boolean;
  reference: string;
  references: string[];
  image: Upload;
  file: Upload;
  object: Record<string, unknown>;
  list: unknown[];
  changes: FieldChange[];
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
  [Name in keyof F]: F[Name] extends
    | { input: 'required'; unless?: undefined; when?: undefined }
    | { initial: unknown; when?: undefined }
    | { initial: boolean }
    | { kind: 'references' }
    ? Value<F[Name]>
    : Value<F[Name]> | null;
};

/** Options without a status colour, from their labels. */
export function plainOptions<Key extends string>(labels: Record<Key, Text>): Record<Key, Option> {
  const entries = Object.entries<Text>(labels).map(([key, label]) => [key, { label }]);
  return Object.fromEntries(entries);
}

/** What a field is when creation leaves it out. */
export function initialOf(field: Field) {
  if (field.kind === 'references') return [];
  return 'initial' in field ? (field.initial ?? null) : null;
}

/** The field whose value keeps this one from applying, if any does. */
export function ruledOutBy({ when }: Field, values: Record<string, unknown>): string | undefined {
  for (const name in when) if (!when[name]?.some((value) => value === values[name])) return name;
  return undefined;
}

export const applies = (field: Field, values: Record<string, unknown>) =>
  ruledOutBy(field, values) === undefined;

/** Whatever the other fields are, but for its `unless`. */
export const isAlwaysRequired = ({ input, when }: Field) => input === 'required' && !when;

const YES: Option = { label: text('Yes', '是') };
const NO: Option = { label: text('No', '否') };

/** How a choice or a flag reads with this value. */
export function optionOf(field: Field, value: unknown): Option | undefined {
  if (value === null || value === undefined) return undefined;
  if (field.kind === 'flag') return value ? (field.yes ?? YES) : (field.no ?? NO);
  return field.kind === 'choice' ? field.options[String(value)] : undefined;
}
