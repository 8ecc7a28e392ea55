import { BARRED_ADDRESS } from '../contract/addresses.ts';
import { text } from '../contract/text.ts';
import { retentionFields, type UpkeepView, upkeepFields } from '../contract/upkeep.ts';
import { invalidField } from '../http/api-error.ts';
import { type Route, route } from '../http/route.ts';
import { settingsEntry } from '../journal/changed-values.ts';
import { writeSetting } from '../system/settings.ts';
import { heartbeatFinding } from './checks.ts';
import type { Parts } from './parts.ts';
import { readUpkeep, type StoredUpkeep } from './settings.ts';

const NOT_URL = text(
  'Give an address that begins with https:// or http://',
  '请填写以 https:// 或 http:// 开头的地址',
);

const SAVED = text('The address is saved, and was called. ', '地址已保存。');

const KINDS = Object.keys(retentionFields) as (keyof typeof retentionFields)[];
const HIDDEN = '••••••';

const placeOf = ({ hostname, port, protocol }: URL) =>
  [hostname.replace(/[[\]]/g, ''), Number(port || (protocol === 'https:' ? 443 : 80))] as const;

export function settingsRoutes(parts: Parts): Route[] {
  const { core, vault, heartbeat, review } = parts;
  const view = async (): Promise<UpkeepView> => {
    const { sealedPassphrase, sealedHeartbeat, shortenedAt, ...settings } = await readUpkeep(
      core.reads,
    );
    const url = sealedHeartbeat && vault.open(sealedHeartbeat);
    const heartbeatHost = url ? new URL(url).host : sealedHeartbeat && HIDDEN;
    return { ...settings, hasPassphrase: sealedPassphrase !== null, heartbeatHost };
  };

  return [
    route({
      method: 'GET',
      path: '/upkeep',
      summary: 'The settings of backups, retention and the heartbeat, without their secrets',
      access: ['health:view'],
      handle: view,
    }),
    route({
      method: 'POST',
      path: '/upkeep/modify',
      summary: 'Change those that are given. An empty secret keeps the saved one',
      access: ['upkeep:edit'],
      attempt: { action: 'updated' },
      partial: true,
      body: upkeepFields,
      async handle({ caller, body }) {
        const { passphrase, removePassphrase, heartbeatUrl, removeHeartbeat, ...given } = body;
        const url = heartbeatUrl?.trim();
        if (url && !(URL.canParse(url) && /^https?:\/\//i.test(url)))
          throw invalidField('heartbeatUrl', NOT_URL);
        if (url && core.destinations.isBarred(...placeOf(new URL(url))))
          throw invalidField('heartbeatUrl', BARRED_ADDRESS);
        await core.writes.run(async (tx) => {
          const before = await readUpkeep(tx.db);
          const after: StoredUpkeep = { ...before, ...given };
          if (passphrase || removePassphrase)
            after.sealedPassphrase = passphrase ? vault.seal(passphrase) : null;
          if (url || removeHeartbeat) after.sealedHeartbeat = url ? vault.seal(url) : null;
          if (KINDS.some((kind) => (after[kind] ?? Infinity) < (before[kind] ?? Infinity)))
            after.shortenedAt = core.clock.now();
          await writeSetting(tx, 'upkeep', JSON.stringify(after));
          const told = {
            ...given,
            ...(passphrase ? { passphrase: HIDDEN } : removePassphrase && { removePassphrase }),
            ...(url ? { heartbeatUrl: HIDDEN } : removeHeartbeat && { removeHeartbeat }),
          };
          const entry = settingsEntry('upkeep', upkeepFields, { ...before }, told);
          if (entry) await core.journal.append(tx, [{ ...entry, actor: caller.actor }]);
        });
        if (url) await heartbeat.send();
        review();
        const { state, detail } = await heartbeatFinding(parts);
        const failure = `${SAVED[caller.language]}${detail[caller.language]}`;
        return {
          ...(await view()),
          heartbeatFailure: url && state === 'warning' ? failure : undefined,
        };
      },
    }),
  ];
}
