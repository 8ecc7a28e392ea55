import type { Role } from '../core.ts';
import type { Db } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import { Fatal } from './fatal.ts';
import { readSetting, writeSetting } from './settings.ts';

const OWNERS: Record<Role, string> = { edge: 'an edge’s', central: 'a centre’s' };

/** Undefined until a first start has succeeded. Data that names no role is an edge's. */
export async function storedRole(db: Db): Promise<Role | undefined> {
  const stored = await readSetting(db, 'role');
  if (stored) return stored as Role;
  const entry = await db.selectFrom('journal').select('position').limit(1).executeTakeFirst();
  return entry && 'edge';
}

/** An edge would act on a centre's copies as its own doors, and a centre would leave an edge's unguarded. */
export async function refuseOtherRole(db: Db, role: Role) {
  const stored = (await storedRole(db)) ?? role;
  if (stored === role) return;
  throw new Fatal(
    `this data is ${OWNERS[stored]}; start it with --role ${stored}, or give --role ${role} data of its own`,
  );
}

export async function claimRole(tx: Tx, role: Role) {
  await refuseOtherRole(tx.db, role);
  await writeSetting(tx, 'role', role);
}
