import { initialOf } from '../contract/fields.ts';
import { type Config, configFields } from '../contract/settings.ts';
import { type Text, text } from '../contract/text.ts';
import type { Core } from '../core.ts';
import type { Db } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import { reloadOn } from './reloading.ts';
import { readSetting, writeSetting } from './settings.ts';

/** `logo` and `miniProgram` are digests of pictures, which are among the images. */
export type StoredConfig = Config & Record<'logo' | 'miniProgram', string | null>;

const INITIAL = {
  ...Object.fromEntries(
    Object.entries(configFields).map(([name, field]) => [name, initialOf(field)]),
  ),
  logo: null,
  miniProgram: null,
};

export async function readConfig(db: Db): Promise<StoredConfig> {
  return { ...INITIAL, ...JSON.parse((await readSetting(db, 'config')) ?? '{}') };
}

/** The system configuration, held in memory because every request reads some of it. */
export class SystemConfig {
  /** Kept, since asking for it takes as long as importing a row. */
  private machineZone: string | undefined;

  constructor(
    private stored: StoredConfig,
    private readonly core: Pick<Core, 'signals' | 'writes' | 'log'>,
  ) {
    reloadOn(core, 'config', async ({ db }) => {
      this.stored = await readConfig(db);
    });
  }

  get current(): Readonly<StoredConfig> {
    return this.stored;
  }

  get timeZone(): string {
    if (this.stored.timeZone) return this.stored.timeZone;
    this.machineZone ??= Intl.DateTimeFormat().resolvedOptions().timeZone;
    return this.machineZone;
  }

  get title(): Text {
    return text(this.stored.titleEn, this.stored.titleZh);
  }

  async save(tx: Tx, config: StoredConfig) {
    await writeSetting(tx, 'config', JSON.stringify(config));
    this.core.signals.tellOthers(tx, 'config');
    tx.afterCommit(() => {
      this.stored = config;
    });
  }
}
