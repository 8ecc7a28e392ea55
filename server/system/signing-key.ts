import { createPrivateKey, generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createSigner, type Signer } from '../../drivers/lock/signing.ts';
import type { Core } from '../core.ts';
import { errorMessage, Fatal } from './fatal.ts';
import { createKeyFile } from './key-file.ts';
import { readSetting, writeSetting } from './settings.ts';

/** The key that signs what locks are told. It is a file so that the database alone opens no door. */
export function loadSigner(file: string): Signer {
  try {
    createKeyFile(file, () =>
      generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }),
    );
    return createSigner(createPrivateKey(readFileSync(file)));
  } catch (error) {
    throw new Fatal(`cannot use the signing key ${file}: ${errorMessage(error)}`);
  }
}

/** A changed key does not stop the appliance, because records must still come in. */
export function recordSigningKey({ writes, journal, log }: Core, { kid, publicKey }: Signer) {
  return writes.run(async (tx) => {
    const previous = await readSetting(tx.db, 'signingKeyId');
    if (previous === kid) return;
    if (previous) {
      log.error(
        { previous, kid },
        'the signing key has changed; locks will refuse to open until signing-key.pem is put back',
      );
    }
    await writeSetting(tx, 'signingKeyId', kid);
    await journal.append(tx, [{ type: 'appliance.key-adopted', body: { kid, publicKey } }]);
  });
}
