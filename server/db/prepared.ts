import type { CompiledQuery, RawBuilder } from 'kysely';
import { type Dialect, dialectOf } from './dialect.ts';
import type { Db } from './tables.ts';

class Slot {
  constructor(readonly name: string) {}
}

/**
 * A query that is built once, for paths on which building it would cost more than running it.
 * `build` puts the slots that it is given where the values go.
 */
export function prepared<Values extends Record<string, string | number | null>, Row>(
  build: (slots: Record<keyof Values, unknown>) => RawBuilder<unknown>,
) {
  const slots = new Proxy({}, { get: (_, name) => new Slot(String(name)) });
  const kept: Partial<Record<Dialect, CompiledQuery>> = {};
  return async (db: Db, values: Values): Promise<Row[]> => {
    const dialect = dialectOf(db);
    const compiled = kept[dialect] ?? build(slots as Record<keyof Values, unknown>).compile(db);
    kept[dialect] = compiled;
    const parameters = compiled.parameters.map((given) =>
      given instanceof Slot ? values[given.name] : given,
    );
    return (await db.executeQuery({ ...compiled, parameters })).rows as Row[];
  };
}
