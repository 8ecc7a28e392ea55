import type { Vault } from '../../system/vault.ts';
import type { Carried } from '../carried-tables.ts';
import type { Column, Stored } from '../schema.ts';

const FITS: Record<Column['holds'], (value: unknown) => boolean> = {
  text: (value) => typeof value === 'string',
  bytes: (value) => typeof value === 'string',
  whole: Number.isFinite,
  real: Number.isFinite,
};

/** Makes an edge's rows into ours. What it returns gives the row, or says what is wrong with it. */
export function decoder(
  vault: Vault,
  spec: Carried,
  known: Map<string, Column>,
  names: string[],
  edgeId: string,
) {
  const { key, sealed = [], local = [], secrets = [] } = spec;
  const stranger = names.find(
    (name) => !known.has(name) || name === 'nodeId' || local.includes(name),
  );
  const missing = key.find((name) => !names.includes(name));
  const columns = names.flatMap((name) => known.get(name) ?? []);
  const hasOwner = known.has('nodeId');
  return (values: unknown[]): Stored | string => {
    if (stranger) return `${stranger} is no column that an edge sends`;
    if (missing) return `${missing} is missing`;
    if (values.length !== columns.length)
      return `${values.length} values for ${columns.length} columns`;
    const row: Stored = hasOwner ? { nodeId: edgeId } : {};
    for (const [place, { name, holds, isNullable }] of columns.entries()) {
      const value = values[place];
      if (value === null ? !isNullable : !FITS[holds](value))
        return `${name} does not take ${JSON.stringify(value)?.slice(0, 60)}`;
      if (typeof value === 'number') row[name] = holds === 'whole' ? Math.round(value) : value;
      else if (typeof value !== 'string') row[name] = null;
      else if (holds === 'bytes') row[name] = Buffer.from(value, 'base64');
      else
        row[name] = sealed.includes(name) ? vault.seal(value) : secrets.includes(name) ? '' : value;
    }
    return row;
  };
}
