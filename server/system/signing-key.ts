import { createPrivateKey, generateKeyPairSync } from 'node:crypto';
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import type { Instruction } from '../../drivers/lock/instructions.ts';
import { createSigner, type Signer, type TrustedKey } from '../../drivers/lock/signing.ts';
import type { Core } from '../core.ts';
import type { Db } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import { signCheckpointAgain } from '../journal/checkpoint.ts';
import type { Actor } from '../journal/entries.ts';
import { errorMessage, Fatal } from './fatal.ts';
import { createKeyFile } from './key-file.ts';
import { readSetting, writeSetting } from './settings.ts';

export interface AdoptedKey extends TrustedKey {
  at: number;
  /** The message, signed by the key before it, that tells locks to trust it. */
  announcement?: string;
}

interface Adoption {
  announcement?: string;
  actor?: Actor;
  /** Keys that were in use before it, and that the database does not know. */
  between?: AdoptedKey[];
}

/** The oldest first. */
export const adoptedKeys = async (db: Db): Promise<AdoptedKey[]> =>
  JSON.parse((await readSetting(db, 'signingKeys')) ?? '[]');

export function readSigner(file: string, { create = false } = {}): Signer {
  try {
    if (create)
      createKeyFile(file, () =>
        generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }),
      );
    return createSigner(createPrivateKey(readFileSync(file)));
  } catch (error) {
    throw new Fatal(`cannot use the signing key ${file}: ${errorMessage(error)}`);
  }
}

/** The key that signs what locks are told. It is a file so that the database alone opens no door. */
export class SigningKey implements Signer {
  /** Told once a new key is in use. */
  readonly listeners: (() => void)[] = [];

  private constructor(
    private readonly core: Core,
    private readonly file: string,
    private signer: Signer,
    private adopted: AdoptedKey[],
  ) {}

  /** It finishes, or forgets, a rotation that a crash cut short. */
  static async load(core: Core, file: string) {
    const next = `${file}.next`;
    if (existsSync(next)) {
      const isAdopted = readSigner(next).kid === (await readSetting(core.reads, 'signingKeyId'));
      if (isAdopted) renameSync(next, file);
      else rmSync(next);
    }
    return new SigningKey(
      core,
      file,
      readSigner(file, { create: true }),
      await adoptedKeys(core.reads),
    );
  }

  get kid() {
    return this.signer.kid;
  }

  get publicKey() {
    return this.signer.publicKey;
  }

  seal(message: Instruction) {
    return this.signer.seal(message);
  }

  sign(bytes: Uint8Array) {
    return this.signer.sign(bytes);
  }

  /** What brings a device from the key `kid`, or from any earlier one, to the present key. */
  announcementsAfter(kid?: string): string[] {
    if (kid === this.kid) return [];
    const known = this.adopted.findLastIndex((key) => key.kid === kid);
    return this.adopted.slice(known + 1).flatMap(({ announcement }) => announcement ?? []);
  }

  /** A changed key does not stop the appliance, because records must still come in. */
  record() {
    const { writes, log } = this.core;
    return writes.run(async (tx) => {
      const previous = await readSetting(tx.db, 'signingKeyId');
      // Another process may have adopted it since this one loaded.
      this.adopted = await adoptedKeys(tx.db);
      if (previous === this.kid && this.adopted.length > 0) return;
      // A restore leaves these when it keeps a key that is newer than the backup.
      const later: AdoptedKey[] = JSON.parse((await readSetting(tx.db, 'laterKeys')) ?? '[]');
      const last = later.pop();
      await writeSetting(tx, 'laterKeys', '[]');
      if (last?.kid === this.kid)
        return this.adopt(tx, this.signer, { announcement: last.announcement, between: later });
      if (previous && previous !== this.kid) {
        log.error(
          { previous, kid: this.kid },
          'the signing key has changed; locks will refuse to open until signing-key.pem is put back',
        );
      }
      await this.adopt(tx, this.signer);
    });
  }

  /** The old private key is destroyed. Locks honour those of its passes that end by `passesUntil`. */
  async rotate(tx: Tx, passesUntil: number, actor: Actor) {
    const file = `${this.file}.next`;
    if (existsSync(file) && readSigner(file).kid === this.kid) renameSync(file, this.file);
    const next = readSigner(file, { create: true });
    tx.afterRollback(() => rmSync(file, { force: true }));
    const { kid, publicKey } = next;
    const announcement = this.seal({ type: 'key', key: { kid, publicKey }, passesUntil });
    await this.adopt(tx, next, { announcement, actor });
    tx.afterCommit(() => {
      this.signer = next;
      for (const listener of this.listeners) listener();
      try {
        renameSync(file, this.file);
      } catch (err) {
        this.core.log.error({ err }, 'the new signing key gets its name at the next start');
      }
    });
  }

  private async adopt(
    tx: Tx,
    signer: Signer,
    { announcement, actor, between = [] }: Adoption = {},
  ) {
    const { journal, clock } = this.core;
    const { kid, publicKey } = signer;
    const earlier = await adoptedKeys(tx.db);
    const adopted = [...earlier, ...between, { kid, publicKey, at: clock.now(), announcement }];
    await signCheckpointAgain(tx, earlier.at(-1)?.publicKey ?? '', signer);
    await writeSetting(tx, 'signingKeyId', kid);
    await writeSetting(tx, 'signingKeys', JSON.stringify(adopted));
    await journal.append(tx, [{ type: 'appliance.key-adopted', body: { kid, publicKey }, actor }]);
    tx.afterCommit(() => {
      this.adopted = adopted;
    });
  }
}
