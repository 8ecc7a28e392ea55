import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, open, rename, rm, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import yauzl from 'yauzl';
import {
  MAX_PACKAGE_MB,
  PACKAGE_TOO_LARGE,
  PLATFORMS,
  type Platform,
} from '../../contract/resources/packages.ts';
import { text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import { newId } from '../../db/ids.ts';
import { ApiError, invalidField } from '../../http/api-error.ts';
import { RESERVED_BYTES } from '../../system/data-folder.ts';
import { removeLeftovers } from '../../system/leftovers.ts';

export const MAX_PACKAGE_BYTES = MAX_PACKAGE_MB * 2 ** 20;

const NO_ROOM = text(
  'Upload failed: the appliance’s disk has no room for this. Purge the recycle bin, or free some space',
  '上传失败：磁盘空间不足，请清空回收站或释放空间',
);
const NOT_WHAT_IT_SAYS = {
  app: text(
    'Upload failed: this is not a whole Android package',
    '上传失败：文件不是完整的 Android 安装包',
  ),
  pc: text('Upload failed: this is not a Windows program', '上传失败：文件不是 Windows 程序'),
};

export interface Received {
  storedName: string;
  bytes: number;
  digest: string;
}

/** A ZIP archive with Android's manifest in it. Its index is at its end, so one that is cut short fails. */
async function isAndroidPackage(path: string): Promise<boolean> {
  const zip = await yauzl.openPromise(path, { lazyEntries: true, decodeStrings: false });
  try {
    for await (const { fileName } of zip.eachEntry())
      if (`${fileName}` === 'AndroidManifest.xml') return true;
    return false;
  } finally {
    zip.close();
  }
}

/** It begins with "MZ", and the offset at 0x3C leads to "PE". */
async function isWindowsProgram(path: string): Promise<boolean> {
  const file = await open(path);
  try {
    const read = async (at: number, length: number) =>
      (await file.read(Buffer.alloc(length), 0, length, at)).buffer;
    const head = await read(0, 0x40);
    return `${head.subarray(0, 2)}${await read(head.readUInt32LE(0x3c), 4)}` === 'MZPE\0\0';
  } finally {
    await file.close();
  }
}

/** The packages folder. A file is written under `partial`, and moved once it is whole and on the disk. */
export class PackageFiles {
  private readonly partial: string;

  constructor(private readonly folder: string) {
    this.partial = join(folder, 'partial');
  }

  pathOf(storedName: string): string {
    return join(this.folder, storedName);
  }

  /** For what a crash left. */
  clearPartial(core: Core) {
    return removeLeftovers(core, this.partial);
  }

  remove(storedName: string) {
    return rm(this.pathOf(storedName), { force: true });
  }

  /** `expectedBytes` is the sender's word. */
  async receive(content: Readable, platform: Platform, expectedBytes: number): Promise<Received> {
    await mkdir(this.partial, { recursive: true, mode: 0o700 });
    const { bavail, bsize } = await statfs(this.folder);
    const room = bavail * bsize - RESERVED_BYTES;
    const storedName = newId() + PLATFORMS[platform].extension;
    const draft = join(this.partial, storedName);
    const hash = createHash('sha256');
    let bytes = 0;
    async function* measured() {
      for await (const chunk of content) {
        bytes += chunk.length;
        if (bytes > MAX_PACKAGE_BYTES)
          throw new ApiError('too-large', { message: PACKAGE_TOO_LARGE });
        if (Math.max(bytes, expectedBytes) > room)
          throw new ApiError('wrong-state', { message: NO_ROOM });
        hash.update(chunk);
        yield chunk;
      }
    }
    try {
      await pipeline(measured, createWriteStream(draft, { mode: 0o600, flush: true }));
      const check = platform === 'app' ? isAndroidPackage : isWindowsProgram;
      if (!(await check(draft).catch(() => false)))
        throw invalidField('file', NOT_WHAT_IT_SAYS[platform]);
      await rename(draft, this.pathOf(storedName));
      return { storedName, bytes, digest: hash.digest('hex') };
    } finally {
      await rm(draft, { force: true });
    }
  }
}
