import type { Profile } from '../../../drivers/profiles/index.ts';
import type { ProfilePoint } from '../../contract/equipment.ts';
import type { Row } from '../../contract/resource.ts';
import {
  MAX_PROFILE_KB,
  profiles,
  profileUploadFields,
} from '../../contract/resources/profiles.ts';
import { text } from '../../contract/text.ts';
import type { Tx } from '../../db/write-queue.ts';
import { ApiError, invalidField } from '../../http/api-error.ts';
import { type Route, route } from '../../http/route.ts';
import type { Author } from '../../identity/rights.ts';
import { findRow, requireRow } from '../../resources/reading.ts';
import { checkUnderProfile } from '../controllers/neighbours.ts';
import type { Parts } from '../parts.ts';
import { pointInfo } from '../readings/wording.ts';
import { checkAttachments } from '../relays/checks.ts';
import { profileColumns } from './catalogue.ts';
import { sourceOf } from './sources.ts';

const TOO_LARGE = text(
  `Upload failed: a profile can have at most ${MAX_PROFILE_KB} KB`,
  `上传失败：设备模板不能超过 ${MAX_PROFILE_KB} KB`,
);
const BUILT_IN = text(
  'id: a built-in profile has this id. Give yours another',
  'id：与内置模板的标识相同，请换一个',
);
const OTHER_PROTOCOL = text(
  'protocol: devices use this profile, so its protocol cannot change. Give the new one another id',
  'protocol：已有设备使用该模板，不能更改协议，请为新模板换一个标识',
);
const EXISTS = text(
  'An uploaded profile already has this id. Replace it, or give yours another',
  '已存在相同标识的模板，请选择替换，或换一个标识',
);
const NOT_A_FILE = text(
  'A YD/T 1363.3 profile is part of the program, and has no file',
  'YD/T 1363.3 模板内置于程序中，没有模板文件',
);
/** They are the paths of routes. */
const RESERVED_IDS = ['choices', 'export', 'bulk-delete'];

export function profileRoutes(parts: Parts): Route[] {
  const { core, catalogue, stores } = parts;
  const profileFor = async (caller: Author, id: string) =>
    catalogue.get((await requireRow(core.reads, stores.profiles, caller, id)).id);
  return [
    route({
      method: 'POST',
      path: '/profiles',
      summary: 'Add a Modbus or SNMP model from a JSON file, or replace an uploaded one',
      access: ['profiles:edit'],
      body: profileUploadFields,
      limit: () => ({ bytes: MAX_PROFILE_KB * 1024, message: TOO_LARGE }),
      returns: { row: profiles },
      async handle({ caller, body }) {
        const profile = (await import('./file.ts')).readProfile(Buffer.from(body.file));
        return core.writes.run((tx) => save(parts, tx, caller, profile, body.replace));
      },
    }),
    route({
      method: 'GET',
      path: '/profiles/:id/points',
      summary: 'What the model measures and can be told, and where each point is found',
      access: profiles.marks.view,
      async handle({ caller, id }): Promise<{ items: ProfilePoint[] }> {
        const profile = await profileFor(caller, id);
        const items = profile.points.map((point, place) => ({
          ...pointInfo(point, { point: point.id }, caller.language),
          source: sourceOf(profile, place, caller.language),
          many: !!point.many,
        }));
        return { items };
      },
    }),
    route({
      method: 'GET',
      path: '/profiles/:id/file',
      summary: 'A Modbus or SNMP profile as the JSON that an upload takes',
      access: profiles.marks.view,
      async handle({ caller, id }) {
        const profile = await profileFor(caller, id);
        if (profile.protocol !== 'ydt1363') return profile;
        throw new ApiError('wrong-state', { message: NOT_A_FILE });
      },
    }),
  ];
}

async function save(parts: Parts, tx: Tx, author: Author, profile: Profile, replace: boolean) {
  const { catalogue, stores, writer, polling } = parts;
  const { id } = profile;
  const before = await findRow(tx.db, stores.profiles, author, id);
  if (before?.builtIn || RESERVED_IDS.includes(id)) throw invalidField('file', BUILT_IN);
  if (before && !replace) throw new ApiError('duplicate', { message: EXISTS });
  const users = before ? await checkReplacement(parts, tx, before, profile) : [];

  const last = await tx.db
    .selectFrom('profiles')
    .select('revision')
    .where('id', '=', id)
    .executeTakeFirst();
  const changes = { ...profileColumns(profile), definition: JSON.stringify(profile) };
  const action = before ? 'updated' : 'created';
  const revision = (last?.revision ?? 0) + 1;
  await writer.applyIn(tx, stores.profiles, [{ action, author, id, revision, before, changes }]);
  parts.core.signals.tellOthers(tx, 'profiles');
  tx.afterCommit(() => {
    catalogue.put(profile);
    polling.follow(users);
  });
  return requireRow(tx.db, stores.profiles, author, id);
}

/** Returns the devices that use it. */
async function checkReplacement(
  { catalogue }: Parts,
  { db }: Tx,
  before: Row,
  profile: Profile,
): Promise<string[]> {
  const users = await db
    .selectFrom('controllers')
    .selectAll()
    .where('profile', '=', before.id)
    .where('deletedAt', 'is', null)
    .execute();
  if (users.length > 0 && before.protocol !== profile.protocol)
    throw invalidField('file', OTHER_PROTOCOL);
  await checkAttachments(db, profile, ['profile', before.id], 'file');
  await checkUnderProfile(db, catalogue, profile, users);
  return users.map(({ id }) => id);
}
