import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import { newId } from '../../db/ids.ts';
import { ApiError } from '../../http/api-error.ts';
import { RESERVED_BYTES } from '../../system/data-folder.ts';
import type { MediaFiles } from '../../video/media/files.ts';

const MAX_THUMBNAIL_BYTES = 2 ** 20;

const FAULTS = {
  differs: text('The file is not the one that was recorded', '文件与记录中的摘要不符'),
  full: text('The centre’s disk is nearly full', '中心平台磁盘空间不足'),
};

/** Takes the files of edges' pictures and clips. */
export class MediaReceiver {
  constructor(
    private readonly core: Core,
    private readonly files: MediaFiles,
  ) {}

  /** Resolves once it is on the disk for good, or is not wanted. */
  async take(edgeId: string, id: string, part: 'name' | 'thumbnail', incoming: IncomingMessage) {
    const { core, files } = this;
    const row = await core.reads
      .selectFrom('media')
      .selectAll()
      .where('id', '=', id)
      .where('nodeId', '=', edgeId)
      .executeTakeFirst();
    // Its id and kind make the file's name.
    if (!row || !/^[0-9a-f-]{36}$/.test(id) || !['picture', 'clip'].includes(row.kind))
      throw new ApiError('not-found');
    if (row.status === 'removed' || row.deletedAt !== null) return;
    if (row.status !== 'finished') throw new ApiError('wrong-state');
    let room = part === 'name' ? (row.bytes ?? 0) : MAX_THUMBNAIL_BYTES;
    if ((await files.freeBytes()) - room < RESERVED_BYTES)
      throw new ApiError('busy', { message: FAULTS.full });

    const path = files.pathOf(row, part);
    const draft = `${path}.${newId()}`;
    const hash = createHash('sha256');
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    try {
      await pipeline(
        async function* () {
          for await (const chunk of incoming.iterator({ destroyOnReturn: false })) {
            room -= chunk.length;
            if (room < 0) throw new ApiError('too-large', { message: FAULTS.differs });
            hash.update(chunk);
            yield chunk;
          }
        },
        createWriteStream(draft, { mode: 0o600, flush: true }),
      );
      if (part === 'name' && hash.digest('hex') !== row.digest)
        throw new ApiError('wrong-state', { message: FAULTS.differs });
      await rename(draft, path);
    } finally {
      await rm(draft, { force: true });
    }
    await core.writes.run(async (tx) => core.changes.changed(tx, 'media', [id]));
  }
}
