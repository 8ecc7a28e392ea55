import { setMaxListeners } from 'node:events';
import { BARRED } from '../../drivers/destinations.ts';
import { type Attempt, bounded, FINAL, SendFault } from '../../drivers/notify/fault.ts';
import { callGateway } from '../../drivers/notify/gateway.ts';
import { publishOnce } from '../../drivers/notify/mqtt.ts';
import { tellRobot } from '../../drivers/notify/robots.ts';
import { postWebhook } from '../../drivers/notify/webhook.ts';
import type { Delivery } from '../contract/resources/notifications.ts';
import { compactPhone } from '../contract/schemas.ts';
import { text } from '../contract/text.ts';
import type { Core } from '../core.ts';
import { ApiError } from '../http/api-error.ts';
import { type Mailer, readMailSettings } from '../mail/mailer.ts';
import { errorCode } from '../system/fatal.ts';
import type { Vault } from '../system/vault.ts';
import { type Channel, type Secrets, secretsOf } from './kinds.ts';
import type { Message } from './messages.ts';
import { onOneLine } from './wording.ts';

export type Cause = NonNullable<Delivery['cause']>;
export type Fault = SendFault<Cause>;

const MAX_SAID = 300;
/** Shorter parts of an address are words such as "send", and no tokens. */
const SHORTEST_TOKEN = 6;
/** The mailer has a limit for each step, and this is for all of them. */
const MAIL_TIMEOUT_MS = 45_000;
const MAIL_CAUSES: Record<string, Cause> = {
  EAUTH: 'credentials',
  ENOTFOUND: 'unknown-host',
  EAI_AGAIN: 'unknown-host',
  [BARRED]: 'barred',
  EENVELOPE: 'refused',
  EMESSAGE: 'refused',
  ETIMEDOUT: 'no-answer',
  ETLS: 'tls',
};

function newStop() {
  const stop = new AbortController();
  // Every channel may be sending at once.
  setMaxListeners(0, stop.signal);
  return stop;
}

/** Hands one message to the service of its channel. */
export class Sender {
  private stopping = newStop();

  constructor(
    private readonly core: Core,
    private readonly vault: Vault,
    private readonly mailer: Mailer,
  ) {}

  get isStopped() {
    return this.stopping.signal.aborted;
  }

  stop() {
    this.stopping.abort();
  }

  /** Once all that the stop cut off has ended. */
  resume() {
    this.stopping = newStop();
  }

  /** Resolves with why it was not taken, if it was not, in words that hold no secret or recipient. */
  async send(channel: Channel, message: Message, to = ''): Promise<Fault | undefined> {
    const secrets = secretsOf(this.vault, channel.sealed);
    if (!secrets) return new SendFault('secret-unreadable', '', FINAL);
    try {
      await this.hand(channel, secrets, message, to);
      return undefined;
    } catch (error) {
      if (!(error instanceof SendFault)) throw error;
      return new SendFault(error.why, redacted(error.said, secrets, to), error.advice);
    }
  }

  private async hand(channel: Channel, secrets: Secrets, message: Message, to: string) {
    const { clock, destinations } = this.core;
    const attempt: Attempt = { clock, destinations, signal: this.stopping.signal };
    const { url = '', secret = '', community = '', password } = secrets;
    const { id, title, body, site, traps = [] } = message;
    const host = channel.host ?? '';
    switch (channel.kind) {
      case 'email':
        return bounded(attempt, () => this.mail(channel, message, to), MAIL_TIMEOUT_MS);
      case 'gateway': {
        const values = { to: compactPhone(to), text: body, title, site, id, secret };
        return callGateway(attempt, { ...channel, url, method: channel.method ?? 'POST' }, values);
      }
      case 'webhook':
        return postWebhook(attempt, { url, secret }, id, body);
      case 'snmp': {
        // Loaded here, so that an appliance that sends no traps spends no time or memory on it.
        const { sendTraps } = await import('../../drivers/notify/trap.ts');
        const manager = { host, port: channel.port ?? 162, community, inform: !!channel.inform };
        return sendTraps(attempt, manager, traps);
      }
      case 'mqtt': {
        const broker = {
          ...{ host, port: channel.port ?? (channel.tls ? 8883 : 1883) },
          ...{ tls: !!channel.tls, anyCertificate: !!channel.anyCertificate },
          ...{ username: channel.username ?? undefined, password },
          // A test may be connected at the same time, and one id would throw the other out.
          clientId: `sitewarden-${id.slice(-12)}`,
          protocolVersion: channel.mqttVersion === '5' ? (5 as const) : (4 as const),
        };
        return publishOnce(attempt, broker, channel.topic ?? '', body);
      }
      default:
        return tellRobot(attempt, channel.kind, { url, secret }, body);
    }
  }

  private async mail({ language }: Channel, { title, body }: Message, to: string) {
    if (!(await readMailSettings(this.core.reads))?.enabled)
      throw new SendFault('mail-off', '', FINAL);
    const letter = { subject: text(title, title), paragraphs: [text(body, body)] };
    await this.mailer.send(to, letter, language).catch((error) => {
      if (!(error instanceof ApiError)) throw error;
      const { cause } = error;
      if (!(cause instanceof Error)) throw new SendFault('refused', error.words[language]);
      const isFinal = 'responseCode' in cause && Number(cause.responseCode) >= 500;
      const ofSocket = /certificate|SSL|TLS/.test(cause.message) ? 'tls' : 'unreachable';
      const why = /ECONNREFUSED/.test(cause.message) ? 'port-closed' : ofSocket;
      throw new SendFault(
        MAIL_CAUSES[errorCode(cause)] ?? why,
        cause.message,
        isFinal ? FINAL : {},
      );
    });
  }
}

/** A service may repeat what it was sent, in any of the encodings that it was sent in. */
function redacted(said: string, { url = '', ...others }: Secrets, to: string): string {
  const tokens = url
    .replace(/^\w+:\/\/(?:([^/?]*)@)?[^/?]*/, '$1/')
    .replace(/[?&][^=&]*=/g, '/')
    .split(/[/:?&]/)
    .filter((part) => part.length >= SHORTEST_TOKEN);
  const hidden = [...Object.values(others), ...tokens, to, compactPhone(to).replace('+', '')]
    .filter(Boolean)
    .flatMap((one) => [one, encodeURIComponent(one), JSON.stringify(one).slice(1, -1)])
    .sort((a, b) => b.length - a.length);
  const cleared = hidden.reduce((words, one) => words.replaceAll(one, '•••'), said);
  return onOneLine(cleared).trim().slice(0, MAX_SAID);
}
