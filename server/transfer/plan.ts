import { sql } from 'kysely';
import { fieldMessages } from '../contract/field-messages.ts';
import { type Field, initialOf, isAlwaysRequired } from '../contract/fields.ts';
import { inputFields, type Row } from '../contract/resource.ts';
import { type Text, text } from '../contract/text.ts';
import type { Core } from '../core.ts';
import { isOneOf, isOneOfIgnoringCase } from '../db/expressions.ts';
import { untyped } from '../db/tables.ts';
import { ApiError } from '../http/api-error.ts';
import type { Values } from '../http/validate.ts';
import type { Author } from '../identity/rights.ts';
import { keyOf } from '../resources/checks.ts';
import { draftCreation, draftEdit } from '../resources/drafts.ts';
import { readRows } from '../resources/reading.ts';
import { visibleRows } from '../resources/scoped-rows.ts';
import type { ResourceStore, Write } from '../resources/store.ts';
import { breather, inParts } from '../system/pacing.ts';
import { CellFault, cellFaults } from './cell-faults.ts';
import type { LineReader, Reading } from './line-reader.ts';
import type { Names } from './names.ts';
import { type Line, lacksColumns, missingColumns, type Table } from './table.ts';
import { parentsFirst } from './tree-order.ts';

const KEYS_PER_QUERY = 250;

/** What becomes of one row of a file. With no fault and no write, it is unchanged. */
export interface Step {
  line: Line;
  before?: Row;
  /** What the row says, secrets included. */
  values: Values;
  write?: Write;
  faults: { field?: string; words: Text }[];
}

export interface Source {
  table: Table;
  reader: LineReader;
  /** For a tree: its own rows, which the file may add to and refer to. */
  ownNames: Names | undefined;
  clearEmpty: boolean;
}

export function faultsOf({ details: { errors = [] }, words }: ApiError): Step['faults'] {
  return errors.length > 0
    ? errors.map(({ field, message }) => ({ field, words: message }))
    : [{ words }];
}

/** A file has whole seconds, or whole minutes once a spreadsheet has saved it as CSV. */
const isEditedSince = ({ updatedAt }: Row, exportedAt: number) =>
  Date.parse(String(updatedAt)) - exportedAt >= (exportedAt % 60_000 === 0 ? 60_000 : 1000);

/** Compares a file with what is stored. It writes nothing, and lets locks be heard as it goes. */
export class Plan {
  /** In the order in which they can be written. */
  readonly steps: Step[] = [];
  /** Stored values whose cell is empty. */
  emptied = 0;
  private readonly existing = new Map<string, Row>();
  private readonly storedSecrets = new Map<string, string>();
  private readonly firstRows = new Map<string, number>();
  private readonly unique: string;
  private readonly inputs: [string, Field][];
  /** The required fields that the file has no column for. */
  private readonly missing: Field[];

  private constructor(
    private readonly store: ResourceStore,
    private readonly author: Author,
    private readonly source: Source,
  ) {
    this.unique = store.rules?.unique ?? '';
    this.inputs = inputFields(store.resource.fields);
    this.missing = missingColumns(store.resource, source.table.columns);
  }

  static async make(
    core: Core,
    store: ResourceStore,
    author: Author,
    source: Source,
  ): Promise<Plan> {
    const plan = new Plan(store, author, source);
    await plan.loadExisting(core);
    const breathe = breather();
    for (const line of source.ownNames
      ? parentsFirst(source.table.lines, source.reader)
      : source.table.lines) {
      plan.steps.push(plan.stepFor(line));
      await breathe();
    }
    return plan;
  }

  private async loadExisting(core: Core) {
    const { store, author, unique } = this;
    const { table, reader } = this.source;
    const stored = store.rules?.storedSecret;
    for (const lines of inParts(table.lines, KEYS_PER_QUERY)) {
      const keys = lines.flatMap((line) => [
        reader.textOf(line, unique),
        String(reader.readField(line, unique)),
      ]);
      const matching = visibleRows(core.reads, store, author.scope).where(
        isOneOfIgnoringCase(`${store.table}.${unique}`, [...new Set(keys)]),
      );
      const rows = await readRows(core, store, author, matching);
      for (const row of rows) this.existing.set(keyOf(store, row), row);
      if (!stored || !table.columns.some(({ field }) => field.secret)) continue;
      const secrets = await untyped(core.reads)
        .selectFrom<string>(store.table)
        .select([sql.ref<string>('id').as('id'), sql.ref<string>(stored.column).as('secret')])
        .where(
          isOneOf(
            'id',
            rows.map(({ id }) => id),
          ),
        )
        .execute();
      for (const { id, secret } of secrets) this.storedSecrets.set(id, secret);
    }
  }

  private stepFor(line: Line): Step {
    const { table, reader } = this.source;
    const identity = this.identityOf(line);
    const key = identity && keyOf(this.store, identity);
    const before = key ? this.existing.get(key) : undefined;
    const reading = reader.read(line, before);
    const { values, faults } = reading;
    const exportedAt = Date.parse(String(values.updatedAt));
    delete values.updatedAt;
    faults.delete('updatedAt');
    // They only say which row is meant, however they are spelt.
    const within = this.store.rules?.uniqueWithin;
    if (before && within) {
      delete values[within];
      faults.delete(within);
    }
    if (before) delete values[this.unique];

    const first = key && this.firstRows.get(key);
    if (first) faults.set(this.unique, cellFaults.repeated(first));
    else if (key) this.firstRows.set(key, line.number);
    if (before) this.prepareEdit(reading, before);
    else this.prepareCreation(reading, identity !== undefined);

    const step: Step = {
      line,
      before,
      values,
      faults: [...faults].map(([field, { words }]) => ({ field, words })),
    };
    if (
      table.sheet.name === null &&
      line.cells.slice(table.width).some((cell) => String(cell).trim())
    )
      step.faults = [cellFaults.extraCells];
    if (step.faults.length === 0) this.draft(step);
    if (step.write && before && isEditedSince(before, exportedAt))
      step.faults = [{ field: 'updatedAt', ...cellFaults.outdated }];
    return step;
  }

  /** The values by which the row is found, if they can be read. */
  private identityOf(line: Line): Values | undefined {
    const { store, unique, existing } = this;
    const { reader } = this.source;
    const read = reader.readField(line, unique);
    if (read === null) return undefined;
    const value = read instanceof CellFault ? reader.textOf(line, unique) : read;
    const within = store.rules?.uniqueWithin;
    if (!within)
      return read === value || existing.has(keyOf(store, { [unique]: value }))
        ? { [unique]: value }
        : undefined;

    const holdsIt = (id: string) => existing.has(keyOf(store, { [unique]: value, [within]: id }));
    const parent = reader.readField(line, within, undefined, holdsIt);
    if (parent instanceof CellFault || read instanceof CellFault) return undefined;
    if (parent !== null || existing.has(keyOf(store, { [unique]: value })))
      return { [unique]: value, [within]: parent };
    // A file with no column for the parent means the one row of that name, wherever it is.
    const hasColumn = this.source.table.columns.some(({ name }) => name === within);
    const namesakes = hasColumn
      ? []
      : [...existing.values()].filter((row) => row[unique] === value);
    return namesakes.length === 1 ? namesakes[0] : { [unique]: value };
  }

  private prepareCreation({ values, faults }: Reading, isIdentified: boolean) {
    const { resource } = this.store;
    const { table } = this.source;
    const { missing } = this;
    const isOnlyEditing = this.existing.size > 0 && missing.length > 0;
    if (missing.length > 0 && !isOnlyEditing) throw lacksColumns(missing, table.headerRow);
    if (isOnlyEditing && isIdentified) {
      faults.set(this.unique, cellFaults.unknown(resource.noun, String(values[this.unique])));
      return;
    }
    for (const [name, field] of this.inputs) {
      const isExcused = field.unless && (values[field.unless] || faults.has(field.unless));
      if (
        isAlwaysRequired(field) &&
        (values[name] ?? null) === null &&
        !faults.has(name) &&
        !isExcused &&
        !missing.includes(field)
      )
        faults.set(name, new CellFault(fieldMessages.required(field)));
      values[name] ??= initialOf(field);
    }
  }

  private prepareEdit({ values, faults }: Reading, before: Row) {
    const { rules } = this.store;
    const repeated: string[] = [];
    for (const [name, field] of this.inputs) {
      const value = values[name];
      if (field.secret) {
        const stored = this.storedSecrets.get(before.id);
        if (!stored || typeof value !== 'string') continue;
        if (rules?.storedSecret?.matches(value, stored, name)) repeated.push(name);
        else if (field.secret === true) faults.set(name, cellFaults.otherSecret);
        continue;
      }
      if (value !== null) continue;
      const mayBeEmpty =
        field.input === 'optional' && !('initial' in field) && !rules?.defaults?.[name];
      const isStored = String(before[name] ?? '') !== '';
      if (mayBeEmpty && isStored) this.emptied++;
      if (mayBeEmpty && this.source.clearEmpty) values[name] = initialOf(field);
      else delete values[name];
    }
    // A secret that is already stored changes nothing, but another change may need it given again.
    if (repeated.length === 0) return;
    const others = Object.entries(values).filter(([name]) => !repeated.includes(name));
    const differs = ([name, value]: [string, unknown]) =>
      this.store.resource.fields[name]?.secret ? !!value : value !== before[name];
    if (!others.some(differs)) for (const name of repeated) delete values[name];
  }

  private draft(step: Step) {
    const { store, author } = this;
    const { before, values } = step;
    try {
      step.write = before
        ? draftEdit(store, author, before, values)
        : draftCreation(store, author, values);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      step.faults = faultsOf(error);
    }
    if (!step.write) return;
    const needed = before ? store.resource.marks.edit : store.resource.marks.create;
    if (!author.marks.some((mark) => mark === needed)) {
      step.faults = [
        { field: this.unique, ...(before ? cellFaults.mayNotEdit : cellFaults.mayNotAdd) },
      ];
      step.write = undefined;
    } else if (!before) {
      const name = String(values[this.unique]);
      const title = text(String(values.nameEn ?? name), name);
      const parentId = values.parentId ? String(values.parentId) : null;
      this.source.ownNames?.add({ id: step.write.id, title, code: null, parentId });
    }
  }
}
