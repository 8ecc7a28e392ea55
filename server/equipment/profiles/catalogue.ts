import { BUILT_IN_PROFILES, needsSecret, type Profile } from '../../../drivers/profiles/index.ts';
import type { Model, Point } from '../../../drivers/profiles/model.ts';
import { type Core, ownedHere } from '../../core.ts';
import { bit } from '../../db/column-types.ts';
import { insertRows, updateRow } from '../../db/row-write.ts';
import type { Db } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import type { Values } from '../../http/validate.ts';

/** What lists show of a profile. */
export function profileColumns(profile: Profile) {
  const { name, kind, protocol, evidence, defaults = {}, points } = profile;
  return {
    name: name['zh-CN'],
    nameEn: name['en-US'],
    kind,
    protocol,
    evidence: evidence.level,
    note: evidence.note['zh-CN'],
    noteEn: evidence.note['en-US'],
    port: defaults.port ?? null,
    address: defaults.address ?? null,
    baud: defaults.baud ?? null,
    authenticated: bit(needsSecret(profile)),
    pointCount: points.length,
  };
}

export const outputOf = ({ points }: Model, doNo: unknown): Point | undefined =>
  points.find(({ output }) => output !== undefined && output === doNo);

export const inputOf = ({ points }: Model, diNo: unknown): Point | undefined =>
  points.find(({ input }) => input !== undefined && input === diNo);

/** Every profile, built in or uploaded. An upload keeps its id if a later release ships the same one. */
export class Catalogue {
  private readonly profiles = new Map(BUILT_IN_PROFILES.map((profile) => [profile.id, profile]));

  /** For an id that a stored row has. */
  get(id: unknown): Profile {
    const profile = this.profiles.get(String(id));
    if (!profile) throw new Error(`no profile is called ${id}`);
    return profile;
  }

  get all(): Profile[] {
    return [...this.profiles.values()];
  }

  put(profile: Profile) {
    this.profiles.set(profile.id, profile);
  }

  /** Brings the rows of the built-in profiles up to this release, and reads the uploaded ones. */
  async load(core: Core, { db }: Tx) {
    const rows = BUILT_IN_PROFILES.map((profile, place) => ({
      ...ownedHere(core, profile.id, null),
      // So that they are listed in the order in which they are declared.
      createdAt: core.clock.now() - BUILT_IN_PROFILES.length + place,
      ...profileColumns(profile),
      builtIn: bit(true),
      definition: null,
    }));
    await refresh(db, rows);
    await this.readUploaded(db);
  }

  async readUploaded(db: Db) {
    const uploaded = await db
      .selectFrom('profiles')
      .select('definition')
      .where('builtIn', '=', 0)
      .execute();
    for (const { definition } of uploaded) if (definition) this.put(JSON.parse(definition));
  }
}

async function refresh(db: Db, rows: ({ id: string } & Values)[]) {
  const stored = new Map(
    (await db.selectFrom('profiles').selectAll().execute()).map((row) => [row.id, row]),
  );
  await insertRows(
    db,
    'profiles',
    rows.filter(({ id }) => !stored.has(id)),
  );
  for (const { id, nodeId, createdAt, updatedAt, revision, ...columns } of rows) {
    const old: Values | undefined = stored.get(id);
    const isTaken = old && !old.builtIn && old.deletedAt === null;
    if (old && !isTaken && Object.entries(columns).some(([name, value]) => old[name] !== value))
      await updateRow(db, 'profiles', id, { ...columns, updatedAt });
  }
}
