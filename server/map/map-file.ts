import { createReadStream, createWriteStream } from 'node:fs';
import { open, rename, rm, statfs } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { MAX_MAP_FILE_GB, type MapFile } from '../contract/map.ts';
import { text } from '../contract/text.ts';
import type { Core } from '../core.ts';
import { newId } from '../db/ids.ts';
import { ApiError, invalidField } from '../http/api-error.ts';
import { removeLeftovers } from '../system/leftovers.ts';

const PARTIAL = '.pmtiles.part';
const HEADER_BYTES = 127;
/** By the header's tile type: 1 is MVT, and 2 to 5 are PNG, JPEG, WebP and AVIF. */
const KINDS = [undefined, 'vector', 'raster', 'raster', 'raster', 'raster'] as const;
/** Browsers can undo no compression but gzip. 0 is "unknown", 1 none and 2 gzip. */
const LAST_COMPRESSION = 2;
/** A map must never take the room that door records need. */
const RESERVED_BYTES = 2 ** 30;

const NOT_PMTILES = text(
  'Upload failed: this is not a PMTiles file of version 3. Convert it with the pmtiles program',
  '上传失败：这不是第 3 版 PMTiles 文件，请用 pmtiles 工具转换',
);
const UNREADABLE = text(
  'Upload failed: its tiles are of a kind or a compression that browsers cannot read',
  '上传失败：浏览器无法读取该文件的瓦片类型或压缩方式',
);
const CUT_SHORT = text(
  'Upload failed: the file is cut short. Copy it again',
  '上传失败：文件不完整，请重新复制',
);
const TOO_LARGE = text(
  `Upload failed: the file is larger than ${MAX_MAP_FILE_GB} GB. Extract a smaller area`,
  `上传失败：文件超过 ${MAX_MAP_FILE_GB} GB，请截取更小的范围`,
);
const NO_ROOM = text(
  'Upload failed: the file would leave less than 1 GB free on the appliance’s disk',
  '上传失败：上传后本机磁盘剩余空间将不足 1 GB',
);

/** The layout is that of the PMTiles specification, version 3. */
function readHeader(header: Buffer, bytes: number): Pick<MapFile, 'kind' | 'maxZoom'> {
  if (header.length < HEADER_BYTES || header.toString('latin1', 0, 8) !== 'PMTiles\x03')
    throw invalidField('file', NOT_PMTILES);
  const kind = KINDS[header.readUInt8(99)];
  if (!kind || Math.max(header.readUInt8(97), header.readUInt8(98)) > LAST_COMPRESSION)
    throw invalidField('file', UNREADABLE);
  // Four sections, each an offset and a length.
  const ends = [8, 24, 40, 56].map(
    (at) => header.readBigUInt64LE(at) + header.readBigUInt64LE(at + 8),
  );
  if (ends.some((end) => end > bytes)) throw invalidField('file', CUT_SHORT);
  return { kind, maxZoom: header.readUInt8(101) };
}

/** The one PMTiles archive in the data folder. Browsers read it by ranges. */
export class MapArchive {
  private uploading = false;

  constructor(
    private readonly core: Core,
    private readonly path: string,
  ) {}

  async describe(): Promise<MapFile | null> {
    const file = await open(this.path).catch(() => undefined);
    if (!file) return null;
    try {
      const { size: bytes, mtimeMs } = await file.stat();
      const { buffer } = await file.read(Buffer.alloc(HEADER_BYTES), 0, HEADER_BYTES, 0);
      return { ...readHeader(buffer, bytes), bytes, version: `${Math.round(mtimeMs)}-${bytes}` };
    } catch (error) {
      // One that was put there by hand and is no map counts as none.
      if (error instanceof ApiError) return null;
      throw error;
    } finally {
      await file.close();
    }
  }

  /** The old map stays until the new one is whole and `confirm` has passed. */
  async replace(upload: IncomingMessage, confirm: (bytes: number) => Promise<void>) {
    const bytes = Number(upload.headers['content-length'] ?? 0);
    if (bytes > MAX_MAP_FILE_GB * 2 ** 30) throw new ApiError('too-large', { message: TOO_LARGE });
    if (this.uploading) throw new ApiError('busy');
    this.uploading = true;
    const partial = `${this.path}.${newId()}${PARTIAL}`;
    try {
      await removeLeftovers(this.core, dirname(this.path), PARTIAL);
      const { bavail, bsize } = await statfs(dirname(this.path));
      if (bavail * bsize - bytes < RESERVED_BYTES)
        throw new ApiError('too-large', { message: NO_ROOM });
      await pipeline(
        checked(upload, bytes),
        createWriteStream(partial, { mode: 0o600, flush: true }),
      );
      await confirm(bytes);
      await rename(partial, this.path);
    } finally {
      await rm(partial, { force: true });
      this.uploading = false;
    }
  }

  remove() {
    return rm(this.path, { force: true });
  }

  read(start: number, end: number) {
    return createReadStream(this.path, { start, end });
  }
}

/** Refuses as soon as the header is in, and leaves the connection open for the refusal. */
async function* checked(upload: IncomingMessage, bytes: number) {
  let header = Buffer.alloc(0);
  try {
    for await (const chunk of upload.iterator({ destroyOnReturn: false })) {
      if (header.length < HEADER_BYTES) {
        header = Buffer.concat([header, chunk]);
        if (header.length >= HEADER_BYTES) readHeader(header, bytes);
      }
      yield chunk;
    }
  } catch (error) {
    throw error instanceof ApiError ? error : invalidField('file', CUT_SHORT);
  }
  readHeader(header, bytes);
}
