import {
  type Answer,
  type CanOpen,
  canOpenFields,
  type Method,
  type WhoCould,
  whoCouldFields,
} from '../../contract/access.ts';
import { type Dialect, isAble } from '../../contract/dialects.ts';
import type { ValuesOf } from '../../contract/fields.ts';
import { ADMINISTRATOR_ROLE } from '../../contract/resources/roles.ts';
import type { Core } from '../../core.ts';
import { personName } from '../../db/expressions.ts';
import type { Db } from '../../db/tables.ts';
import { lockInScope } from '../../devices/lock-conditions.ts';
import { ApiError } from '../../http/api-error.ts';
import { type Route, route } from '../../http/route.ts';
import { validate } from '../../http/validate.ts';
import { activeAccounts, rightsOf, type Viewer } from '../../identity/rights.ts';
import { accountInScope, type Scope } from '../../identity/scope.ts';
import { isoTime } from '../../system/iso-time.ts';
import { breather } from '../../system/pacing.ts';
import { zoneNamed } from '../../system/zone.ts';
import { answerOf } from './answers.ts';
import { exposedUntil } from './exposure.ts';
import { Facts } from './facts.ts';
import { keysEverHeldBy, sitesInScope, WhoCouldOpen } from './who-could.ts';

/** A time that is typed to the minute still means now. Of the past, it is not kept when a lock confirmed what. */
const PRESENT_MS = 60_000;

/** Deleted locks too, since the past is asked about. */
const doorIn = (db: Db, scope: Scope, lockId: string) =>
  db
    .selectFrom('locks')
    .innerJoin('sites', 'sites.id', 'locks.siteId')
    .select(['timeZone', 'secondApproval', 'passive', 'dialect'])
    .where('locks.id', '=', lockId)
    .where(lockInScope(scope))
    .executeTakeFirst();

/** Why this lock cannot be opened by this method, whoever tries. */
function lackOf({ passive, dialect }: { passive: number; dialect: Dialect }, method: Method) {
  if (method === 'remote' || method === 'scan') return passive ? 'passive' : undefined;
  return isAble(dialect, 'passes') ? undefined : 'no-passes';
}

/** By their role and scope as they are now. */
async function mayUnlockRemotely(db: Db, userId: string, lockId: string) {
  const { marks, scope } = await rightsOf(db, userId);
  return marks.includes('locks:unlock') && (await doorIn(db, scope, lockId)) !== undefined;
}

async function remoteOpeners(db: Db, viewer: Viewer, lockId: string) {
  const roles = db
    .selectFrom('role_menus')
    .innerJoin('menus', 'menus.id', 'menuId')
    .select('roleId')
    .where('mark', '=', 'locks:unlock');
  const candidates = await activeAccounts(db)
    .select(['accounts.id as userId', personName('accounts')(viewer).as('userName')])
    .where((eb) => eb('roleId', 'in', roles).or('roleId', '=', ADMINISTRATOR_ROLE))
    .orderBy('accounts.name')
    .execute();
  const openers: WhoCould['remote'] = [];
  const breathe = breather();
  for (const candidate of candidates) {
    if (await mayUnlockRemotely(db, candidate.userId, lockId)) openers.push(candidate);
    await breathe();
  }
  return openers;
}

/** The two questions that an auditor asks. */
export function questionRoutes({ reads, clock }: Core): Route[] {
  const requireDoor = async ({ scope }: Viewer, lockId: string) => {
    const door = await doorIn(reads, scope, lockId);
    if (!door) throw new ApiError('device-not-found');
    return door;
  };
  const description = {
    method: 'GET',
    access: ['authorizations:view'],
    attempt: { resource: 'locks' },
  } as const;

  return [
    route({
      ...description,
      path: '/access/can-open',
      summary: 'Whether a person can or could open a lock at a time, by each method, and why',
      query: canOpenFields,
      async handle({ caller, query }): Promise<CanOpen> {
        const { userId, lockId, ...given } = validate(canOpenFields, query) as ValuesOf<
          typeof canOpenFields
        >;
        const door = await requireDoor(caller, lockId);
        const { timeZone, secondApproval, dialect } = door;
        const person = reads.selectFrom('accounts').select('id').where('id', '=', userId);
        if (!(await person.where(accountInScope(caller.scope, 'id')).executeTakeFirst()))
          throw new ApiError('not-found');

        const facts = new Facts(reads, clock.now());
        const at = given.at ? Date.parse(given.at) : facts.now;
        const { siteId } = await facts.standing('locks', lockId, at);
        if (siteId && (await sitesInScope(reads, caller.scope, [siteId])).length === 0)
          throw new ApiError('device-not-found');
        const items: Answer[] = [];
        const ask = async (
          method: Method,
          permitted: boolean,
          key?: { id: string; deviceNo: string },
        ) => {
          const lacking = method === 'key' ? 'key-not-issued' : 'no-permission';
          const bar = lackOf(door, method) ?? (permitted ? undefined : lacking);
          const ruling = await facts.rule({
            lockId,
            userId,
            keyId: key?.id,
            method,
            at,
            override: true,
            bar,
          });
          items.push(await answerOf(reads, caller, method, ruling, key?.deviceNo));
        };
        const byPhone = await facts.mayOpenByPhone(userId, at);
        await ask('scan', byPhone);
        await ask('bluetooth', byPhone);
        for (const key of await keysEverHeldBy(reads, userId)) {
          const { exists, holderId } = await facts.standing('keys', key.id, at);
          if (exists && holderId === userId) await ask('key', true, key);
        }
        if (!items.some(({ method }) => method === 'key')) await ask('key', false);
        await ask('remote', await mayUnlockRemotely(reads, userId, lockId));
        const until =
          at >= facts.now - PRESENT_MS ? await exposedUntil(reads, userId, lockId, at) : null;
        return {
          at: isoTime(at),
          timeZone,
          dialect,
          secondApproval: secondApproval === 1,
          exposedUntil: until === null ? null : isoTime(until),
          items,
        };
      },
    }),
    route({
      ...description,
      path: '/access/who-could-open',
      summary:
        'Who could open a lock on a date in its site’s time zone: when, how, and who approved it',
      query: whoCouldFields,
      async handle({ caller, query }): Promise<WhoCould> {
        const { lockId, date } = validate(whoCouldFields, query) as ValuesOf<typeof whoCouldFields>;
        const door = await requireDoor(caller, lockId);
        const { timeZone, dialect } = door;
        const [from, to] = [
          zoneNamed(timeZone).startOf(date),
          zoneNamed(timeZone).startOf(date, 1),
        ];
        return {
          from: isoTime(from),
          to: isoTime(to),
          timeZone,
          ...(await new WhoCouldOpen(reads, clock.now(), lockId, [from, to]).list(
            caller,
            (method) => !lackOf(door, method),
          )),
          dialect,
          remote: door.passive ? [] : await remoteOpeners(reads, caller, lockId),
        };
      },
    }),
  ];
}
