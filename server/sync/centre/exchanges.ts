import { type Exchanged, MAX_CARRIED } from '../../../drivers/lock/carrying.ts';
import { grantsOfHolder } from '../../access/deciding/grants.ts';
import { MAX_PASSES } from '../../access/passes/issuing.ts';
import type { Core } from '../../core.ts';
import { equalsIgnoringCase, isOneOf } from '../../db/expressions.ts';
import { updateRow } from '../../db/row-write.ts';
import { ApiError } from '../../http/api-error.ts';
import type { Route } from '../../http/route.ts';
import type { Caller } from '../../identity/sessions.ts';
import { upsertRows } from '../upserts.ts';
import { type Asked, errandOf } from './errands.ts';
import { dataIn, hasFailed, type Relay, replyOf } from './relay.ts';
import { isPending } from './request-stores.ts';
import type { Handler, Needs } from './routing.ts';
import type { Targets } from './targets.ts';

/** An edge that has not heard of a holder for this long has no pass of theirs left to replace. */
const KEPT_MS = 31 * 86_400_000;

interface Bearer {
  userId: string | null;
  keyId: string | null;
  /** Its public key. */
  holder: string;
  /** Set for a key that an edge keeps. */
  edgeId?: string;
}

interface Parts {
  core: Core;
  relay: Relay;
  targets: Targets;
}

/** Only an edge signs, so a key or phone at the centre is served by every edge that has a door of its holder's. */
export function exchangeRoutes({ core, relay, targets }: Parts): Needs['special'] {
  const { reads, writes, clock } = core;

  const edgesWithDoors = async ({ userId, keyId }: Bearer) => {
    const grants = userId ? await grantsOfHolder(reads, { userId, keyId, since: clock.now() }) : [];
    const listed = isOneOf(
      'grantId',
      grants.map(({ id }) => id),
    );
    const doors = await reads
      .selectFrom('sites')
      .select('nodeId')
      .where('id', 'in', reads.selectFrom('grant_sites').select('siteId').where(listed))
      .union(
        reads
          .selectFrom('locks')
          .select('nodeId')
          .where('id', 'in', reads.selectFrom('grant_locks').select('lockId').where(listed)),
      )
      .execute();
    return doors.map(({ nodeId }) => nodeId).filter((node) => node !== core.nodeId);
  };

  /** The reply replaces all of a holder's passes, so those of an edge that is away must be in it again. */
  const lastPasses = async (edgeId: string, { holder }: Bearer): Promise<string[]> => {
    const revocation = reads
      .selectFrom('edge_requests')
      .select('id')
      .where(isPending)
      .where('revokes', '=', 1);
    if (
      await revocation
        .where('edgeId', '=', edgeId)
        .where('resource', 'in', ['keys', 'accounts', 'authorizations', 'companies'])
        .executeTakeFirst()
    )
      return [];
    const kept = reads
      .selectFrom('relayed_passes')
      .select('passes')
      .where((eb) => eb.and({ edgeId, holder }));
    return JSON.parse((await kept.executeTakeFirst())?.passes ?? '[]');
  };

  const keepPasses = (edgeId: string, { holder }: Bearer, passes: string[]) =>
    writes.run(async ({ db }) => {
      const issuedAt = clock.now();
      await upsertRows(
        db,
        'relayed_passes',
        ['holder', 'edgeId'],
        [{ holder, edgeId, issuedAt, passes: JSON.stringify(passes) }],
      );
      await db
        .deleteFrom('relayed_passes')
        .where('holder', '=', holder)
        .where('issuedAt', '<', issuedAt - KEPT_MS)
        .execute();
    });

  const exchange =
    (bearerOf: (asked: Asked & { caller: Caller }) => Promise<Bearer>) =>
    (route: Route, here: Handler): Handler =>
    async (asked) => {
      const { body, language } = asked;
      const carried = (body.carried ?? []) as { deviceNo?: unknown }[];
      // With nothing carried and more to come it only checks the caller, the key and the body's form.
      await here({
        ...asked,
        body: { ...body, more: true, carried: carried.length > MAX_CARRIED ? carried : [] },
      });
      const bearer = await bearerOf(asked as Asked & { caller: Caller });
      const owners: (string | undefined)[] = [];
      for (const parcel of carried)
        owners.push(await targets.having('locks', 'deviceNo', parcel?.deviceNo));
      const issuers = body.more ? [] : await edgesWithDoors(bearer);
      const whole: Exchanged & { unreached: string[] } = {
        ...{ passes: body.more ? null : [], mail: [], cut: false, unreached: [] },
        rejected: owners.flatMap((owner, place) => (owner ? [] : place)),
      };

      const serve = async (edgeId: string) => {
        const places = owners.flatMap((owner, place) => (owner === edgeId ? place : []));
        const issues = issuers.includes(edgeId);
        const part = (more: boolean) => ({
          ...asked,
          body: { ...body, carried: places.map((place) => carried[place]), more },
        });
        const about = { targetId: bearer.keyId, isBrief: true };
        const outcome = await relay
          .send(errandOf(route, undefined, part(!issues), edgeId, about))
          .catch((error) => {
            if (!(error instanceof ApiError)) throw error;
          });
        if (outcome && hasFailed(outcome)) return outcome;
        if (!outcome) {
          const edge = await relay.edge(edgeId);
          whole.unreached.push(edge.name);
          // The carrier forgets them on our answer, so they wait on our disk.
          if (places.length > 0)
            await relay.queue(errandOf(route, undefined, part(true), edgeId, about));
          if (issues && edge.tokenHash) whole.passes?.push(...(await lastPasses(edgeId, bearer)));
          return undefined;
        }
        const { passes, mail, rejected, cut } = dataIn(outcome) as Exchanged;
        if (passes) await keepPasses(edgeId, bearer, passes);
        whole.passes?.push(...(passes ?? []));
        whole.mail.push(...mail);
        whole.rejected.push(...rejected.flatMap((place) => places[place] ?? []));
        whole.cut ||= cut;
        return undefined;
      };
      const edgeIds = new Set([...issuers, ...owners.flatMap((owner) => owner ?? [])]);
      const failure = (await Promise.all([...edgeIds].map(serve))).find(Boolean);
      if (failure) return replyOf([failure], language);
      if (bearer.keyId && !bearer.edgeId && !body.more)
        await writes.run((tx) =>
          updateRow(tx.db, 'keys', bearer.keyId ?? '', {
            syncedAt: clock.now(),
            battery: body.battery ?? undefined,
          }),
        );
      whole.cut ||= (whole.passes?.length ?? 0) > MAX_PASSES;
      return {
        ...whole,
        passes: whole.passes?.slice(0, MAX_PASSES) ?? null,
        rejected: whole.rejected.sort((a, b) => a - b),
      };
    };

  return {
    'POST /phones/exchange': exchange(async ({ caller, body }) => ({
      userId: caller.accountId,
      keyId: null,
      holder: String(body.publicKey),
    })),
    'POST /keys/exchange': exchange(async ({ body }) => {
      const key = await reads
        .selectFrom('keys')
        .select(['id', 'holderId', 'publicKey', 'nodeId', 'status'])
        .where(equalsIgnoringCase('deviceNo', String(body.keyNo)))
        .where('deletedAt', 'is', null)
        .executeTakeFirstOrThrow();
      const edgeId = key.nodeId === core.nodeId ? undefined : key.nodeId;
      return {
        userId: key.status === 'activated' ? key.holderId : null,
        keyId: key.id,
        holder: key.publicKey,
        edgeId,
      };
    }),
  };
}
