import { APPLIANCE } from '../../identity/rights.ts';
import { storeNamed } from '../../resources/store.ts';
import { isoTime } from '../../system/iso-time.ts';
import { actAs } from '../acting.ts';
import { DAY_MS } from '../calendar.ts';
import type { Door } from '../doors.ts';
import { givePassword, VISITOR } from '../people.ts';
import { demoText } from '../seed.ts';
import type { Story } from './history.ts';
import type { Stage } from './stage.ts';

/** One visitor who was approved yesterday and has been in, and one who waits for review. */
export function planApplications({ stage, visits }: Story, passwordHash: string) {
  const { appliance, supervisor } = stage.cast;
  const door = stage.doorAt('Sandun');
  const expiresAt = isoTime(stage.end + 14 * DAY_MS);
  stage.plan(stage.on(1, 9), async () => {
    const { id } = await apply(stage, 1, door, expiresAt);
    stage.after(40, async () => {
      await supervisor.perform('/applications/:id/approve', { expiresAt }, id);
      await nameVisitor(stage, id);
      await givePassword(appliance, passwordHash, [VISITOR]);
    });
  });
  stage.plan(stage.on(1, 14.2), async () => {
    const visitor = await actAs(appliance, supervisor.caller.actor.address, VISITOR);
    if (visitor) await visits.command(door, visitor, 'scan');
  });
  stage.plan(stage.hoursAgo(0.8), () =>
    apply(stage, 2, stage.door('DEMO0021'), isoTime(stage.end + 2 * DAY_MS)),
  );
}

/** As the public form stores one, but for its verification code. Nobody has its private link. */
function apply({ cast }: Stage, serial: number, { siteId }: Door, expiresAt: string) {
  const { core, writer, stores } = cast.appliance;
  const number = `V-DEMO-${serial}`;
  const values = { number, siteId, roleId: 'role-visitor', expiresAt, status: 'pending' };
  const columns = {
    name: `演示访客 ${serial} Demo visitor ${serial}`,
    phone: `1300000000${serial}`,
    company: '演示空调公司 Demo cooling company',
    reason: demoText('空调检修', 'air conditioner repair'),
  };
  return core.writes.run((tx) =>
    writer.createIn(tx, storeNamed(stores, 'applications'), APPLIANCE, values, { columns }),
  );
}

/** An approval names the account after the phone number. */
async function nameVisitor({ cast }: Stage, applicationId: string) {
  const { core, writer, stores } = cast.appliance;
  const { accountId } = await core.reads
    .selectFrom('applications')
    .select('accountId')
    .where('id', '=', applicationId)
    .executeTakeFirstOrThrow();
  const accounts = storeNamed(stores, 'accounts');
  await writer.update(accounts, cast.supervisor.caller, accountId ?? '', { username: VISITOR });
}
