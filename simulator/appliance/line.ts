import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Address } from '../../drivers/lock/instructions.ts';
import { messageOf, SimulatorFault } from '../fault.ts';
import { type Trust, trustedStream } from './trust.ts';

const PATIENCE_MS = 30_000;
const USUAL_PORTS: Record<string, number> = {
  'http:': 80,
  'https:': 443,
  'mqtt:': 1883,
  'mqtts:': 8883,
};

/** Where the appliance is, and the token of a dock, a program or a person's session. */
export interface Line {
  origin: string;
  token: string;
  trust?: Trust;
}

interface Reply {
  code?: number;
  message?: string;
  data?: { reason?: string; errors?: { field: string; message: string }[] };
}

/** The appliance has answered, and said no. */
export class Refusal extends SimulatorFault {
  readonly reason: string | undefined;

  constructor(
    path: string,
    readonly status: number,
    { message, data }: Reply,
  ) {
    const faults = data?.errors?.map((error) => `${error.field}: ${error.message}`).join('; ');
    super(`${path.replace(/\?.*/, '')} answered ${status}: ${faults || message}`);
    this.reason = data?.reason;
  }
}

export function addressOf(url: string): Address {
  const { hostname, port, protocol } = new URL(url);
  return { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port || USUAL_PORTS[protocol]) };
}

async function exchange(
  { origin, token, trust = {} }: Line,
  method: string,
  path: string,
  body = '',
) {
  const { host, protocol } = new URL(origin);
  const address = addressOf(origin);
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const call = request({
    ...{ method, signal, path: `/api${path}` },
    headers: { Host: host, 'Content-Type': 'application/json', ...(token && { 'X-token': token }) },
    createConnection: () =>
      protocol === 'https:'
        ? trustedStream(address, trust)
        : connect({ ...address, noDelay: true }),
  });
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) =>
      call.on('response', resolve).on('error', reject).end(body),
    );
    return { response, said: await text(response) };
  } catch (error) {
    const cause = signal.aborted ? `no answer in ${PATIENCE_MS / 1000} s` : messageOf(error);
    const isPlain = /wrong version number/i.test(cause);
    throw new SimulatorFault(`cannot use ${origin}: ${isPlain ? 'it does not speak TLS' : cause}`);
  } finally {
    call.destroy();
  }
}

function parsed(said: string): Reply | null {
  try {
    return JSON.parse(said);
  } catch {
    return null;
  }
}

/** The `data` of the reply. It follows no redirect, which could take the token elsewhere. */
export async function callApi<Data>(line: Line, method: string, path: string, body?: object) {
  const { response, said } = await exchange(line, method, path, body && JSON.stringify(body));
  const { statusCode: status = 0, headers } = response;
  if (headers.location && URL.canParse(headers.location))
    throw new SimulatorFault(
      `${line.origin} has moved: give its address as ${new URL(headers.location).origin}`,
    );
  const reply = parsed(said);
  if (typeof reply?.code !== 'number')
    throw new SimulatorFault(`${line.origin} does not answer as an appliance (HTTP ${status})`);
  if (status >= 300) throw new Refusal(path, status, reply);
  return reply.data as Data;
}

/** This machine's address on the network by which it reaches `origin`. */
export async function ownAddressTowards(origin: string): Promise<string> {
  const socket = connect(addressOf(origin));
  await once(socket, 'connect');
  const { localAddress = '' } = socket;
  socket.destroy();
  return localAddress;
}
