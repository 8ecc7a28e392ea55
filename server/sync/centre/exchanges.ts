import { type Exchanged, parcels } from '../../../drivers/lock/carrying.ts';
import { grantsOfHolder } from '../../access/deciding/grants.ts';
import { MAX_PASSES } from '../../access/passes/issuing.ts';
import type { Core } from '../../core.ts';
import { equalsIgnoringCase, isOneOf } from '../../db/expressions.ts';
import { updateRow } from '../../db/row-write.ts';
import { ApiError } from '../../http/api-error.ts';
import type { Route } from '../../http/route.ts';
import type { Caller } from '../../identity/sessions.ts';
import { type Asked, errandOf } from './errands.ts';
import { type Bearer, LastPasses } from './last-passes.ts';
import { dataIn, hasFailed, type Relay, replyOf } from './relay.ts';
import type { Handler, Needs } from './routing.ts';
import type { Targets } from './targets.ts';

/** `edgeId` is set for a key that an edge keeps. */
type Carrier = Bearer & { keyNo?: string; edgeId?: string };

interface Parts {
  core: Core;
  relay: Relay;
  targets: Targets;
}

/** Only an edge signs, so a key or phone at the centre is served by every edge that has a door of its holder's. */
export function exchangeRoutes({ core, relay, targets }: Parts): Needs['special'] {
  const { reads, writes, clock } = core;
  const lastPasses = new LastPasses(core);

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

  const exchange =
    (bearerOf: (asked: Asked & { caller: Caller }) => Promise<Carrier>) =>
    (route: Route, here: Handler): Handler =>
    async (asked) => {
      const { body, language } = asked;
      const { data: carried = [], success } = parcels.safeParse(body.carried ?? []);
      // With nothing carried and more to come it only checks the caller, the key and the body's form.
      await here({ ...asked, body: { ...body, more: true, carried: success ? [] : body.carried } });
      const bearer = await bearerOf(asked as Asked & { caller: Caller });
      const owners: string[][] = [];
      for (const { deviceNo } of carried)
        owners.push((await targets.locksNumbered(deviceNo)).map(({ nodeId }) => nodeId));
      const taken = new Set<number>();
      const issuers = body.more ? [] : await edgesWithDoors(bearer);
      const whole: Exchanged & { unreached: string[] } = {
        ...{ passes: body.more ? null : [], mail: [], rejected: [], cut: false, unreached: [] },
      };

      const serve = async (edgeId: string) => {
        const places = owners.flatMap((edges, place) => (edges.includes(edgeId) ? place : []));
        const theirs = carried.filter((_, place) => places.includes(place));
        const issues = issuers.includes(edgeId);
        const basis = issues ? await lastPasses.basisOf(edgeId, bearer) : '';
        const part = { ...asked, body: { ...body, carried: theirs, more: !issues } };
        const about = { targetId: bearer.keyId, isBrief: true };
        const outcome = await relay
          .send(errandOf(route, undefined, part, edgeId, about))
          .catch((error) => {
            if (!(error instanceof ApiError)) throw error;
          });
        if (outcome && hasFailed(outcome)) return outcome;
        if (!outcome) {
          const edge = await relay.edge(edgeId);
          whole.unreached.push(edge.name);
          const via = { kind: bearer.keyNo ? 'key' : 'phone', deviceNo: bearer.keyNo } as const;
          if (theirs.length > 0) await relay.keepCarried(edgeId, { parcels: theirs, via });
          for (const place of places) taken.add(place);
          if (issues && edge.tokenHash)
            whole.passes?.push(...(await lastPasses.of(edgeId, bearer)));
          return undefined;
        }
        const { passes, held, mail, rejected, cut } = dataIn(outcome) as Exchanged;
        if (passes) await lastPasses.keep(edgeId, bearer, basis, passes);
        whole.passes?.push(...(held ? await lastPasses.of(edgeId, bearer) : (passes ?? [])));
        whole.mail.push(...mail);
        whole.cut ||= cut;
        for (const [sent, place] of places.entries())
          if (!rejected.includes(sent)) taken.add(place);
        return undefined;
      };
      const edgeIds = new Set([...issuers, ...owners.flat()]);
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
        rejected: [...carried.keys()].filter((place) => !taken.has(place)),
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
        .select(['id', 'deviceNo', 'holderId', 'publicKey', 'nodeId', 'status'])
        .where(equalsIgnoringCase('deviceNo', String(body.keyNo)))
        .where('deletedAt', 'is', null)
        .executeTakeFirstOrThrow();
      const edgeId = key.nodeId === core.nodeId ? undefined : key.nodeId;
      return {
        userId: key.status === 'activated' ? key.holderId : null,
        keyId: key.id,
        keyNo: key.deviceNo,
        holder: key.publicKey,
        edgeId,
      };
    }),
  };
}
