import { fieldMessages } from '../contract/field-messages.ts';
import {
  type ChannelKind,
  channelTestFields,
  hasRecipients,
  troubleFields,
} from '../contract/resources/notification-channels.ts';
import { deliveries } from '../contract/resources/notifications.ts';
import { text } from '../contract/text.ts';
import type { Core } from '../core.ts';
import { isOneOf } from '../db/expressions.ts';
import type { Tx } from '../db/write-queue.ts';
import { ApiError, invalidField } from '../http/api-error.ts';
import { type Route, route } from '../http/route.ts';
import { bulkRoute } from '../resources/bulk-routes.ts';
import { requireRow } from '../resources/reading.ts';
import type { ResourceStore } from '../resources/store.ts';
import { isAddressFor } from './addresses.ts';
import type { Courier } from './courier.ts';
import { notAddress } from './stores.ts';

const MAX_RETRIED_TOGETHER = 2000;
const NONE_FAILED = text('Only a failed delivery can be sent again', '只有发送失败的记录可以重发');

export function notificationRoutes(
  core: Core,
  stores: { channels: ResourceStore; log: ResourceStore },
  courierOf: (channelId: string) => Courier,
  wake: (tx: Tx, channelId: string) => void,
): Route[] {
  const { reads, writes, journal, config } = core;
  return [
    route({
      method: 'POST',
      path: '/notification-channels/:id/test',
      summary:
        'Send a test message. Email and gateways need `to`. A failure answers 502 with its cause',
      access: ['notifications:edit'],
      attempt: { action: 'connection-tested' },
      body: channelTestFields,
      async handle({ caller, id, body: { to } }) {
        const kind = (await requireRow(reads, stores.channels, caller, id)).kind as ChannelKind;
        if (hasRecipients(kind)) {
          if (!to) throw invalidField('to', fieldMessages.required(channelTestFields.to));
          if (!isAddressFor(kind, to, config.current.country))
            throw invalidField('to', notAddress(kind, to));
        }
        const fault = await courierOf(id).test(to ?? undefined);
        await writes.run((tx) =>
          journal.append(tx, [{ type: 'channel.tested', body: { id }, actor: caller.actor }]),
        );
        if (!fault) return;
        const { label } = troubleFields.cause.options[fault.why];
        const { said } = fault;
        const message = said
          ? text(`${label['en-US']} (${said})`, `${label['zh-CN']}（${said}）`)
          : label;
        throw new ApiError('notification-failed', { message });
      },
    }),
    bulkRoute(core, stores.log, {
      name: 'retry',
      summary: 'Queue failed deliveries again. It answers {updated}, leaving out the others',
      marks: ['notifications:retry'],
      action: 'resent',
      limit: MAX_RETRIED_TOGETHER,
      names: ['status'],
      async handle(rows, { caller }) {
        const ids = rows.map(({ id }) => id);
        const queued = await writes.run(async (tx) => {
          const failed = await tx.db
            .updateTable('deliveries')
            .set({ status: 'waiting', dueAt: 0, attempts: 0, messageId: null, together: null })
            .set({ cause: null, detail: null })
            .where(isOneOf('id', ids))
            .where('status', '=', 'failed')
            .returning('channelId')
            .execute();
          if (failed.length === 0) throw new ApiError('wrong-state', { message: NONE_FAILED });
          const body = { rows: failed.length };
          await journal.append(tx, [{ type: 'deliveries.retried', body, actor: caller.actor }]);
          core.changes.changed(tx, deliveries.name, ids);
          for (const channelId of new Set(failed.map((row) => row.channelId))) wake(tx, channelId);
          return failed;
        });
        return { updated: queued.length };
      },
    }),
  ];
}
