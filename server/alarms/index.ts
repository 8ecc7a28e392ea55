import type { Core } from '../core.ts';
import type { Devices } from '../devices/index.ts';
import type { Equipment } from '../equipment/index.ts';
import { AlarmEngine } from './engine.ts';
import { Handling } from './handling.ts';
import { Policy } from './policy.ts';
import { alarmRoutes } from './routes.ts';
import { rulePointsRoute, ruleStore, typeStore, windowStore } from './rule-stores.ts';
import { OpenDoors, watchOpenings } from './sources/doors.ts';
import { pollSignals, watchTraps, withoutLocksDoors } from './sources/equipment.ts';
import { gatewaySignals, watchLinks } from './sources/links.ts';
import { eventSignals, stateSignals } from './sources/locks.ts';
import { watchUpgrades } from './sources/upgrades.ts';
import { alarmStore } from './store.ts';
import { Thresholds } from './thresholds.ts';

export type Alarms = ReturnType<typeof createAlarms>;

/** Create it after access, whose records and refusals it reads in the transaction that makes them. */
export function createAlarms(
  core: Core,
  { watchers }: Devices,
  { catalogue, recorder }: Equipment,
) {
  const policy = new Policy(core);
  const engine = new AlarmEngine(core, policy);
  const handling = new Handling(engine);
  const thresholds = new Thresholds(core);
  const doors = new OpenDoors(core, engine, policy);
  const store = alarmStore(core);

  watchOpenings(core, engine);
  watchLinks(core, engine);
  watchUpgrades(core, engine);
  watchTraps(core, engine, catalogue);
  watchers.locks.push(async (tx, heard, entries) => {
    const [judge, now] = [await thresholds.judge(tx), core.clock.now()];
    const signals = eventSignals(entries, heard);
    const alarming = new Set(signals.map(({ source }) => source.deviceId));
    for (const lock of heard.values()) {
      const { lockId, state } = lock;
      signals.push(
        ...stateSignals(lock, alarming.has(lockId) || engine.isTroubled(lockId), now, judge),
      );
      if (state.doorOpenSince) doors.opened(state.doorOpenSince, now);
    }
    await engine.take(tx, signals);
  });
  watchers.gateways.push((tx, heard) => engine.take(tx, heard.flatMap(gatewaySignals)));
  recorder.watchers.push(async (tx, polls) => {
    const judge = await thresholds.judge(tx);
    await engine.take(
      tx,
      await withoutLocksDoors(
        tx.db,
        polls.flatMap((poll) => pollSignals(poll, judge)),
      ),
    );
  });

  return {
    engine,
    doors,
    handling,
    stores: [store, typeStore(engine), ruleStore(engine, catalogue), windowStore(core, engine)],
    routes: [...alarmRoutes(core, store, handling), rulePointsRoute(catalogue)],
    /** Before any device can report. */
    load: () => core.writes.run((tx) => engine.load(tx)),
    /** Resolves once all that is due has been done. */
    async settled() {
      await doors.waker.settled();
      await engine.waker.settled();
    },
    stop: () => Promise.all([engine.waker.stop(), doors.waker.stop()]),
  };
}
