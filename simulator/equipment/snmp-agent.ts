import { randomBytes } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { isIPv6 } from 'node:net';
import snmp, { type Varbind } from 'net-snmp';
import type { Clock } from '../../drivers/clock.ts';
import { STANDARD_TRAPS, withoutV1Zero } from '../../drivers/profiles/snmp/traps.ts';
import { Authority, engineIdFrom, unseal } from '../../drivers/snmp/authority.ts';
import type { SnmpCredentials } from '../../drivers/snmp/credentials.ts';
import { decodeMessage, openSession, type Pdu, userOf } from '../../drivers/snmp/library.ts';
import { compareOids } from '../../drivers/snmp/objects.ts';
import type { Served } from './ports.ts';

export type Held = Omit<Varbind, 'oid'>;

/** One object of an agent's. `write` gives the error status, which is 0 if all went well. */
export interface AgentObject {
  read(): Held;
  write?(value: Varbind): number;
}

export interface AgentOptions {
  /** Loopback unless given. */
  host?: string;
  /** Any free one unless given. */
  port?: number;
  /** The community `public`, in v1 and v2c alike, unless given. */
  credentials?: SnmpCredentials;
  /** A request for more objects than this is refused as too big. */
  maxObjects?: number;
}

export interface Agent extends Served {
  port: number;
  /** A careless agent forgets to count its restarts, or makes up a new engine id at each. */
  reboot(lapse?: Lapse): void;
  sendTrap(toPort: number, oid: string, varbinds: Varbind[], upTime: number): void;
}

export type Lapse = 'same-boots' | 'new-engine';

const LOOPBACK = '127.0.0.1';
const MAX_BULK = 50;
const { ErrorStatus, ObjectType, PduType } = snmp;
/** SNMPv1 knows only the first five error statuses (RFC 3584). */
const V1_STATUS: Record<number, number> = {
  [ErrorStatus.NoAccess]: ErrorStatus.NoSuchName,
  [ErrorStatus.NotWritable]: ErrorStatus.NoSuchName,
  [ErrorStatus.WrongType]: ErrorStatus.BadValue,
  [ErrorStatus.WrongValue]: ErrorStatus.BadValue,
};

/** An agent's objects, in the order of a walk. */
export class ObjectTree {
  private readonly oids: string[];

  constructor(private readonly objects: Map<string, AgentObject>) {
    this.oids = [...objects.keys()].sort(compareOids);
  }

  get(oid: string): Varbind {
    const held = this.objects.get(oid)?.read();
    return { oid, ...(held ?? { type: ObjectType.NoSuchObject, value: null }) };
  }

  after(oid: string, count: number): Varbind[] {
    const at = this.oids.findIndex((other) => compareOids(other, oid) > 0);
    const found = at < 0 ? [] : this.oids.slice(at, at + count);
    const end = { oid: found.at(-1) ?? oid, type: ObjectType.EndOfMibView, value: null };
    return Array.from({ length: count }, (_, row) => (found[row] ? this.get(found[row]) : end));
  }

  set(varbind: Varbind): number {
    return this.objects.get(varbind.oid)?.write?.(varbind) ?? ErrorStatus.NotWritable;
  }
}

function bulk(tree: ObjectTree, { varbinds, nonRepeaters, maxRepetitions }: Pdu): Varbind[] {
  const repeaters = varbinds.slice(nonRepeaters);
  const length = Math.min(maxRepetitions, Math.ceil(MAX_BULK / repeaters.length), MAX_BULK);
  const columns = repeaters.map(({ oid }) => tree.after(oid, length));
  return [
    ...varbinds.slice(0, nonRepeaters).flatMap(({ oid }) => tree.after(oid, 1)),
    ...Array.from({ length }, (_, row) => columns.flatMap((column) => column[row] ?? [])).flat(),
  ];
}

function perform(tree: ObjectTree, pdu: Pdu, isV1: boolean, mayWrite: boolean) {
  const { type, varbinds } = pdu;
  const refusal = (status: number, at: number) => ({
    varbinds,
    errorStatus: (isV1 && V1_STATUS[status]) || status,
    errorIndex: at + 1,
  });
  if (type === PduType.GetBulkRequest) return { varbinds: bulk(tree, pdu) };
  if (type === PduType.SetRequest) {
    for (const [at, varbind] of varbinds.entries()) {
      const status = mayWrite ? tree.set(varbind) : ErrorStatus.NoAccess;
      if (status) return refusal(status, at);
    }
    return { varbinds };
  }
  if (type !== PduType.GetRequest && type !== PduType.GetNextRequest) return undefined;
  const found = varbinds.flatMap(({ oid }) =>
    type === PduType.GetRequest ? tree.get(oid) : tree.after(oid, 1),
  );
  const missing = isV1 ? found.findIndex(snmp.isVarbindError) : -1;
  return missing < 0 ? { varbinds: found } : refusal(ErrorStatus.NoSuchName, missing);
}

/** An SNMP agent. It is silent whenever `tree` gives nothing. */
export async function serveAgent(
  tree: () => ObjectTree | undefined,
  clock: Clock,
  options: AgentOptions,
): Promise<Agent> {
  const { port = 0, credentials = { version: '2c', community: 'public' } } = options;
  const newEngineId = () => engineIdFrom(randomBytes(8));
  let authority = new Authority(newEngineId(), 1, clock);

  const answer = (datagram: Buffer): Buffer | undefined => {
    const objects = tree();
    if (!objects) return undefined;
    const message = decodeMessage(datagram);
    let mayWrite = true;
    if (message.version === 3) {
      if (!authority.isAddressee(message)) return authority.report(message, 'unknown-engine');
      const refusal =
        credentials.version === '3' ? unseal(message, userOf(credentials)) : 'unknown-user';
      if (refusal) return authority.report(message, refusal);
      if (!authority.isTimely(message)) return authority.report(message, 'out-of-time');
    } else {
      if (credentials.version === '3') return undefined;
      mayWrite = message.community === (credentials.writeCommunity || credentials.community);
      if (!mayWrite && message.community !== credentials.community) return undefined;
    }
    const { pdu, version } = message;
    if (!pdu) return undefined;
    const result =
      pdu.varbinds.length > (options.maxObjects ?? Infinity)
        ? { varbinds: [], errorStatus: ErrorStatus.TooBig }
        : perform(objects, pdu, version === snmp.Version1, mayWrite);
    return result && authority.answer(message, result);
  };

  const { host = LOOPBACK } = options;
  const socket = createSocket(isIPv6(host) ? 'udp6' : 'udp4');
  await once(socket.bind(port, host), 'listening').catch((error) => {
    socket.close();
    throw error;
  });
  let isStopped = false;
  const send = (datagram: Buffer, toPort: number, address = LOOPBACK) => {
    if (!isStopped) socket.send(datagram, toPort, address, () => {});
  };
  socket.on('message', (datagram, from) => {
    try {
      const reply = answer(datagram);
      if (reply) send(reply, from.port, from.address);
    } catch {
      // As a real agent does, it drops what it cannot read.
    }
  });

  return {
    port: socket.address().port,
    reboot(lapse) {
      const engineId = lapse === 'new-engine' ? newEngineId() : authority.engineId;
      authority = new Authority(engineId, lapse ? 1 : authority.boots + 1, clock);
    },
    sendTrap(toPort, oid, varbinds, upTime) {
      const session = openSession(credentials, (bytes) => send(bytes, toPort), authority.engineId);
      const generic = oid.startsWith(`${STANDARD_TRAPS}.`) && Number(oid.split('.').at(-1)) - 1;
      const v1Identity = generic === false ? withoutV1Zero(oid) : generic;
      session.trap(credentials.version === '1' ? v1Identity : oid, varbinds, { upTime }, () => {});
    },
    async stop() {
      if (isStopped) return;
      isStopped = true;
      await once(socket.close(), 'close');
    },
  };
}
