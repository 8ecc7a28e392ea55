import { hostname } from 'node:os';
import type { Cancel } from '../../drivers/clock.ts';
import { keyOf } from '../alarms/signal.ts';
import type { AlarmType } from '../contract/alarms.ts';
import type { Check, CheckName } from '../contract/upkeep.ts';
import { isOneOf } from '../db/expressions.ts';
import type { Tx } from '../db/write-queue.ts';
import type { Job } from '../system/jobs.ts';
import { settingOr } from '../system/settings.ts';
import { Slots } from '../system/slots.ts';
import { runChecks } from './checks.ts';
import { guardDisk } from './disk-guard.ts';
import type { Parts } from './parts.ts';

const ROUND_MS = 60_000;

const ALARM_OF: Partial<Record<CheckName, AlarmType>> = {
  disk: 'disk-low',
  clock: 'clock-wrong',
  backups: 'backup-failed',
  offBox: 'backup-local',
  journal: 'journal-broken',
  certificate: 'certificate',
  restore: 'restored',
};

/** Each minute it guards the disk, turns the checks into alarms, and begins what is due. Its timer ignores the wall clock. */
export class Watch implements Job {
  private readonly turns = new Slots(1);
  private cancel: Cancel | undefined;
  /** By check, the state that its alarm was last told. */
  private readonly told = new Map<string, Check['state'] | undefined>();

  constructor(private readonly parts: Parts) {}

  start() {
    const { clock } = this.parts.core;
    const tick = () => {
      this.cancel = clock.after(ROUND_MS, tick);
      this.inTurn(() => this.round());
    };
    this.cancel = clock.after(ROUND_MS, tick);
    this.told.clear();
    this.review();
  }

  async stop() {
    this.cancel?.();
    this.cancel = undefined;
    await this.turns.settled();
  }

  review() {
    this.inTurn(() => this.report());
  }

  private inTurn(work: () => Promise<unknown>) {
    if (!this.cancel || this.turns.load > 2) return;
    this.turns
      .run(work)
      .catch((err) => this.parts.core.log.error({ err }, 'could not look after the appliance'));
  }

  private async round() {
    const { core, backups, heartbeat } = this.parts;
    await guardDisk(this.parts, () => !this.cancel).catch((err) =>
      core.log.error({ err }, 'could not make room on the disk'),
    );
    const since = await this.report();
    await heartbeat.sendIfDue(ROUND_MS / 2);
    if (core.dialect === 'sqlite') await backups.beginWhatIsDue(since);
  }

  /** Returns when the appliance first ran with a clock that was believed. */
  private async report(): Promise<number> {
    const { writes, time, clock } = this.parts.core;
    const checks = await runChecks(this.parts);
    return writes.run(async (tx) => {
      await time.note(tx);
      for (const [name, type] of Object.entries(ALARM_OF))
        await this.tell(
          tx,
          name,
          type,
          checks.find((check) => check.name === name),
        );
      return time.doubt()
        ? Infinity
        : Number(await settingOr(tx, 'watchedSince', String(clock.now())));
    });
  }

  private async tell(tx: Tx, name: string, type: AlarmType, check: Check | undefined) {
    const { core, alarms } = this.parts;
    const { state, detail } = check ?? {};
    if (this.told.has(name) && this.told.get(name) === state) return;
    const { nodeId: id } = core;
    const source = {
      deviceId: id,
      deviceKind: 'appliance',
      deviceNo: hostname(),
      siteId: id,
    } as const;
    // A warning that turns critical is another alarm, so that people are told again.
    const others = ['warning', 'critical'].filter((other) => other !== state);
    await alarms.withdraw(
      tx,
      isOneOf(
        'key',
        others.map((qualifier) => keyOf({ source, type, qualifier })),
      ),
    );
    if (state === 'warning' || state === 'critical') {
      const level = state === 'critical' && type === 'disk-low' ? 'critical' : undefined;
      await alarms.take(tx, [
        { source, type, qualifier: state, active: true, at: core.clock.now(), level, detail },
      ]);
      core.log[state === 'critical' ? 'error' : 'warn']({ check: name }, detail?.['en-US']);
    }
    if (name === 'clock' && this.told.has(name)) core.changes.rightsChanged(tx);
    tx.afterCommit(() => this.told.set(name, state));
  }
}
