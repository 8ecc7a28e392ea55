import type { Sample } from '../equipment/device.ts';
import type { Condition, SnmpPoint, SnmpProfile, Source } from '../profiles/snmp/model.ts';
import type { Fetcher } from './fetching.ts';
import { type Cell, numberOf, SYS_UPTIME } from './objects.ts';

export type Cells = Map<string, Cell>;

/** One object that may hold a point's value. */
export interface Place {
  source: Source;
  oid: string;
  /** A dot and the row's index. Empty for an object that is not read as part of a column. */
  suffix: string;
  /** From the row's exponents. */
  factor: number;
}

/** What one agent has of a profile, so that a poll need ask for nothing else. */
export interface Survey {
  /** Each sample's value is in the first of its places that has a reading. */
  samples: { heading: Omit<Sample, 'value'>; places: Place[] }[];
  oids: string[];
}

const MAX_NAME = 60;

export const meets = (cell: Cell | undefined, { is }: Condition) => String(cell) === String(is);

const selectorOf = ({ row }: Source) => (row === 'first' ? undefined : row);

/** The objects that a reading depends on and that can change from poll to poll. */
const liveOids = ({ source, oid, suffix }: Place): string[] => [
  oid,
  ...(source.flag ? [source.flag.oid] : []),
  ...[source.status, selectorOf(source)].flatMap((column) => (column ? column.oid + suffix : [])),
];

function describingOids({ names, units }: SnmpPoint, { source, suffix }: Place): string[] {
  const columns = [names, units?.oid, ...(source.exponents ?? []).map(({ oid }) => oid)];
  return columns.flatMap((column) => (column ? column + suffix : []));
}

/** NaN where an exponent is missing, since the value's size is then unknown. */
function factorOf({ source: { exponents = [] }, suffix }: Place, cells: Cells): number {
  const powers = exponents.map(
    ({ oid, zero = 0, times = 1 }) => ((numberOf(cells.get(oid + suffix)) ?? NaN) - zero) * times,
  );
  return 10 ** powers.reduce((sum, power) => sum + power, 0);
}

function rowHeading({ id, names, units }: SnmpPoint, { suffix }: Place, cells: Cells) {
  const name = names && String(cells.get(names + suffix) ?? '').slice(0, MAX_NAME);
  const unit = units?.codes[numberOf(cells.get(units.oid + suffix)) ?? ''];
  return { point: id + suffix, ...(name && { name: name.toWellFormed() }), ...(unit && { unit }) };
}

/** Finds each point's places. Also gives their present values, so that it serves as a poll. */
export async function takeSurvey(
  { points }: SnmpProfile,
  fetcher: Fetcher,
  get: (oids: string[]) => Promise<Cells>,
): Promise<{ survey: Survey; cells: Cells }> {
  const cells: Cells = new Map();
  const asked = new Set<string>();
  const fetch = async (oids: string[]) => {
    const due = [...new Set(oids)].filter((oid) => !asked.has(oid));
    for (const oid of due) asked.add(oid);
    for (const [oid, cell] of await get(due)) cells.set(oid, cell);
  };
  const columns = new Map<string, Cells>();
  const suffixesOf = async (source: Source, many?: boolean) => {
    if (!many && !source.row) {
      await fetch([source.oid]);
      return cells.has(source.oid) ? [''] : [];
    }
    const selector = selectorOf(source);
    const column = selector?.oid ?? source.oid;
    const rows = columns.get(column) ?? (await fetcher.walk(column));
    columns.set(column, rows);
    return [...rows].flatMap(([index, cell]) =>
      !selector || meets(cell, selector) ? `.${index}` : [],
    );
  };
  const placesOf = async (source: Source, many?: boolean): Promise<Place[]> =>
    (await suffixesOf(source, many)).map((suffix) => ({
      source,
      oid: source.oid + suffix,
      suffix,
      factor: 1,
    }));

  await fetch([SYS_UPTIME, ...points.flatMap(({ oid, many, row }) => (many || row ? [] : oid))]);
  const found: [SnmpPoint, Place[]][] = [];
  for (const point of points) {
    const own = await placesOf(point, point.many);
    found.push([point, own.length === 0 && point.fallback ? await placesOf(point.fallback) : own]);
  }
  const live = new Set([SYS_UPTIME, ...found.flatMap(([, places]) => places.flatMap(liveOids))]);
  await fetch([
    ...live,
    ...found.flatMap(([point, places]) => places.flatMap((place) => describingOids(point, place))),
  ]);

  const samples = found.flatMap(([point, bare]) => {
    const places = bare.map((place) => ({ ...place, factor: factorOf(place, cells) }));
    if (!point.many) return { heading: { point: point.id }, places };
    return places.map((place) => ({ heading: rowHeading(point, place, cells), places: [place] }));
  });
  return { survey: { samples, oids: [...live].filter((oid) => cells.has(oid)) }, cells };
}
