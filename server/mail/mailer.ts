import { connect, type Socket } from 'node:net';
import { BARRED, type Destination } from '../../drivers/destinations.ts';
import { BARRED_ADDRESS } from '../contract/addresses.ts';
import type { MailSettings } from '../contract/settings.ts';
import { type Language, type Text, text } from '../contract/text.ts';
import type { Core } from '../core.ts';
import type { Db } from '../db/tables.ts';
import { ApiError } from '../http/api-error.ts';
import { errorCode, errorMessage } from '../system/fatal.ts';
import { readSetting } from '../system/settings.ts';
import type { Vault } from '../system/vault.ts';

/** For each step of the exchange. Together they stay under the console's 50 s. */
const TIMEOUT_MS = 12_000;
const MAX_AT_ONCE = 20;

export interface StoredMailSettings extends MailSettings {
  sealedPassword: string | null;
}

/** Plain text only, so that nothing a user typed can become markup. */
export interface Letter {
  subject: Text;
  paragraphs: Text[];
}

const UNREACHABLE = text(
  'The mail server cannot be reached. Check its name, port and encryption',
  '无法连接邮件服务器，请检查地址、端口和加密方式',
);
const NO_ENCRYPTION = text(
  'An encrypted connection could not be made. Check the encryption, port and certificate',
  '无法建立加密连接，请检查加密方式、端口和证书',
);
const UNKNOWN_NAME = text('The mail server’s name is not known', '无法解析邮件服务器的域名');
const CAUSES: Record<string, Text> = {
  EAUTH: text('The mail server refused the user name or password', '邮件服务器拒绝了用户名或密码'),
  ENOTFOUND: UNKNOWN_NAME,
  EAI_AGAIN: UNKNOWN_NAME,
  [BARRED]: BARRED_ADDRESS,
  EENVELOPE: text(
    'The mail server refused the sender or recipient',
    '邮件服务器拒绝了发件人或收件人',
  ),
  EMESSAGE: text('The mail server refused the message', '邮件服务器拒收了这封邮件'),
  ETLS: NO_ENCRYPTION,
};
const PASSWORD_UNREADABLE = text(
  'The saved SMTP password cannot be read, because secrets.key has changed. Enter it again',
  'secrets.key 已变更，无法读取已保存的 SMTP 密码，请重新输入',
);

export async function readMailSettings(db: Db): Promise<StoredMailSettings | undefined> {
  const stored = await readSetting(db, 'mail');
  return stored === undefined ? undefined : JSON.parse(stored);
}

export class Mailer {
  private sending = 0;

  constructor(
    private readonly core: Core,
    private readonly vault: Vault,
  ) {}

  /** Links are made from the configured address, never from a request, which anyone can forge. */
  async isReady(): Promise<boolean> {
    const settings = await readMailSettings(this.core.reads);
    return settings?.enabled === true && this.core.config.current.publicAddress !== null;
  }

  async assertReady() {
    if (!(await this.isReady())) throw new ApiError('mail-not-configured');
  }

  /**
   * For mail about a row. A failure goes into the operation log, and is thrown without the server's
   * own words, which are for administrators.
   */
  async sendAbout(about: { resource: string; id: string }, ...mail: Parameters<Mailer['send']>) {
    try {
      await this.send(...mail);
    } catch (error) {
      const body = { action: 'mail', cause: 'mail-failed', ...about } as const;
      await this.core.writes.run((tx) => this.core.journal.append(tx, [{ type: 'refused', body }]));
      if (!(error instanceof ApiError)) throw error;
      const message = text(
        'The mail could not be sent. Try again later, or ask an administrator',
        '邮件发送失败，请稍后重试或联系管理员',
      );
      throw new ApiError('mail-failed', { message });
    }
  }

  /** Resolves once the server has accepted the mail. */
  async send(to: string, { subject, paragraphs }: Letter, language: Language) {
    const settings = await readMailSettings(this.core.reads);
    if (!settings) throw new ApiError('mail-not-configured');
    if (this.sending >= MAX_AT_ONCE) throw new ApiError('busy');
    const title = this.core.config.title[language];
    const transport = await this.connect(settings);
    this.sending++;
    try {
      await transport.sendMail({
        from: { name: settings.fromName ?? title, address: settings.fromAddress },
        to: { name: '', address: to },
        subject: `[${title}] ${subject[language]}`,
        text: `${paragraphs.map((paragraph) => paragraph[language]).join('\n\n')}\n`,
        headers: { 'Auto-Submitted': 'auto-generated' },
      });
    } catch (error) {
      this.core.log.warn({ code: errorCode(error), host: settings.host }, 'mail not sent');
      throw Object.assign(new ApiError('mail-failed', { message: explain(error) }), {
        cause: error,
      });
    } finally {
      this.sending--;
      transport.close();
    }
  }

  private async connect(settings: StoredMailSettings) {
    const { host, port, security, anyCertificate, username, sealedPassword } = settings;
    const pass = sealedPassword === null ? '' : this.vault.open(sealedPassword);
    if (pass === undefined) throw new ApiError('mail-failed', { message: PASSWORD_UNREADABLE });
    // Loaded here, so that an appliance that sends no mail spends no time or memory on it.
    const { createTransport } = await import('nodemailer');
    return createTransport({
      host,
      port,
      secure: security === 'tls',
      requireTLS: security === 'starttls',
      ignoreTLS: security === 'none',
      tls: { rejectUnauthorized: !anyCertificate },
      auth: username === null ? undefined : { user: username, pass },
      getSocket: (_options, done) => dial(this.core.destinations.to(host, port), done),
      connectionTimeout: TIMEOUT_MS,
      greetingTimeout: TIMEOUT_MS,
      socketTimeout: TIMEOUT_MS,
      disableFileAccess: true,
      disableUrlAccess: true,
    });
  }
}

function explain(error: unknown): Text {
  const said = errorMessage(error).replace(/\s+/g, ' ').trim().slice(0, 200);
  // Node reports a failed handshake as an error of the socket.
  const cause =
    CAUSES[errorCode(error)] ?? (/certificate|SSL|TLS/.test(said) ? NO_ENCRYPTION : UNREACHABLE);
  return text(`${cause['en-US']} (${said})`, `${cause['zh-CN']}（${said}）`);
}

/** The library would look the name up by itself, unchecked. */
function dial(to: Destination, done: (error: Error | null, made: { connection: Socket }) => void) {
  const connection = connect({ ...to, timeout: TIMEOUT_MS });
  const fail = (error: Error) => done(error, { connection: connection.destroy() });
  const giveUp = () => fail(Object.assign(new Error('Connection timeout'), { code: 'ETIMEDOUT' }));
  connection.once('error', fail).once('timeout', giveUp);
  connection.once('connect', () =>
    done(null, { connection: connection.off('error', fail).off('timeout', giveUp) }),
  );
}
