import { SimulatorFault } from '../fault.ts';
import type { Deed } from './scenario-format.ts';
import type { Stage } from './stage.ts';

const BOLT_WITHIN_S = 20;

/** Returns what the report should add. It waits for a bolt, as a person at the door would. */
export async function carryOut(stage: Stage, deed: Deed): Promise<string | undefined> {
  const { world, site, client } = stage.parts;
  switch (deed.do) {
    case 'wait':
      return void (await stage.within(deed.seconds, () => false));
    case 'issue-key':
      await stage.issueKey(deed.key, deed.task);
      return stage.keyNo(deed.key);
    case 'report-lost': {
      const keyNo = stage.keyNo(deed.key);
      // Only a key that is simulated.
      world.key(keyNo);
      return void (await client.post(`/keys/${(await stage.rowOf('keys', keyNo)).id}/report-lost`));
    }
    case 'unlock': {
      const { id } = await stage.lockRow(deed.door);
      return void (await client.post(`/locks/${id}/unlock`, { reason: 'Simulated scenario' }));
    }
    case 'open-door':
    case 'force-door': {
      const { lock } = site.door(deed.door);
      const isReady = () =>
        lock.act(({ bolt }) =>
          deed.do === 'open-door' ? bolt.isDrawn : bolt.state !== 'unlocked',
        ) === true;
      if (!(await stage.within(BOLT_WITHIN_S, isReady)))
        throw new SimulatorFault(`the bolt has not moved in ${BOLT_WITHIN_S} s`);
    }
  }
  const answer = await world.perform(
    site.code,
    'key' in deed ? { ...deed, key: stage.keyNo(deed.key) } : deed,
  );
  return (
    answer && (answer.allowed ? 'the lock accepts it' : `the lock refuses it: ${answer.reason}`)
  );
}

/** Undoes what a scenario may have left, so that the next begins at a calm site. */
export async function calm(stage: Stage) {
  const { site } = stage.parts;
  site.setNetwork(true);
  site.setMains(true);
  site.setHazard('flood', false);
  site.setHazard('smoke', false);
  for (const { unit } of site.equipment)
    for (const point of unit.values.keys()) unit.release(point);
  for (const { lock } of site.doors) {
    lock.act((firmware) => {
      firmware.bolt.obstructed = false;
      firmware.sensors.battery = 100;
      firmware.senseDoor(false);
    });
  }
  const isCalm = () =>
    site.doors.every(({ lock }) => lock.act(({ bolt }) => bolt.nextDeadline === Infinity)) &&
    site.connections.every(({ isSettled }) => isSettled);
  await stage.within(2 * BOLT_WITHIN_S, isCalm);
}
