import type { Route } from '../../http/route.ts';
import { erasureJob } from '../erasures.ts';
import type { Needs, Side } from '../needs.ts';
import { readSchema, type Schema } from '../schema.ts';
import { Adopter } from './adopting.ts';
import { startCapturing } from './capture.ts';
import { keepCustody } from './custody.ts';
import { Link } from './link.ts';
import { type GivenCentre, Membership } from './membership.ts';
import { OwnAccounts } from './own-accounts.ts';
import { Requests } from './requests.ts';
import { linkRoutes } from './routes.ts';
import { Share } from './share.ts';

/** Reports to a centre, if there is one. Nothing else in an edge ever waits for it. */
export function createEdge(needs: Needs, given: GivenCentre | undefined): Side {
  const { core, vault } = needs;
  let schema: Schema = new Map();
  let all: Route[] = [];

  const erasures = erasureJob(core);
  const adopter = new Adopter({ ...needs, schema: () => schema, onErasure: () => erasures.by(0) });
  const share = new Share(core, vault, adopter);
  const requests = new Requests({ ...needs, share, adopter, routes: () => all });
  const link = new Link({ core, vault, share, requests, media: needs.media.files });
  const membership = new Membership({
    core,
    vault,
    async capture(tx) {
      schema = await readSchema(tx.db);
      await startCapturing(tx, schema);
      await requests.recover(tx);
    },
    connect(centre) {
      share.forgetDigests();
      return link.connect(centre);
    },
  });
  const isInUse = () => membership.centre !== undefined;
  const ownAccounts = new OwnAccounts(core, isInUse);
  keepCustody({
    oldPasswords: ownAccounts.oldPasswords,
    core,
    vault,
    isJoined: isInUse,
    async onPlea(tx, documentKey) {
      await share.doubt(tx, documentKey);
      tx.afterCommit(link.pleaBell.ring);
    },
  });

  return {
    routes(others) {
      all = [...linkRoutes({ core, link, share, membership }), ...others.map(ownAccounts.watching)];
      return all;
    },
    isInUse,
    jobs: [erasures],
    load: () => membership.load(given),
    start: () => link.connect(membership.centre),
    async stop() {
      await link.stop();
      await requests.settled();
    },
  };
}
