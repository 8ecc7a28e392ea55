import { sql } from 'kysely';
import type { Model } from '../../../drivers/profiles/model.ts';
import { relays } from '../../contract/resources/relays.ts';
import { text } from '../../contract/text.ts';
import type { Tx } from '../../db/write-queue.ts';
import { invalidField } from '../../http/api-error.ts';
import { siteInScope } from '../../identity/scope.ts';
import type { ResourceStore, Write } from '../../resources/store.ts';
import { districtFilter } from '../../sites/district-tree.ts';
import { usedByLocks } from '../../sites/site-store.ts';
import { unlessSilent } from '../../sync/silence.ts';
import { CONTROLLER_JOINS, PLACE_COLUMNS } from '../controllers/views.ts';
import { type Catalogue, outputOf } from '../profiles/catalogue.ts';
import { channelsOf, checkedPulse, checkStrikePulse, isItsDoor } from './checks.ts';

const HAS_DOOR = text(
  'A lock has this relay, so it stays on its DO. Give the lock another relay first',
  '该继电器已被电子锁使用，不能更改 DO，请先为电子锁更换继电器',
);
const TAKEN = text('Another relay is linked to this DO', '该 DO 已关联其他继电器');

const ofDoor = (column: string) =>
  sql`(select ${sql.ref(`door.${column}`)} from locks as door where ${isItsDoor})`;

export function relayStore(catalogue: Catalogue): ResourceStore {
  const check = async ({ db }: Tx, { action, before, changes }: Write) => {
    if (action === 'deleted') return undefined;
    const { controllerId, doNo, pulseS, lockId } = { ...before, ...changes };
    const moved = ['controllerId', 'doNo'].find((name) => name in changes);
    if (lockId && moved) throw invalidField(moved, HAS_DOOR);
    const { profile } = await db
      .selectFrom('controllers')
      .select('profile')
      .where('id', '=', String(controllerId))
      .executeTakeFirstOrThrow();
    const model: Model = catalogue.get(profile);
    const output = outputOf(model, doNo);
    const field = model.points.some((point) => point.output) ? 'doNo' : 'controllerId';
    if (!output) throw invalidField(field, channelsOf(model, 'output'));
    if (lockId) checkStrikePulse(output, Number(pulseS), 'pulseS');
    else if (output.pulseMaxMs) checkedPulse(output, Number(pulseS));
    return undefined;
  };

  return {
    resource: relays,
    table: 'relays',
    joins: [['controllers', 'controllers.id', 'relays.controllerId'], ...CONTROLLER_JOINS],
    columns: {
      ...PLACE_COLUMNS,
      siteId: 'controllers.siteId',
      controllerNo: 'controllers.deviceNo',
      doState: unlessSilent(
        'relays',
        sql`case controller_states.online || substr(controller_states.outputs, cast(relays."doNo" as integer), 1)
        when '11' then 'on' when '10' then 'off' else 'unknown' end`,
      ),
      lockId: ofDoor('id'),
      lockNo: ofDoor('deviceNo'),
      use: sql`case when ${ofDoor('id')} is null then 'switch' else 'strike' end`,
      // These two come from the profile, in `present`.
      doName: 'controllers.profile',
      pulseMaxS: sql`null`,
    },
    filters: districtFilter(),
    search: ['number', 'name', 'controllerNo', 'siteName'],
    inScope: (scope) => siteInScope(scope, 'controllers.siteId'),
    present(row, { language }) {
      const profile = catalogue.get(row.doName);
      const output = outputOf(profile, row.doNo);
      return {
        ...row,
        doName: output?.label[language] ?? null,
        pulseMaxS: output?.pulseMaxMs ? output.pulseMaxMs / 1000 : null,
        takesOff: !output?.pulseOnly || profile.protocol === 'snmp',
        use: output?.pulseOnly ? 'strike' : row.use,
      };
    },
    rules: {
      unique: 'number',
      check,
      usedBy: [usedByLocks('relayId', 'deviceNo')],
      async written({ db }, { action, changes }, { id, controllerId, doNo }) {
        if (action === 'deleted' || !('controllerId' in changes || 'doNo' in changes)) return;
        const twin = await db
          .selectFrom('relays')
          .select('id')
          .where('controllerId', '=', String(controllerId))
          .where('doNo', '=', Number(doNo))
          .where('id', '!=', id)
          .where('deletedAt', 'is', null)
          .executeTakeFirst();
        if (twin) throw invalidField('doNo', TAKEN);
      },
    },
  };
}
