import { type Text, text } from '../../contract/text.ts';
import type { Backup } from '../../contract/upkeep.ts';
import type { Core } from '../../core.ts';
import { addDays, dateAt, HOUR_MS } from '../../insights/days.ts';
import { backupsFolder } from '../../system/data-folder.ts';
import { errorMessage } from '../../system/fatal.ts';
import { isoTime } from '../../system/iso-time.ts';
import { readSetting, writeSetting } from '../../system/settings.ts';
import { Slots } from '../../system/slots.ts';
import type { Vault } from '../../system/vault.ts';
import { zoneNamed } from '../../system/zone.ts';
import { readUpkeep } from '../settings.ts';
import { Shelf } from './shelf.ts';
import { passphraseIn } from './stored-settings.ts';
import { runTask } from './worker.ts';

const RETRY_MS = HOUR_MS;

export interface Needs {
  core: Core;
  vault: Vault;
  data: string;
  program: string;
  copyFolder: string | undefined;
  onChange(): void;
}

/** The appliance's own backups: one at a time, each then copied off the box. */
export class Backups {
  readonly shelf: Shelf;
  /** Why the latest try of each failed. */
  private readonly failures: { backup?: string; copy?: string } = {};
  private readonly triedAt = { backup: -Infinity, copy: -Infinity };
  private readonly turns = new Slots(1);
  private readonly stopping = new AbortController();

  constructor(private readonly needs: Needs) {
    this.shelf = new Shelf(backupsFolder(needs.data));
  }

  get isRunning() {
    return this.turns.load > 0;
  }

  failureOf(step: 'backup' | 'copy'): Text | undefined {
    const failure = this.failures[step];
    if (failure === undefined) return undefined;
    return step === 'backup'
      ? text(`The last backup could not be made: ${failure}`, `最近一次备份未能完成：${failure}`)
      : text(`The last backup could not be copied: ${failure}`, `最近的备份未能复制：${failure}`);
  }

  /** Its outcome shows in the list and the checks. One more may wait behind the one that is being made. */
  begin(kind: Backup['kind']) {
    if (this.turns.load > 1) return;
    void this.inTurn(async () => {
      await this.attempt('backup', () => this.make(kind));
      await this.attempt('copy', () => this.copyNewest());
    });
  }

  /** Begins the day's backup, or tries again what has failed. `since` is when the appliance was first run. */
  async beginWhatIsDue(since: number) {
    const { reads, clock, time, config } = this.needs.core;
    if (this.isRunning) return;
    const { backupsOn, backupHour } = await readUpkeep(reads);
    const [now, zone] = [clock.now(), zoneNamed(config.timeZone)];
    const dueOn = (days: number) =>
      zone.startOf(addDays(dateAt(zone, now), days)) + backupHour * HOUR_MS;
    const dueAt = dueOn(0) <= now ? dueOn(0) : dueOn(-1);
    const all = await this.shelf.list();
    const isMade = all.some(
      ({ kind, createdAt }) =>
        kind === 'scheduled' && Date.parse(createdAt) >= dueAt && Date.parse(createdAt) <= now,
    );
    const mayTry = (step: 'backup' | 'copy') =>
      !this.failures[step] || clock.elapsed() - this.triedAt[step] >= RETRY_MS;
    if (backupsOn && !isMade && dueAt > since && !time.doubt() && mayTry('backup'))
      this.begin('scheduled');
    else if (this.needs.copyFolder && all[0] && !all[0].copiedAt && mayTry('copy'))
      void this.inTurn(() => this.attempt('copy', () => this.copyNewest()));
  }

  /** When the newest good backup that has left the box was made. */
  async offBoxAt(): Promise<number> {
    return Number((await readSetting(this.needs.core.reads, 'offBoxAt')) ?? 0);
  }

  async noteOffBox(backup: Backup, how: 'copiedAt' | 'downloadedAt') {
    const { writes, clock } = this.needs.core;
    const present = (await this.shelf.list()).find(({ id }) => id === backup.id);
    if (present) await this.shelf.note({ ...present, [how]: isoTime(clock.now()) });
    const madeAt = Date.parse(backup.createdAt);
    if (backup.fault === null && madeAt > (await this.offBoxAt()))
      await writes.run((tx) => writeSetting(tx, 'offBoxAt', String(madeAt)));
    this.needs.onChange();
  }

  stop() {
    this.stopping.abort();
    return this.turns.settled();
  }

  private inTurn(work: () => Promise<void>) {
    return this.turns.run(work).finally(this.needs.onChange);
  }

  private async attempt(step: 'backup' | 'copy', work: () => Promise<void>) {
    const { log, clock } = this.needs.core;
    if (this.stopping.signal.aborted) return;
    this.triedAt[step] = clock.elapsed();
    try {
      await work();
      this.failures[step] = undefined;
    } catch (err) {
      if (this.stopping.signal.aborted) return;
      this.failures[step] = errorMessage(err);
      log.error(
        { err },
        step === 'copy' ? 'could not copy a backup off the box' : 'could not make a backup',
      );
    }
  }

  private async make(kind: Backup['kind']) {
    const { core, vault, data, program } = this.needs;
    const settings = await readUpkeep(core.reads);
    const task = {
      ...{ data, kind, nodeId: core.nodeId, createdAt: core.clock.now() },
      ...{
        kept: settings.backupsKept,
        withFiles: settings.backupFiles,
        passphrase: passphraseIn(settings, vault),
      },
    };
    const { id, fault } = (await runTask(program, task, this.stopping.signal)) ?? {};
    core.log[fault ? 'error' : 'info'](
      { id, fault },
      fault ? 'a backup failed its check' : 'made a backup',
    );
  }

  private async copyNewest() {
    const { core, data, program, copyFolder: folder } = this.needs;
    const [backup] = await this.shelf.list();
    if (!folder || !backup || backup.copiedAt) return;
    const { backupsKept: kept } = await readUpkeep(core.reads);
    await runTask(
      program,
      { data, nodeId: core.nodeId, kept, backup, folder },
      this.stopping.signal,
    );
    await this.noteOffBox(backup, 'copiedAt');
  }
}
