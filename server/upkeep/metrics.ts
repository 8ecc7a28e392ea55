import { sql } from 'kysely';
import prometheus from 'prom-client';
import { isUnlifted } from '../alarms/store.ts';
import { LEVELS } from '../contract/alarms.ts';
import { isNotRetired, presence } from '../devices/lock-conditions.ts';
import { entriesIn, readCursor, streamsBehind } from '../sync/edge/cursor.ts';
import { readSetting } from '../system/settings.ts';
import { VERSION } from '../system/version.ts';
import { runChecks } from './checks.ts';
import type { Parts } from './parts.ts';

type Samples = [labels: Record<string, string>, value: number][];

const SEVERITY = { ok: 0, off: 0, warning: 1, critical: 2 };
const count = sql<number>`count(*)`.as('count');
const single = (value: number | undefined): Samples => (value ? [[{}, value]] : []);

/** Each is read when it is asked for. No label names a site, a device or a person. */
export class Metrics {
  private readonly registry = new prometheus.Registry();

  constructor(parts: Parts) {
    const { core, backups, tls } = parts;
    const { reads, slowReads } = core;
    prometheus.collectDefaultMetrics({ register: this.registry });
    // Gauges with a counter's name, which Prometheus's own checker refuses.
    for (const kind of ['handles', 'requests', 'resources'])
      this.registry.removeSingleMetric(`nodejs_active_${kind}_total`);

    this.add('info', 'The version and role', ['version', 'role'], async () => [
      [{ version: VERSION, role: core.role }, 1],
    ]);
    this.add(
      'check_state',
      'Each health check: 0 is well, 1 a warning, 2 critical',
      ['check'],
      async () =>
        (await runChecks(parts)).map(({ name, state }) => [{ check: name }, SEVERITY[state]]),
    );
    this.add('locks', 'Locks that are not retired, by presence', ['presence'], async () => {
      const each = reads
        .selectFrom('locks')
        .leftJoin('lock_states', 'lock_states.lockId', 'locks.id')
        .select(presence.$castTo<string>().as('presence'))
        .where('locks.deletedAt', 'is', null)
        .where(isNotRetired('locks'));
      const rows = await slowReads.all(
        reads.selectFrom(each.as('each')).select(['presence', count]).groupBy('presence'),
      );
      const counts = {
        online: 0,
        offline: 0,
        ...Object.fromEntries(rows.map((row) => [row.presence, row.count])),
      };
      return Object.entries(counts).map(([name, value]) => [{ presence: name }, value]);
    });
    this.add('alarms', 'Alarms that are not lifted, by level', ['level'], async () => {
      const rows = await slowReads.all(
        reads.selectFrom('alarms').select(['level', count]).where(isUnlifted).groupBy('level'),
      );
      return Object.keys(LEVELS).map((level) => [
        { level },
        rows.find((row) => row.level === level)?.count ?? 0,
      ]);
    });
    this.add('journal_entries_total', 'Entries ever appended to the journal', [], async () => {
      const heads = await reads.selectFrom('journal_streams').select('headPosition').execute();
      return [[{}, heads.reduce((sum, { headPosition }) => sum + headPosition, 0)]];
    });
    this.add('sync_backlog_entries', 'Entries that the centre has not confirmed', [], async () =>
      (await readSetting(reads, 'link'))
        ? [[{}, entriesIn(await streamsBehind(reads, await readCursor(reads)))]]
        : [[{}, 0]],
    );
    this.add('disk_free_bytes', 'Free room on the data folder’s disk', [], async () => [
      [{}, (await core.diskSpace()).free],
    ]);
    this.add(
      'backup_timestamp_seconds',
      'When the newest good backup was made, or 0',
      [],
      async () => {
        const good = (await backups.shelf.list()).find(({ fault }) => fault === null);
        return [[{}, good ? Date.parse(good.createdAt) / 1000 : 0]];
      },
    );
    if (tls)
      this.add(
        'certificate_expiry_timestamp_seconds',
        'When the certificate expires',
        [],
        async () => single(tls.certificate.expiresAt / 1000),
      );
  }

  async response() {
    const { registry } = this;
    return new Response(await registry.metrics(), {
      headers: { 'Content-Type': registry.contentType, 'Cache-Control': 'no-store' },
    });
  }

  private add(name: string, help: string, labelNames: string[], read: () => Promise<Samples>) {
    const Kind = name.endsWith('_total') ? prometheus.Counter : prometheus.Gauge;
    const metric: prometheus.Counter | prometheus.Gauge = new Kind({
      ...{ name: `sitewarden_${name}`, help, labelNames, registers: [this.registry] },
      async collect() {
        const samples = await read();
        metric.reset();
        for (const [labels, value] of samples) metric.inc(labels, value);
      },
    });
  }
}
