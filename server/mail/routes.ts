import { type MailView, mailFields, testMailFields } from '../contract/settings.ts';
import { text } from '../contract/text.ts';
import type { Core } from '../core.ts';
import { ApiError, invalidField } from '../http/api-error.ts';
import { type Route, route } from '../http/route.ts';
import { settingsEntry } from '../journal/changed-values.ts';
import { changeConfig } from '../system/config-routes.ts';
import { writeSetting } from '../system/settings.ts';
import type { Vault } from '../system/vault.ts';
import { testLetter } from './letters.ts';
import { type Mailer, readMailSettings, type StoredMailSettings } from './mailer.ts';

/** A saved password goes only to the server that it was entered for. */
const PASSWORD_IS_FOR = ['host', 'port', 'username'] as const;

export function mailRoutes(core: Core, mailer: Mailer, vault: Vault): Route[] {
  const { reads, writes, journal, config } = core;
  const view = async (): Promise<MailView> => {
    const { sealedPassword, ...settings } = (await readMailSettings(reads)) ?? {};
    const { publicAddress } = config.current;
    return {
      ...settings,
      hasPassword: !!sealedPassword,
      ready: await mailer.isReady(),
      publicAddress,
    };
  };

  return [
    route({
      method: 'GET',
      path: '/email-config/info',
      summary: 'The mail settings, without the password',
      access: ['mail:view'],
      handle: view,
    }),
    route({
      method: 'POST',
      path: '/email-config/modify',
      summary: 'Replace the mail settings. An empty password keeps the saved one',
      access: ['mail:edit'],
      attempt: { action: 'updated' },
      body: mailFields,
      async handle({ caller, origin, body: { password, ...given } }) {
        await writes.run(async (tx) => {
          const before = await readMailSettings(tx.db);
          const sameServer = PASSWORD_IS_FOR.every((name) => given[name] === before?.[name]);
          const kept = sameServer ? (before?.sealedPassword ?? null) : null;
          const sealedPassword =
            given.username === null ? null : password ? vault.seal(password) : kept;
          if (given.username !== null && !sealedPassword) {
            const message = text(
              'Please enter the password for this server and user',
              '请输入该服务器和用户的密码',
            );
            throw invalidField('password', message);
          }
          const stored: StoredMailSettings = { ...given, sealedPassword };
          await writeSetting(tx, 'mail', JSON.stringify(stored));

          const told = { ...given, ...(password && { password: '••••••' }) };
          const entry = settingsEntry('email-config', mailFields, { ...before }, told);
          if (entry) await journal.append(tx, [{ ...entry, actor: caller.actor }]);
          // The address that the administrator is using is the best first guess for links.
          if (config.current.publicAddress === null && URL.canParse(origin))
            await changeConfig(core, tx, caller, { publicAddress: new URL(origin).origin });
          core.changes.rightsChanged(tx);
        });
        return view();
      },
    }),
    route({
      method: 'POST',
      path: '/email-config/test',
      summary: 'Send a test message with the saved settings. A failure answers 502 with its cause',
      access: ['mail:edit'],
      attempt: { action: 'mail' },
      body: testMailFields,
      async handle({ caller, body }) {
        if (!(await readMailSettings(reads))) {
          const message = text('Save the mail settings first', '请先保存邮件配置');
          throw new ApiError('mail-not-configured', { message });
        }
        await mailer.send(body.to, testLetter, caller.language);
        await writes.run((tx) =>
          journal.append(tx, [{ type: 'mail.tested', body: {}, actor: caller.actor }]),
        );
      },
    }),
  ];
}
