import { newId } from '../../db/ids.ts';
import { Waker } from '../../system/waker.ts';
import { unrevokedEdges } from './edges.ts';
import type { Parts } from './parts.ts';
import type { Errand, Relay } from './relay.ts';
import { isPending } from './request-stores.ts';
import { SHARES_CHANGED } from './shares.ts';
import type { Targets } from './targets.ts';

/** For its end, and for an edge that is given a new token. */
const LOOK_EVERY_MS = 20_000;

type Order = Omit<Errand, 'edgeId'>;

/** Each edge has a lockdown of its own. One that gains a site in the district later is sent the order too. */
export class DistrictLockdowns {
  readonly job: Waker;

  constructor(private readonly needs: Parts & { relay: Relay; targets: Targets }) {
    this.job = new Waker(needs.core, () => this.spread());
    // A site that moves, or a district, changes the shares.
    needs.core.signals.on(SHARES_CHANGED, () => this.job.by(0));
  }

  /** Once these edges have been sent it. */
  async remember(districtId: string, errands: Errand[]) {
    const { core, vault } = this.needs;
    const row = {
      ...{ id: newId(), districtId, errand: vault.seal(JSON.stringify(errands[0])) },
      edgeIds: JSON.stringify(errands.map(({ edgeId }) => edgeId)),
    };
    await core.writes.run(({ db }) => db.insertInto('district_lockdowns').values(row).execute());
    this.job.by(0);
  }

  private async spread() {
    const { core, vault, relay, targets } = this.needs;
    const orders = await core.reads.selectFrom('district_lockdowns').selectAll().execute();
    for (const { id, districtId, ...kept } of orders) {
      const told: string[] = JSON.parse(kept.edgeIds);
      const order: Order | null = JSON.parse(vault.open(kept.errand) ?? 'null');
      const newcomers = (await targets.inDistrict(districtId)).filter((one) => !told.includes(one));
      await core.writes.run(async (tx) => {
        const { db } = tx;
        const waiting = db
          .selectFrom('edge_requests')
          .select('id')
          .where(isPending)
          .where('edgeId', 'in', unrevokedEdges(db))
          .where((eb) => eb.and({ resource: 'lockdowns', targetId: districtId }));
        const inForce = db
          .selectFrom('lockdowns')
          .select('id')
          .where('districtId', '=', districtId)
          .where('nodeId', 'in', unrevokedEdges(db).where('id', 'in', told))
          .where('liftedAt', 'is', null);
        if (!order || !(await waiting.unionAll(inForce).executeTakeFirst()))
          return void (await db.deleteFrom('district_lockdowns').where('id', '=', id).execute());
        if (newcomers.length === 0) return;
        for (const edgeId of newcomers) await relay.addIn(tx, { ...order, edgeId });
        const edgeIds = JSON.stringify([...told, ...newcomers]);
        await db.updateTable('district_lockdowns').set({ edgeIds }).where('id', '=', id).execute();
      });
    }
    return orders.length > 0 ? core.clock.now() + LOOK_EVERY_MS : undefined;
  }
}
