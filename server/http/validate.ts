import type { z } from 'zod';
import { fieldMessages } from '../contract/field-messages.ts';
import type { Field, Fields } from '../contract/fields.ts';
import { inputFields } from '../contract/resource.ts';
import { fieldSchema, tidy } from '../contract/schemas.ts';
import { type Language, text } from '../contract/text.ts';
import { ApiError, type FieldFault } from './api-error.ts';

export type Values = Record<string, unknown>;

/** Schemas are built on first use, since building them all would slow the start. */
const schemas = new WeakMap<Field, Record<Language, z.ZodType>>();

function schemasOf(field: Field) {
  const built = schemas.get(field) ?? {
    'en-US': fieldSchema(field, 'en-US'),
    'zh-CN': fieldSchema(field, 'zh-CN'),
  };
  schemas.set(field, built);
  return built;
}

/**
 * The tidied values of the fields that people write, or a 422 that names every field at fault.
 * Other properties are ignored, so that a row can be read, edited and sent back whole.
 */
export function validate(fields: Fields, given: Values, { partial = false } = {}): Values {
  const values: Values = {};
  const errors: FieldFault[] = [];
  for (const [name, field] of inputFields(fields)) {
    if (partial && given[name] === undefined) continue;
    const value = tidy(field, given[name] ?? null);
    const message = faultIn(field, value);
    if (message) errors.push({ field: name, message });
    else values[name] = value ?? (field.kind === 'choice' ? (field.initial ?? null) : null);
  }
  if (errors.length > 0) throw new ApiError('invalid-fields', { errors });
  return values;
}

function faultIn(field: Field, value: unknown) {
  if (value === null) return field.input === 'required' ? fieldMessages.required(field) : undefined;
  const say = (language: Language) =>
    schemasOf(field)[language].safeParse(value).error?.issues[0]?.message;
  const english = say('en-US');
  return english === undefined ? undefined : text(english, say('zh-CN') ?? english);
}
