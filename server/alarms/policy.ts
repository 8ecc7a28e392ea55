import { ALARM_TYPES, type AlarmType, type Level } from '../contract/alarms.ts';
import { alarmTypes } from '../contract/resources/alarm-rules.ts';
import type { Core } from '../core.ts';
import { bit } from '../db/column-types.ts';
import type { Tables } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import { addBuiltIn } from '../system/built-in.ts';
import { reloadOn } from '../system/reloading.ts';

type Settings = Pick<
  Tables['alarm_types'],
  'level' | 'delayS' | 'escalateMin' | 'liftsItself' | 'enabled'
>;

const ESCALATE_MIN: Record<Level, number> = { critical: 15, major: 30, minor: 0, warning: 0 };

const SHIPPED = Object.entries(ALARM_TYPES).map(([id, { level, delayS = 0, liftsItself }]) => ({
  id,
  level,
  delayS,
  escalateMin: ESCALATE_MIN[level],
  liftsItself: bit(liftsItself),
  enabled: bit(true),
}));

/** How each type of alarm is treated. Every signal asks, so it is kept in memory. */
export class Policy {
  private settings = new Map<string, Settings>(SHIPPED.map((row) => [row.id, row]));

  constructor(private readonly core: Core) {
    core.journal.on('row.updated', async (tx, entries) => {
      if (!entries.some(({ body }) => body.resource === alarmTypes.name)) return;
      await this.load(tx);
      core.signals.tellOthers(tx, alarmTypes.name);
    });
    reloadOn(core, alarmTypes.name, (tx) => this.load(tx));
  }

  async start(tx: Tx) {
    await addBuiltIn(this.core, tx, 'alarm_types', SHIPPED);
    await this.load(tx);
  }

  of(type: AlarmType): Settings {
    return this.settings.get(type) as Settings;
  }

  /** Threshold rules have levels of their own, so no one time suits their type. */
  escalateMinOf({ type, level }: { type: AlarmType; level: Level }): number {
    return this.of(type).escalateMin || (type === 'threshold' ? ESCALATE_MIN[level] : 0);
  }

  private async load({ db, afterCommit }: Tx) {
    const rows = await db.selectFrom('alarm_types').selectAll().execute();
    afterCommit(() => {
      this.settings = new Map(rows.map((row) => [row.id, row]));
    });
  }
}
