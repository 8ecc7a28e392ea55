import JSON5 from 'json5';
import * as z from 'zod';
import english from 'zod/v4/locales/en.js';
import { SimulatorFault } from '../fault.ts';

const MAX_LISTED = 5;

function textOf(name: string, bytes: Uint8Array): string {
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (!text.includes('\0')) return text;
  } catch {
    // Refused below.
  }
  throw new SimulatorFault(`${name} is not UTF-8 text: save it as UTF-8`);
}

/** As JSON5, which takes the comments and trailing commas that people type. */
export function parseTyped(name: string, bytes: Uint8Array): unknown {
  const text = textOf(name, bytes);
  if (text.trim() === '') throw new SimulatorFault(`${name} is empty`);
  try {
    return JSON5.parse(text);
  } catch (error) {
    const { lineNumber, columnNumber } = error as Record<string, number>;
    throw new SimulatorFault(
      `${name} cannot be read at line ${lineNumber}, column ${columnNumber}: look there for a missing comma, bracket or straight quote`,
    );
  }
}

const fieldOf = (holder: unknown, name: PropertyKey) =>
  (holder as Record<PropertyKey, unknown> | null | undefined)?.[name];

/** A row goes by its number or code, which is easier to find than its place. */
function placeOf(given: unknown, path: PropertyKey[]): string {
  let here = given;
  const parts = path.map((part) => {
    here = fieldOf(here, part);
    if (typeof part !== 'number') return String(part);
    const label = fieldOf(here, 'deviceNo') ?? fieldOf(here, 'code');
    return typeof label === 'string' && label.trim() ? label.slice(0, 64) : `no. ${part + 1}`;
  });
  return parts.join(' > ');
}

const { localeError } = english();

export const wording: z.core.$ZodErrorMap = (issue) => {
  if (issue.code === 'unrecognized_keys') return `there is no field “${issue.keys.join('”, “')}”`;
  if (issue.input === undefined) return 'it is missing';
  if (issue.code === 'invalid_type' && issue.expected === 'string')
    return 'it must be text, in quotes';
  if (
    issue.code === 'invalid_type' &&
    typeof issue.input === 'string' &&
    issue.expected !== 'array'
  )
    return `it must be ${issue.expected === 'boolean' ? 'true or false' : `of the type ${issue.expected}`}, without quotes`;
  return localeError(issue);
};

/** What `schema` makes of a file's content, or a fault that names each place. It never repeats a secret. */
export function checkTyped<Read>(name: string, given: unknown, schema: z.ZodType<Read>): Read {
  const read = schema.safeParse(given, { error: wording });
  if (read.success) return read.data;
  const { issues } = read.error;
  const faults = issues
    .slice(0, MAX_LISTED)
    .map(({ path, message }) => [placeOf(given, path), message].filter(Boolean).join(': '));
  const rest = issues.length - faults.length;
  throw new SimulatorFault(`${name}: ${faults.join('; ')}${rest ? `; and ${rest} more` : ''}`);
}

/** Text that is safe to print to a terminal. */
export const line = (max: number) =>
  z
    .string()
    .trim()
    .min(1, 'it is empty')
    .max(max)
    .regex(/^\P{Cc}*$/u, 'it has a line break, tab or other control character');

export const formatOf = (given: unknown) => fieldOf(given, 'format');

/** Reports a fault that the shape alone does not show. */
export function refuse(context: z.RefinementCtx, path: PropertyKey[], message: string) {
  context.addIssue({ code: 'custom', path, message });
}
