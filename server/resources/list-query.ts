import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from '../contract/envelope.ts';
import { fieldMessages } from '../contract/field-messages.ts';
import type { Field, Fields } from '../contract/fields.ts';
import { queryFields, type Resource } from '../contract/resource.ts';
import { text } from '../contract/text.ts';
import { ApiError, invalidField } from '../http/api-error.ts';
import { validate } from '../http/validate.ts';

export interface Filter {
  property: string;
  operator: '=' | '>=' | '<';
  value: unknown;
}

export interface ListQuery {
  page: number;
  pageSize: number;
  counted: boolean;
  search: string | null;
  sort: { property: string; direction: 'asc' | 'desc' };
  filters: Filter[];
}

const optional = { input: 'optional' } as const;

const PAGING = {
  page: { ...optional, kind: 'number', range: [1, 1_000_000], label: text('Page', '页码') },
  pageSize: {
    ...optional,
    kind: 'number',
    range: [1, MAX_PAGE_SIZE],
    label: text('Page size', '每页条数'),
  },
  counted: {
    ...optional,
    kind: 'flag',
    label: text('Count the rows beyond this page', '统计本页之后的条数'),
  },
  q: { ...optional, kind: 'text', max: 200, label: text('Search text', '搜索内容') },
  sort: { ...optional, kind: 'text', format: 'code', label: text('Sort field', '排序字段') },
} as const satisfies Fields;

/** A mistyped filter would otherwise pass for "everything". A leading _ is for cache busters. */
export function refuseUnknown(parameters: Fields, query: Record<string, string>) {
  const unknown = Object.keys(query).filter(
    (name) => !Object.hasOwn(parameters, name) && !name.startsWith('_'),
  );
  if (unknown.length === 0) return;
  const message = (name: string) =>
    text(`This list has no filter called ${name}`, `该列表没有名为 ${name} 的筛选条件`);
  throw new ApiError('invalid-fields', {
    errors: unknown.map((field) => ({ field, message: message(field) })),
  });
}

/** Reads the query string of one resource's list. */
export class ListQueryParser {
  /** Every parameter that the list takes. */
  readonly parameters: Fields = { ...PAGING };
  private readonly filters = new Map<string, Omit<Filter, 'value'>>();

  constructor(private readonly resource: Resource) {
    const add = (name: string, field: Field, property: string, operator: Filter['operator']) => {
      this.parameters[name] = { ...field, ...optional };
      this.filters.set(name, { property, operator });
    };
    for (const [name, field] of queryFields(resource.fields)) {
      const { label } = field;
      if (field.kind === 'time') {
        add(`${name}From`, field, name, '>=');
        add(`${name}To`, field, name, '<');
      } else if (field.kind === 'text') {
        // A value that breaks the field's rules is no error here: it just matches nothing.
        add(name, { kind: 'text', label, format: field.format && 'code' }, name, '=');
      } else if (field.kind === 'references') add(name, { kind: 'text', label }, name, '=');
      else if ('initial' in field) add(name, { ...field, initial: undefined }, name, '=');
      else if (field.kind !== 'bits' && field.kind !== 'changes') add(name, field, name, '=');
      if (field.kind === 'reference')
        add(field.nameField, { kind: 'text', label }, field.nameField, '=');
    }
  }

  parse(query: Record<string, string>): ListQuery {
    refuseUnknown(this.parameters, query);
    const values = validate(this.parameters, query, { partial: true });
    const whole = (name: 'page' | 'pageSize', fallback: number) => {
      const value = Number(values[name] ?? fallback);
      if (!Number.isInteger(value)) throw invalidField(name, fieldMessages.notWhole(PAGING[name]));
      return value;
    };
    return {
      page: whole('page', 1),
      pageSize: whole('pageSize', DEFAULT_PAGE_SIZE),
      counted: values.counted !== false,
      search: typeof values.q === 'string' ? values.q : null,
      sort: this.parseSort(String(values.sort ?? this.resource.sort)),
      filters: [...this.filters]
        .map(([name, filter]) => ({ ...filter, value: values[name] }))
        .filter(({ value }) => value !== undefined && value !== null),
    };
  }

  /** `name` or `-name`. A reference sorts by the name that is shown for it. */
  private parseSort(sort: string): ListQuery['sort'] {
    const name = sort.replace(/^-/, '');
    const direction = name === sort ? 'asc' : 'desc';
    for (const [fieldName, field] of queryFields(this.resource.fields)) {
      const property = field.kind === 'reference' ? field.nameField : fieldName;
      if (name === fieldName || name === property) return { property, direction };
    }
    throw invalidField(
      'sort',
      fieldMessages.notOneOf(
        PAGING.sort,
        queryFields(this.resource.fields).map(([known]) => known),
      ),
    );
  }
}

const parsers = new WeakMap<Resource, ListQueryParser>();

/** One for each resource, since several of its routes need it and making it slows the start. */
export function listParserOf(resource: Resource): ListQueryParser {
  const parser = parsers.get(resource) ?? new ListQueryParser(resource);
  parsers.set(resource, parser);
  return parser;
}
