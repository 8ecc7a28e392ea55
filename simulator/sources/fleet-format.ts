import * as z from 'zod';
import { publicKey } from '../../drivers/lock/values.ts';
import { BUILT_IN_PROFILES, needsSecret } from '../../drivers/profiles/index.ts';
import { tidyFingerprint } from '../appliance/trust.ts';
import { line, refuse } from './typed-file.ts';

export const FLEET_FORMAT = 'sitewarden-fleet/1';

const deviceNo = line(64).regex(/^[\w.:-]*$/, 'it may have only letters, digits and . : _ -');
const name = line(100).optional();
const secret = line(128);
const port = z.int().min(1).max(65_535);
const listOf = <Row extends z.ZodType>(row: Row) => z.array(row).default([]);

export const fingerprint = z
  .string()
  .refine(tidyFingerprint, 'a SHA-256 fingerprint has 64 hex digits');

/** Undefined unless it is a bare address of this scheme, or of its twin with TLS. */
export function tidyUrl(typed: string, scheme: 'http' | 'mqtt'): string | undefined {
  if (!URL.canParse(typed.trim())) return undefined;
  const { protocol, host, href } = new URL(typed.trim());
  const bare = `${protocol}//${host}`;
  const isOurs = protocol === `${scheme}:` || protocol === `${scheme}s:`;
  return isOurs && host && href.replace(/\/$/, '') === bare ? bare : undefined;
}

const endpoint = (scheme: 'http' | 'mqtt', example: number) => ({
  url: z
    .string()
    .refine((typed) => tidyUrl(typed, scheme), `give it as in ${scheme}s://10.0.0.5:${example}`)
    .transform((typed) => tidyUrl(typed, scheme) ?? typed),
  fingerprint: fingerprint.optional(),
  ca: line(1000).optional(),
});

const lock = z.strictObject({
  deviceNo,
  name,
  type: z.enum(['A1901', 'A1865']).default('A1901'),
  secret,
  gateway: deviceNo.optional(),
  passive: z.boolean().optional(),
  sleepS: z.int().min(1).max(604_800).optional(),
});

const PROFILES = new Map(BUILT_IN_PROFILES.map((profile) => [profile.id, profile]));

const profile = line(64).transform((id, context) => {
  const found = PROFILES.get(id);
  if (!found) refuse(context, [], `“${id}” is none of ${[...PROFILES.keys()].join(', ')}`);
  return found ?? z.NEVER;
});

const TRANSPORTS = {
  modbus: ['tcp', 'rtu-over-tcp', 'serial', 'dial-in'],
  ydt1363: ['tcp', 'serial', 'dial-in'],
  snmp: ['udp'],
} as const;

const unit = z
  .strictObject({
    deviceNo,
    name,
    profile,
    transport: z.enum(['tcp', 'rtu-over-tcp', 'serial', 'dial-in', 'udp']).optional(),
    host: line(253).optional(),
    port: port.optional(),
    serialPath: line(200).optional(),
    baud: z.int().min(300).max(921_600).optional(),
    parity: z.enum(['none', 'even', 'odd']).default('none'),
    stopBits: z.literal([1, 2]).default(1),
    address: z.int().min(0).max(255).optional(),
    community: secret.optional(),
    secret: secret.optional(),
  })
  .transform((given, context) => {
    const { protocol } = given.profile;
    const allowed: readonly string[] = TRANSPORTS[protocol];
    const transport = given.transport ?? (given.serialPath ? 'serial' : TRANSPORTS[protocol][0]);
    if (!allowed.includes(transport))
      refuse(context, ['transport'], `this profile takes only ${allowed.join(', ')}`);
    if (transport !== 'serial' && given.serialPath)
      refuse(context, ['serialPath'], `it is of no use with the transport ${transport}`);
    const needed: (keyof typeof given)[] = [transport === 'serial' ? 'serialPath' : 'port'];
    if (transport === 'dial-in') needed.push('host');
    if (protocol === 'snmp') needed.push('community');
    if (needsSecret(given.profile)) needed.push('secret');
    for (const field of needed) if (!given[field]) refuse(context, [field], 'it is missing');
    return { ...given, transport };
  });

const site = z
  .strictObject({
    code: line(64),
    name,
    gateways: listOf(z.strictObject({ deviceNo, secret })),
    locks: listOf(lock),
    equipment: listOf(unit),
  })
  .superRefine(({ gateways, locks, equipment }, context) => {
    if (gateways.length + locks.length + equipment.length === 0)
      refuse(context, [], 'it has no locks, gateways or equipment');
    for (const [place, { gateway, passive }] of locks.entries()) {
      const at = ['locks', place, 'gateway'];
      if (gateway && passive) refuse(context, at, 'a passive lock has none');
      else if (gateway && !gateways.some(({ deviceNo }) => deviceNo === gateway))
        refuse(context, at, `this site has no gateway ${gateway}`);
    }
  });

/** The file that describes a simulated estate, as docs/simulator.md publishes it. */
export const fleetFile = z
  .strictObject({
    format: z.literal(FLEET_FORMAT),
    prefix: line(16).optional(),
    appliance: z
      .strictObject({ ...endpoint('http', 8443), dockToken: secret.optional() })
      .optional(),
    broker: z.strictObject(endpoint('mqtt', 8883)).optional(),
    trustedKey: z
      .strictObject({
        kid: line(64),
        publicKey: line(100).refine(
          (key) => publicKey.safeParse(key).success,
          'it must be the 43 characters that the console shows',
        ),
      })
      .optional(),
    keys: listOf(z.strictObject({ deviceNo, secret, holder: name })),
    sites: z.array(site).min(1, 'there must be at least one'),
  })
  .superRefine((file, context) => {
    const hasLocks = file.sites.some(({ locks, gateways }) => locks.length + gateways.length > 0);
    for (const field of ['broker', 'trustedKey'] as const)
      if (hasLocks && !file[field]) refuse(context, [field], 'locks and gateways need it');
    for (const field of ['appliance', 'broker'] as const) {
      const { url = '', fingerprint: pin, ca } = file[field] ?? {};
      if ((pin || ca) && /^(http|mqtt):/.test(url))
        refuse(context, [field, 'url'], 'it has no TLS, so its certificate could not be checked');
    }
  });

export type FleetFile = z.output<typeof fleetFile>;
export type TypedFleetFile = z.input<typeof fleetFile>;
