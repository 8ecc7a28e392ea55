import { sql } from 'kysely';
import type { AlarmEngine } from '../../alarms/engine.ts';
import { keyOf, type Source } from '../../alarms/signal.ts';
import type { AlarmType } from '../../contract/alarms.ts';
import type { Text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import type { Tx } from '../../db/write-queue.ts';
import type { Edge } from './edges.ts';

type EdgeAlarm = Extract<AlarmType, `edge-${string}`>;
type Named = Pick<Edge, 'id' | 'name'>;

/** An edge is at no site, so it stands in for one. */
const sourceOf = ({ id, name }: Named): Source => ({
  deviceId: id,
  deviceKind: 'edge',
  deviceNo: name,
  siteId: id,
});

/** The centre's own alarms, which are about its edges. */
export class EdgeAlarms {
  constructor(
    private readonly core: Core,
    private readonly engine: AlarmEngine,
  ) {}

  raise(tx: Tx, edge: Named, type: EdgeAlarm, detail?: Text) {
    const signal = {
      source: sourceOf(edge),
      type,
      active: true,
      at: this.core.clock.now(),
      detail,
    };
    return this.engine.take(tx, [
      type === 'edge-silent' || type === 'edge-set-aside' ? signal : { ...signal, occurrences: 1 },
    ]);
  }

  clear(tx: Tx, edge: Named, type: EdgeAlarm) {
    return this.engine.withdraw(tx, sql`key = ${keyOf({ source: sourceOf(edge), type })}`);
  }
}
