import { linkFields } from '../../contract/sync.ts';
import type { Core } from '../../core.ts';
import type { Tx } from '../../db/write-queue.ts';
import { settingsEntry } from '../../journal/changed-values.ts';
import type { Actor } from '../../journal/entries.ts';
import { readSetting, writeSetting } from '../../system/settings.ts';
import type { Vault } from '../../system/vault.ts';
import type { Centre } from './client.ts';

/** From the command line. What it leaves out is as the console last set it. */
export interface GivenCentre {
  url: string;
  token?: string;
  pin?: string;
}

interface Needs {
  core: Core;
  vault: Vault;
  /** Runs in the transaction that joins, and at each start of an edge that has ever joined. */
  capture(tx: Tx): Promise<void>;
  connect(centre: Centre | undefined): Promise<void>;
}

/** Which centre this edge belongs to, if any. */
export class Membership {
  centre: Centre | undefined;
  isFixed = false;

  constructor(private readonly needs: Needs) {}

  /** Before anything else is written. An edge that has left goes on noting changes, in case it returns. */
  load(given: GivenCentre | undefined) {
    const { core, vault, capture } = this.needs;
    return core.writes.run(async (tx) => {
      const stored: Centre | null = JSON.parse((await readSetting(tx.db, 'link')) ?? 'null');
      if (stored) this.centre = { ...stored, token: vault.open(stored.token) ?? '' };
      if (given) {
        const { token = '', pin = null } = this.centre?.url === given.url ? this.centre : {};
        this.isFixed = true;
        await this.save(tx, { url: given.url, token: given.token ?? token, pin: given.pin ?? pin });
      }
      const hasJoined = (await readSetting(tx.db, 'owedTables')) !== undefined;
      if (given || hasJoined) await capture(tx);
    });
  }

  async change(centre: Centre | undefined, actor: Actor) {
    const { core, capture, connect } = this.needs;
    await core.writes.run(async (tx) => {
      if (centre && !this.centre) await capture(tx);
      // They may be edited from now on, so a return fetches them all again.
      if (!centre) await tx.db.updateTable('received_documents').set({ digest: '' }).execute();
      await this.save(tx, centre, actor);
    });
    await connect(centre);
  }

  private async save(tx: Tx, centre: Centre | undefined, actor?: Actor) {
    const { core, vault } = this.needs;
    const shown = (one?: Centre) => ({ url: one?.url ?? null, pin: one?.pin ?? null });
    const isNewToken = centre && centre.token !== this.centre?.token;
    const after = { ...shown(centre), ...(isNewToken && { token: '••••••' }) };
    const entry = settingsEntry('sync-link', linkFields, shown(this.centre), after);
    if (entry) await core.journal.append(tx, [{ ...entry, actor }]);
    if (centre)
      await writeSetting(
        tx,
        'link',
        JSON.stringify({ ...centre, token: vault.seal(centre.token) }),
      );
    else await tx.db.deleteFrom('settings').where('key', '=', 'link').execute();
    tx.afterCommit(() => {
      this.centre = centre;
    });
  }
}
