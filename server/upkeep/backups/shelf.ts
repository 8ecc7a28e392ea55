import { readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Backup } from '../../contract/upkeep.ts';
import { errorCode } from '../../system/fatal.ts';

/** Beside the daily ones. Each kind is counted alone, so that no other can push out the last good backup. */
const KEPT = { manual: 3, upgrade: 2, bad: 2 };
const STALE_DRAFT_MS = 12 * 3_600_000;

/** A folder of backups, each with a note beside it. The folder is the record, so a restore loses none of it. */
export class Shelf {
  /** Only the files that begin with `prefix` are this shelf's: boxes may share a network folder. */
  constructor(
    readonly folder: string,
    private readonly prefix = 'sitewarden-',
  ) {}

  pathOf({ id }: Pick<Backup, 'id'>) {
    return join(this.folder, id);
  }

  /** The newest first. */
  async list(): Promise<Backup[]> {
    const names = await this.names();
    const backups: Backup[] = [];
    for (const id of names.filter(
      (name) => name.startsWith(this.prefix) && names.includes(`${name}.json`),
    )) {
      const note = await readFile(`${this.pathOf({ id })}.json`, 'utf8')
        .then(JSON.parse)
        .catch(() => undefined);
      if (note?.createdAt) backups.push({ ...note, id });
    }
    return backups.sort((a, b) => b.createdAt.localeCompare(a.createdAt) || (b.id > a.id ? 1 : -1));
  }

  async note(backup: Backup) {
    const path = `${this.pathOf(backup)}.json`;
    await writeFile(`${path}.draft`, JSON.stringify(backup, null, 2), { mode: 0o600, flush: true });
    await rename(`${path}.draft`, path);
  }

  async remove(backup: Backup) {
    for (const path of [this.pathOf(backup), `${this.pathOf(backup)}.json`])
      await rm(path, { force: true });
  }

  /** `newest` stays even if a wrong clock has made others look newer. */
  async rotate(daily: number, newest: Backup) {
    const room = { ...KEPT, scheduled: daily };
    const others = (await this.list()).filter(({ id }) => id !== newest.id);
    for (const backup of [newest, ...others])
      if (--room[backup.fault === null ? backup.kind : 'bad'] < 0) await this.remove(backup);
  }

  /** For want of room. False if only the last good one is left. */
  async dropOldest(): Promise<boolean> {
    const all = await this.list();
    const last = all.find(({ fault }) => fault === null) ?? all[0];
    const oldest = all.findLast((backup) => backup !== last);
    if (oldest) await this.remove(oldest);
    return oldest !== undefined;
  }

  /** What a crash has left. A recent one may be another process's. */
  async sweepDrafts() {
    for (const name of (await this.names()).filter((one) =>
      /^\.draft-|^sitewarden-.*\.draft$/.test(one),
    )) {
      const path = join(this.folder, name);
      const ageMs = Date.now() - ((await stat(path).catch(() => undefined))?.mtimeMs ?? 0);
      if (ageMs > STALE_DRAFT_MS) await rm(path, { recursive: true, force: true });
    }
  }

  private names(): Promise<string[]> {
    return readdir(this.folder).catch((error) => {
      if (errorCode(error) === 'ENOENT') return [];
      throw error;
    });
  }
}
