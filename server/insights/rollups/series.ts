import type { Option } from '../../contract/fields.ts';
import {
  type Filters,
  type Measure,
  SECTIONS,
  type SectionName,
} from '../../contract/statistics.ts';
import type { Text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import type { Condition } from '../../db/expressions.ts';
import type { Scope } from '../../identity/scope.ts';

/** A cell and a site's slot share 32 bits. */
export const CELL_BITS = 12;

/** One value of a dimension. One without a filter is in the totals, and in no breakdown. */
export interface Member {
  key: string;
  label: Text;
  filter?: Filters;
}

export const membersOf = (field: string, options: Record<string, Option>): Member[] =>
  Object.entries(options).map(([key, { label }]) => ({ key, label, filter: { [field]: key } }));

/** Numbers every combination of a section's dimensions and measures. Each is a cell. */
export class Grid<Name extends SectionName> {
  readonly measures: Measure<Name>[];
  readonly size: number;
  private readonly places: Map<string, number>[];

  constructor(
    readonly section: Name,
    readonly dimensions: Record<string, Member[]> = {},
  ) {
    this.measures = Object.keys(SECTIONS[section].measures) as Measure<Name>[];
    this.places = Object.values(dimensions).map(
      (members) => new Map(members.map(({ key }, place) => [key, place])),
    );
    this.size = this.places.reduce(
      (size, { size: members }) => size * members,
      this.measures.length,
    );
    if (this.size > 2 ** CELL_BITS) throw new Error(`${section} has too many cells`);
  }

  /** `keys` are in the order of the dimensions. One that is unknown counts as its dimension's last. */
  cell(measure: Measure<Name>, ...keys: string[]): number {
    const combination = this.places.reduce(
      (before, members, place) =>
        before * members.size + (members.get(keys[place] ?? '') ?? members.size - 1),
      0,
    );
    return combination * this.measures.length + this.measures.indexOf(measure);
  }

  /** The place of a cell's member among those of one dimension. */
  memberOf(cell: number, dimension: number): number {
    const inner = this.places
      .slice(dimension + 1)
      .reduce((size, members) => size * members.size, this.measures.length);
    return Math.floor(cell / inner) % (this.places[dimension]?.size ?? 1);
  }
}

/** Amounts are whole numbers, so that sums do not depend on their order. */
export type Add = (slot: number, cell: number, amount: number, at: number) => void;

export interface Reading {
  from: number;
  to: number;
  now: number;
  /** Narrows the rows. */
  only: Condition;
}

/** How one section's sums come from its raw rows. */
export interface Series<Name extends SectionName = SectionName> {
  grid: Grid<Name>;
  earliest(core: Core): Promise<number | null>;
  /** Without `only`, it is asked for a day at most. */
  read(core: Core, reading: Reading, add: Add): Promise<void>;
  /** The rows that its list shows to this scope although their site is beyond it. */
  beyond?(scope: Scope): Condition | undefined;
  /** Its dimension of the 24 hours, by which a rollup can answer for the first part of its day. */
  hourly?: number;
  /** Its rows are whole days, so no part of one can be summed. */
  wholeDays?: true;
}
