import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { isIPv6 } from 'node:net';
import { serveOnTcp } from '../equipment/ports.ts';
import { SimulatorFault } from '../fault.ts';
import { causeOf } from '../world/buses.ts';

async function tryPort(host: string, wanted: number): Promise<number> {
  const tcp = await serveOnTcp(() => {}, wanted, host);
  const udp = createSocket(isIPv6(host) ? 'udp6' : 'udp4');
  await once(udp.bind(tcp.port, host), 'listening').finally(() => {
    udp.close();
    return tcp.stop();
  });
  return tcp.port;
}

/** Each call gives another port that is free for TCP and UDP, from `first` up. With 0, any. */
export function freePorts(host: string, first: number) {
  const given = new Set<number>();
  let next = first;
  return async () => {
    for (;;) {
      const port = await tryPort(host, next && next++).catch((error) => {
        // Windows reserves ranges of ports, and refuses them as forbidden.
        if (error.code === 'EADDRINUSE' || error.code === 'EACCES') return undefined;
        throw new SimulatorFault(`equipment cannot listen on ${host}: ${causeOf(error)}`);
      });
      if (!port || given.has(port)) continue;
      given.add(port);
      return port;
    }
  };
}
