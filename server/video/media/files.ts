import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Files } from '../../../drivers/rtsp/jobs.ts';
import { secondsInFinishedClip } from '../../../drivers/rtsp/mp4.ts';
import type { Core } from '../../core.ts';
import type { Tables } from '../../db/tables.ts';
import { isoTime } from '../../system/iso-time.ts';

/** What a row's files are found by. */
export type Filed = Pick<Tables['media'], 'id' | 'kind' | 'createdAt'>;

export const EXTENSIONS = { picture: 'jpg', clip: 'mp4' };

const namesOf = ({ id, kind }: Filed) => ({
  name: `${id}.${EXTENSIONS[kind]}`,
  thumbnail: `${id}.small.jpg`,
});

/** The media folder: one folder for each day in UTC, and one for files that are still being written. */
export class MediaFiles {
  private readonly partial: string;

  constructor(
    private readonly folder: string,
    private readonly diskSpace: Core['diskSpace'],
  ) {
    this.partial = join(folder, 'partial');
  }

  pathOf(row: Filed, part: 'name' | 'thumbnail'): string {
    return join(this.folder, isoTime(row.createdAt).slice(0, 10), namesOf(row)[part]);
  }

  /** Where ffmpeg is to write. */
  async draft(row: Filed): Promise<Files> {
    await mkdir(this.partial, { recursive: true, mode: 0o700 });
    return { folder: this.partial, ...namesOf(row) };
  }

  /** 0 unless it is a whole clip. */
  async secondsInDraft(row: Filed): Promise<number> {
    return row.kind === 'clip' ? secondsInFinishedClip(join(this.partial, namesOf(row).name)) : 0;
  }

  /** Puts a draft on the disk for good. Undefined if ffmpeg wrote nothing. */
  async keep(row: Filed) {
    const bytes = await this.move(row, 'name');
    if (bytes === 0) return undefined;
    const diskBytes = bytes + (await this.move(row, 'thumbnail'));
    const hash = createHash('sha256');
    for await (const chunk of createReadStream(this.pathOf(row, 'name'))) hash.update(chunk);
    return { bytes, diskBytes, digest: hash.digest('hex') };
  }

  async remove(row: Filed) {
    for (const part of ['name', 'thumbnail'] as const) {
      await rm(join(this.partial, namesOf(row)[part]), { force: true });
      await rm(this.pathOf(row, part), { force: true });
    }
  }

  async freeBytes(): Promise<number> {
    return (await this.diskSpace()).free;
  }

  private async move(row: Filed, part: 'name' | 'thumbnail'): Promise<number> {
    const [from, to] = [join(this.partial, namesOf(row)[part]), this.pathOf(row, part)];
    const size = (await stat(from).catch(() => undefined))?.size ?? 0;
    if (size === 0) return rm(from, { force: true }).then(() => 0);
    const file = await open(from, 'r+');
    await file
      .chmod(0o600)
      .then(() => file.sync())
      .finally(() => file.close());
    await mkdir(dirname(to), { recursive: true, mode: 0o700 });
    await rename(from, to);
    return size;
  }
}
