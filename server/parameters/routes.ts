import { fieldMessages } from '../contract/field-messages.ts';
import type { SettingsView, SyncOutcome } from '../contract/parameters.ts';
import type { Row } from '../contract/resource.ts';
import { syncFields } from '../contract/resources/parameter-devices.ts';
import { text } from '../contract/text.ts';
import type { Core } from '../core.ts';
import type { Db } from '../db/tables.ts';
import type { Tx } from '../db/write-queue.ts';
import { ApiError, invalidField } from '../http/api-error.ts';
import { type Route, route } from '../http/route.ts';
import type { Caller } from '../identity/sessions.ts';
import { bulkRoute } from '../resources/bulk-routes.ts';
import { requireRows } from '../resources/reading.ts';
import { visibleRows } from '../resources/scoped-rows.ts';
import { inParts } from '../system/pacing.ts';
import { type ParameterOrders, settingsIn } from './orders.ts';
import { reported } from './states.ts';
import { deviceStore } from './stores.ts';

const PART_ROWS = 500;

const NOTHING_TO_SYNC = text(
  'None of these devices has a configuration yet. Please select one',
  '所选设备均未配置，请选择参数配置',
);

const takesNone = ({ deviceNo }: Row) =>
  new ApiError('wrong-state', {
    message: text(
      `“${deviceNo}” is a lock of another make, and takes no parameters. Nothing was changed`,
      `“${deviceNo}”是第三方锁，不支持参数配置。本次未做修改`,
    ),
  });

const isAble = ({ state }: Row) => state !== 'unsupported';

/** Undefined for one that has been deleted. */
const configurationOf = (db: Db, id: unknown) =>
  db
    .selectFrom('parameter_configurations')
    .select(['id as configurationId', 'settings'])
    .where('id', '=', String(id))
    .where('deletedAt', 'is', null)
    .executeTakeFirst();

type Content = Parameters<ParameterOrders['issue']>[1];

export function parameterRoutes(core: Core, orders: ParameterOrders): Route[] {
  /** Again, inside the transaction: one may have left the caller's scope, or been given another configuration. */
  const current = async (tx: Tx, caller: Caller, rows: Row[]) => {
    const devices: Row[] = [];
    for (const part of inParts(rows, PART_ROWS)) {
      const ids = part.map(({ id }) => id);
      devices.push(...(await requireRows(tx.db, deviceStore, caller, ids)));
    }
    return devices;
  };

  const give = async (tx: Tx, { actor }: Caller, devices: Row[], content: Content) => {
    const { journal, changes, clock } = core;
    const { configurationId } = content;
    const version = await orders.issue(tx, content);
    const body = { version, configurationId, settings: settingsIn(content.settings) };
    await journal.append(tx, [{ type: 'parameters.issued', body, actor }]);
    for (const part of inParts(devices, PART_ROWS)) {
      const orderedAt = clock.now();
      await orders.order(
        tx,
        part.map(({ id }) => ({ deviceId: id, version, orderedAt })),
      );
      const bodies = part.map((device) => ({
        resource: device.type === 'gateway' ? 'gateways' : 'locks',
        id: device.id,
        version,
        configurationId,
        formerId: device.configurationId as string | null,
      }));
      await journal.append(
        tx,
        bodies.map((one) => ({ type: 'parameters.ordered', body: one, actor })),
      );
      for (const { resource, id } of bodies)
        for (const name of [resource, deviceStore.resource.name]) changes.changed(tx, name, [id]);
    }
  };

  return [
    bulkRoute(core, deviceStore, {
      name: 'sync',
      summary:
        'Give locks and gateways a configuration as it now stands, or without one each its own again',
      marks: ['parameters:sync'],
      action: 'parameters-synced',
      fields: syncFields,
      names: [],
      handle: (rows, { caller, body }) =>
        core.writes.run(async (tx): Promise<SyncOutcome> => {
          const devices = await current(tx, caller, rows);
          const able = devices.filter(isAble);
          // "All that match" passes over them, unless they are all that there is.
          const unable = devices.find((device) => !isAble(device));
          if (unable && (body.ids || able.length === 0)) throw takesNone(unable);
          const wantedBy = (device: Row) => body.configurationId ?? device.configurationId;
          let ordered = 0;
          for (const id of new Set(able.map(wantedBy))) {
            const content = id ? await configurationOf(tx.db, id) : undefined;
            if (!content) continue;
            const group = able.filter((device) => wantedBy(device) === id);
            await give(tx, caller, group, content);
            ordered += group.length;
          }
          if (ordered === 0 && able.length > 0)
            throw invalidField(
              'configurationId',
              body.configurationId
                ? fieldMessages.notFound(syncFields.configurationId)
                : NOTHING_TO_SYNC,
            );
          return { ordered, skipped: devices.length - ordered };
        }),
    }),
    bulkRoute(core, deviceStore, {
      name: 'cancel',
      summary:
        'Put locks and gateways back on their factory values. They keep their centre address',
      marks: ['parameters:sync'],
      action: 'parameters-cancelled',
      names: [],
      handle: (rows, { caller }) =>
        core.writes.run(async (tx): Promise<SyncOutcome> => {
          const configured = (await current(tx, caller, rows)).filter(
            (device) => isAble(device) && device.state !== 'not-configured',
          );
          if (configured.length > 0)
            await give(tx, caller, configured, { configurationId: null, settings: null });
          return { ordered: configured.length, skipped: rows.length - configured.length };
        }),
    }),
    route({
      method: 'GET',
      path: '/parameter-devices/:id/settings',
      summary: 'A device’s settings: as its configuration now stands, as sent, and as it runs them',
      access: ['parameters:view'],
      async handle({ caller, id }): Promise<SettingsView> {
        const row = await visibleRows(core.reads, deviceStore, caller.scope)
          .leftJoin('parameter_versions as held', (join) =>
            join.on('held.version', '=', reported('parametersVersion')),
          )
          .select(['source.settings as configured', 'wanted.settings as sent'])
          .select('held.settings as running')
          .where('parameter_devices.id', '=', id)
          .$castTo<Record<keyof SettingsView, string | null>>()
          .executeTakeFirst();
        if (!row) throw new ApiError('not-found');
        return {
          configured: settingsIn(row.configured),
          sent: settingsIn(row.sent),
          running: settingsIn(row.running),
        };
      },
    }),
  ];
}
