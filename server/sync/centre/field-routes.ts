import { text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import { ApiError } from '../../http/api-error.ts';
import type { Route } from '../../http/route.ts';
import type { Answer, Verification } from '../../identity/sign-in/verification.ts';
import { hashSecret } from '../../system/secrets.ts';
import { type Asked, errandOf } from './errands.ts';
import { hasFailed, type Relay, replyOf } from './relay.ts';
import type { Handler, Needs } from './routing.ts';
import type { Targets } from './targets.ts';

const NO_VIDEO = text(
  'Live video does not pass through the centre. Take a picture or a clip, or watch it in the edge’s own console',
  '实时视频不经过中心平台。请使用抓拍或录像，或到该节点的控制台观看',
);

interface Parts {
  core: Core;
  relay: Relay;
  targets: Targets;
  verification: Verification;
  routes(): Route[];
}

/** The calls of phones and visitors, and a few more, whose edge is not that of a row in their path. */
export function fieldRoutes({
  core,
  relay,
  targets,
  verification,
  routes,
}: Parts): Needs['special'] {
  /** Where `find` knows no edge, the centre answers as an edge would that has no such thing. */
  const toEdge =
    (find: (asked: Asked) => Promise<string | undefined>) =>
    (route: Route, here: Handler): Handler =>
    async (asked) => {
      const edgeId = await find(asked);
      return edgeId
        ? replyOf([await relay.send(errandOf(route, undefined, asked, edgeId))], asked.language)
        : here(asked);
    };
  const toDoor = toEdge(({ body }) => targets.ofDoor(body.deviceNo));

  const toChosen = toEdge(({ caller, edge }) => targets.chosen(caller?.scope.homeEdgeId ?? edge));

  return {
    // A device that was given the centre's own key or ports would never work.
    'GET /locks/setup': toChosen,
    'GET /controllers/setup': toChosen,
    'POST /scan/unlock': toDoor,
    // Without its edge the page still says whether the caller may open, and that the lock cannot be reached.
    'POST /scan/door': (route, here) => async (asked) => {
      const look = routes().find(({ method, path }) => method === 'GET' && path === route.path);
      const edgeId = await targets.ofDoor(asked.body.deviceNo);
      if (!edgeId || (await relay.edge(edgeId)).isListening) return toDoor(route, here)(asked);
      const door = (await look?.handle({
        ...asked,
        query: { deviceNo: String(asked.body.deviceNo) },
      } as never)) as { presence: string | null };
      return { ...door, presence: door.presence && 'unknown' };
    },
    'POST /apply': toEdge(async ({ body }) => {
      const edgeId = (await targets.ofSite(body.site)) ?? (await targets.ofDoor(body.site));
      if (edgeId) await verification.check(body as unknown as Answer);
      return edgeId;
    }),
    'POST /apply/password': toEdge(async ({ body }) => {
      const applied = core.reads.selectFrom('applications').select('nodeId');
      return (
        await applied.where('tokenHash', '=', hashSecret(String(body.token))).executeTakeFirst()
      )?.nodeId;
    }),
    'POST /accounts/:id/fingerprints': toEdge(
      async ({ body, id, edge }) =>
        (await targets.named(body)) ??
        (await targets.edgesOf('/accounts', [id])).get(id) ??
        targets.chosen(edge),
    ),
    'GET /downloads/:id': (route, here) => async (asked) => {
      const [edgeId, id] = asked.id.split('.');
      if (!edgeId || !id) return here(asked);
      return replyOf(
        [
          await relay.send(
            errandOf(route, undefined, { ...asked, id }, await targets.chosen(edgeId)),
          ),
        ],
        asked.language,
      );
    },
    // The edge's reply would describe the caller's rights there, and not here.
    'POST /login/profile': (route, here) => async (asked) => {
      const edgeId = asked.caller?.scope.homeEdgeId;
      if (!edgeId) return here(asked);
      const outcome = await relay.send(errandOf(route, undefined, asked, edgeId));
      const describe = routes().find(({ path }) => path === '/login/userinfo');
      return hasFailed(outcome)
        ? replyOf([outcome], asked.language)
        : describe?.handle(asked as never);
    },
    'POST /cameras/:id/preview': () => () =>
      Promise.reject(new ApiError('kept-elsewhere', { message: NO_VIDEO })),
  };
}
