import { type Field, type Fields, plainOptions } from './fields.ts';
import { coordinateFields } from './positions.ts';
import { inputFields, type Resource, readFields } from './resource.ts';
import { text } from './text.ts';

export const MAX_IMPORT_KB = 10_240;
export const MAX_UNPACKED_MB = 100;
const MAX_WRITTEN_ROWS = 20_000;

/** Records are export only, and so is whatever cannot be both added and edited. */
export const isImportable = ({ marks, notImported }: Resource) =>
  !!marks.create && !!marks.edit && !notImported;

/** How many rows one import, bulk edit or bulk delete may take. */
export const rowLimitOf = ({ rowLimit }: Resource) => rowLimit ?? MAX_WRITTEN_ROWS;

/** The fields for which one value could be right for many rows. */
export function sharedFields({ fields }: Resource): [string, Field][] {
  return inputFields(fields).filter(
    ([name, { fixed, secret, individual }]) =>
      !fixed && !secret && !individual && name !== 'longitude' && name !== 'latitude',
  );
}

/** What an export has unless columns are chosen. */
export const exportedFields = ({ fields }: Resource) =>
  readFields(fields).filter(([, { derived }]) => !derived);

const flag = { kind: 'flag', input: 'optional', initial: false } as const;

export const timeZoneFields = {
  timeZone: {
    kind: 'text',
    format: 'timeZone',
    max: 64,
    input: 'optional',
    label: text('Time zone', '时区'),
  },
} as const satisfies Fields;

export const formatFields = {
  format: {
    kind: 'choice',
    input: 'optional',
    initial: 'xlsx',
    label: text('Format', '文件格式'),
    options: plainOptions({
      xlsx: text('Excel (.xlsx)', 'Excel（.xlsx）'),
      csv: text('CSV', 'CSV'),
    }),
  },
} as const satisfies Fields;

export type Format = keyof typeof formatFields.format.options;

export const importFields = {
  file: { kind: 'file', input: 'required', label: text('File', '文件') },
  sheet: { kind: 'text', input: 'optional', label: text('Sheet', '工作表') },
  clearEmpty: { ...flag, label: text('Empty cells clear stored values', '用空单元格清除已有内容') },
  issueSecrets: { ...flag, label: text('Offer new secrets for download', '提供新密钥下载') },
  digest: { kind: 'text', input: 'optional', label: text('Digest of the preview', '预览摘要') },
  ...coordinateFields,
  ...timeZoneFields,
} as const satisfies Fields;

/** `row` is the number that the spreadsheet shows, and `column` the heading as the file has it. */
export interface ImportError {
  row: number | null;
  column: string | null;
  /** The field's name and the cell's address, where the fault has them. */
  field?: string;
  cell?: string;
  value?: string;
  message: string;
}

export const MAX_LISTED_ERRORS = 1000;
export const MAX_PREVIEWED_ROWS = 100;

export type Outcome = 'created' | 'updated' | 'unchanged' | 'refused';

export interface PreviewedRow {
  row: number;
  title: string;
  /** A new row's values have no `before`. */
  changes: { label: string; before?: string; after: string }[];
}

export interface ImportPreview extends Record<Outcome, number> {
  sheet: string | null;
  errors: ImportError[];
  /** What looks wrong but may be meant. None of it stops the import. */
  warnings: string[];
  /** Stored values that empty cells leave alone, or with `clearEmpty` remove. */
  emptied: number;
  rows: Record<Exclude<Outcome, 'refused'>, PreviewedRow[]>;
  /** Send it with the import, which is then refused unless it would still do just this. */
  digest: string;
}

export interface ImportResult {
  created: number;
  updated: number;
  /** With `issueSecrets`: the path, under /api, from which they can be fetched once. */
  download?: string;
}

export const DOWNLOAD_LIFE_MINUTES = 15;
