import { isIPv6 } from 'node:net';
import { promisify } from 'node:util';
import snmp, { type Varbind } from 'net-snmp';
import { type Attempt, bounded } from './fault.ts';

/** sitewardenAlarms, of SITEWARDEN-ALARM-MIB. */
const ROOT = '1.3.6.1.4.1.8072.9999.9999.8632';
const NOTIFICATIONS = { raised: 1, cleared: 2, escalated: 3, test: 4 };
/** In the order of their numbers in the MIB. */
const OBJECTS = [
  'noticeId',
  'alarmId',
  'type',
  'level',
  'siteCode',
  'siteName',
  'device',
  'text',
  'time',
  'escalation',
  'affected',
] as const;
/** What an SnmpAdminString holds. */
const MAX_STRING_BYTES = 255;

export interface Trap {
  kind: keyof typeof NOTIFICATIONS;
  values: Partial<Record<(typeof OBJECTS)[number], string | number>>;
}

export interface Manager {
  host: string;
  port: number;
  community: string;
  /** An inform is answered, so its loss is noticed. A trap's is not. */
  inform: boolean;
}

function varbindsOf({ values }: Trap): Varbind[] {
  return OBJECTS.flatMap((name, place): Varbind[] => {
    const [oid, value] = [`${ROOT}.1.${place + 1}.0`, values[name]];
    if (value === undefined) return [];
    if (typeof value === 'number') return [{ oid, type: snmp.ObjectType.Integer, value }];
    const room = Buffer.alloc(MAX_STRING_BYTES);
    return [{ oid, type: snmp.ObjectType.OctetString, value: room.subarray(0, room.write(value)) }];
  });
}

/** SNMPv2c, one after another. */
export function sendTraps(attempt: Attempt, manager: Manager, traps: Trap[]) {
  return bounded(attempt, async (over) => {
    const family = isIPv6(manager.host) ? 6 : 4;
    const { lookup } = attempt.destinations.to(manager.host, 0);
    const address = await promisify(lookup)(manager.host, { family });
    over.throwIfAborted();
    const session = snmp.createSession(String(address), manager.community, {
      version: snmp.Version2c,
      transport: `udp${family}`,
      trapPort: manager.port,
      timeout: 3000,
      retries: 2,
    });
    // A stray datagram is no answer, and the wait for one goes on.
    session.on('error', () => {});
    over.addEventListener('abort', () => session.close());
    for (const trap of traps) {
      over.throwIfAborted();
      const oid = `${ROOT}.0.${NOTIFICATIONS[trap.kind]}`;
      await new Promise<void>((resolve, reject) => {
        const done = (error: Error | null) => (error ? reject(error) : resolve());
        if (manager.inform) session.inform(oid, varbindsOf(trap), {}, done);
        else session.trap(oid, varbindsOf(trap), {}, done);
      });
    }
  });
}
