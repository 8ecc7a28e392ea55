import { type Migration, Migrator, sql } from 'kysely';
import { Fatal } from '../../system/fatal.ts';
import type { Db } from '../tables.ts';
import * as journal from './001-journal.ts';
import * as sites from './002-sites.ts';
import * as identity from './003-identity.ts';
import * as locks from './004-locks.ts';
import * as access from './005-access.ts';
import * as administration from './006-administration.ts';
import * as authorizations from './007-authorizations.ts';
import * as dialects from './008-dialects.ts';
import * as equipment from './009-equipment.ts';
import * as parameters from './010-parameters.ts';
import * as alarms from './011-alarms.ts';
import * as notifications from './012-notifications.ts';
import * as work from './013-work.ts';
import * as video from './014-video.ts';
import * as updates from './015-updates.ts';
import * as insights from './016-insights.ts';
import * as sync from './017-sync.ts';
import * as upkeep from './018-upkeep.ts';

/** A released migration never changes. Add a new one. */
export const MIGRATIONS: Record<string, Migration> = {
  '001-journal': journal,
  '002-sites': sites,
  '003-identity': identity,
  '004-locks': locks,
  '005-access': access,
  '006-administration': administration,
  '007-authorizations': authorizations,
  '008-dialects': dialects,
  '009-equipment': equipment,
  '010-parameters': parameters,
  '011-alarms': alarms,
  '012-notifications': notifications,
  '013-work': work,
  '014-video': video,
  '015-updates': updates,
  '016-insights': insights,
  '017-sync': sync,
  '018-upkeep': upkeep,
};

export async function migrate(db: Db) {
  const provider = { getMigrations: async () => MIGRATIONS };
  const { error } = await new Migrator({ db, provider }).migrateToLatest();
  if (error) throw error;
}

export async function appliedMigrations(db: Db): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`select name from kysely_migration`.execute(db);
  return rows.map(({ name }) => name);
}

export const newerRelease = (database: string) =>
  new Fatal(
    `${database} was written by a newer release of Sitewarden; run that release or a later one`,
  );
