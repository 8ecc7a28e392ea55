import { statfs } from 'node:fs/promises';

/** In bytes. */
export interface DiskSpace {
  free: number;
  total: number;
}

export async function diskSpaceOf(folder: string): Promise<DiskSpace> {
  const { bavail, blocks, bsize } = await statfs(folder);
  return { free: bavail * bsize, total: blocks * bsize };
}
