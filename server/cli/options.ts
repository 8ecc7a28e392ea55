import { resolve } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import { MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH } from '../contract/resources/person.ts';
import { parseProxies } from '../http/client-address.ts';
import { tidyPin } from '../sync/edge/client.ts';
import { Fatal } from '../system/fatal.ts';

/** Each flag can also be set by its variable: `--mqtt-port` by SITEWARDEN_MQTT_PORT. */
export function option(flags: string, description: string): Option {
  const created = new Option(flags, description);
  return created.env(`SITEWARDEN_${created.name().replaceAll('-', '_').toUpperCase()}`);
}

function parsePort(value: string): number {
  if (!/^\d{1,5}$/.test(value.trim()) || Number(value) > 65_535) {
    throw new InvalidArgumentError('A port is a whole number from 0 to 65535.');
  }
  return Number(value);
}

function notEmpty(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('It cannot be empty.');
  return value;
}

export const dataOption = (description = 'the data folder') =>
  option('--data <dir>', description).argParser(notEmpty);

export const roleOption = () =>
  option('--role <role>', 'edge guards sites; central gathers edges, and has no devices')
    .choices(['edge', 'central'])
    .default('edge');

/** It has no parser, because the refusal of a value would print it, password and all. */
export const databaseOption = () =>
  option('--database <url>', 'a centre’s PostgreSQL database: postgres://user:password@host/name');

export const centralOption = () =>
  option(
    '--central <url>',
    'the centre that this edge reports to; its token is in SITEWARDEN_CENTRAL_TOKEN, or is entered in the console',
  ).argParser((value) => {
    const {
      protocol = '',
      origin = '',
      href,
    } = URL.canParse(value.trim()) ? new URL(value.trim()) : {};
    if (!/^https?:$/.test(protocol) || href !== `${origin}/`)
      throw new InvalidArgumentError(
        'Give only its scheme, host and port, as in https://centre.example.com.',
      );
    return origin;
  });

export const centralPinOption = () =>
  option(
    '--central-pin <sha256>',
    'accept only the centre’s certificate with this fingerprint',
  ).argParser((value) => {
    const pin = tidyPin(value);
    if (!pin) throw new InvalidArgumentError('A SHA-256 fingerprint has 64 hex digits.');
    return pin;
  });

export const hostOption = () =>
  option('--host <address>', 'the address to listen on; 0.0.0.0 for every network')
    .argParser(notEmpty)
    .default('127.0.0.1');

export const portOption = () =>
  option('--port <port>', 'the port of the console and the API; 0 for any free one')
    .argParser(parsePort)
    .default(8080);

export const mqttPortOption = () =>
  option('--mqtt-port <port>', 'the port that locks connect to; 0 for any free one, or off')
    .argParser((value) => (value.trim() === 'off' ? 'off' : parsePort(value)))
    .default(1883);

export const httpsPortOption = () =>
  option(
    '--https-port <port>',
    'the port for HTTPS, to which --port then redirects; off unless given',
  ).argParser(parsePort);

export const mqttsPortOption = () =>
  option(
    '--mqtts-port <port>',
    'the port for MQTT over TLS, usually 8883; off unless given',
  ).argParser(parsePort);

export const tlsCertOption = () =>
  option(
    '--tls-cert <file>',
    'a PEM certificate with its chain; without it a self-signed one is made',
  ).argParser(notEmpty);

export const tlsKeyOption = () =>
  option('--tls-key <file>', 'its PEM key, unless that is in the same file').argParser(notEmpty);

export const trapPortOption = () =>
  option(
    '--trap-port <port>',
    'the UDP port for SNMP traps, usually 162; off unless given',
  ).argParser(parsePort);

export const fsuPortOption = () =>
  option('--fsu-port <port>', 'the port that controllers dial in to; off unless given').argParser(
    parsePort,
  );

export const trustProxyOption = () =>
  option(
    '--trust-proxy <addresses>',
    'the reverse proxies whose X-Forwarded-For is believed: addresses or networks, between commas',
  ).argParser((value) => {
    const proxies = parseProxies(value);
    if (!proxies) throw new InvalidArgumentError('Give them as in 10.0.0.5,10.0.1.0/24.');
    return proxies;
  });

export const backupCopyOption = () =>
  option(
    '--backup-copy <dir>',
    'a folder on a USB disk or another machine, to which each backup is copied',
  ).argParser((value) => resolve(notEmpty(value)));

export const ffmpegOption = () =>
  option('--ffmpeg <program>', 'the ffmpeg program, which video needs')
    .argParser(notEmpty)
    .default('ffmpeg');

export const publicKeyOption = () =>
  option('--public-key <key>', 'the appliance’s public key, as the console shows it').argParser(
    notEmpty,
  );

export const userOption = () =>
  option('--user <name>', 'the account’s user name').argParser(notEmpty).default('admin');

export const logLevelOption = (level: string) =>
  option('--log-level <level>', 'the least severe level that is logged')
    .choices(['debug', 'info', 'warn', 'error', 'silent'])
    .default(level);

export const DEFAULT_DATA = 'data';

/** A variable and not a flag, because flags show in the list of processes. */
export function adminPasswordFromEnvironment(): string | undefined {
  const password = process.env.SITEWARDEN_ADMIN_PASSWORD;
  if (!password) return undefined;
  if (password.length < MIN_PASSWORD_LENGTH || password.length > MAX_PASSWORD_LENGTH) {
    throw new Fatal(
      `SITEWARDEN_ADMIN_PASSWORD needs ${MIN_PASSWORD_LENGTH} to ${MAX_PASSWORD_LENGTH} characters`,
    );
  }
  return password;
}

export const passphraseFromEnvironment = () =>
  process.env.SITEWARDEN_BACKUP_PASSPHRASE || undefined;
