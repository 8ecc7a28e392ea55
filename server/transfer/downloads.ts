import { type Text, text } from '../contract/text.ts';
import { DOWNLOAD_LIFE_MINUTES } from '../contract/transfer.ts';
import type { Core } from '../core.ts';
import { ApiError } from '../http/api-error.ts';
import { newSecret } from '../system/secrets.ts';
import { Tickets } from '../system/tickets.ts';

const MAX_WAITING = 50;

const GONE = text(
  `This file can be fetched once, within ${DOWNLOAD_LIFE_MINUTES} minutes. If it is lost, issue new secrets`,
  `该文件只能在 ${DOWNLOAD_LIFE_MINUTES} 分钟内下载一次，如已丢失请重新生成密钥`,
);

export interface SecretTable {
  name: Text;
  headings: Text[];
  rows: string[][];
}

/** Secrets that were issued together. Only their issuer can take them, once. */
export class Downloads {
  private readonly waiting: Tickets<SecretTable>;

  constructor(core: Core) {
    this.waiting = new Tickets(core, 'downloads', DOWNLOAD_LIFE_MINUTES * 60_000, MAX_WAITING);
  }

  /** Returns the path under /api. */
  async offer(accountId: string, table: SecretTable): Promise<string> {
    const id = newSecret();
    await this.waiting.set(`${accountId} ${id}`, table);
    return `/downloads/${id}`;
  }

  async take(accountId: string, id: string): Promise<SecretTable> {
    const table = await this.waiting.take(`${accountId} ${id}`);
    if (!table) throw new ApiError('link-expired', { message: GONE });
    return table;
  }
}
