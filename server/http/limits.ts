import type { BlockList, Server, Socket } from 'node:net';
import { senderOf } from '../system/tally.ts';
import { isProxy, plainAddress } from './client-address.ts';

/** Hundreds of edges or phones may share one address behind a carrier's NAT. */
export const MAX_CONNECTIONS = { inAll: 8000, ofOneSender: 1000 };

export const PATIENCE = {
  /** From the connection, or a request's first byte, to the end of its headers. */
  headersTimeout: 20_000,
  connectionsCheckingInterval: 2000,
  /** Node's five minutes would cut off a package or a map on a slow link. Other bodies keep to those. */
  requestTimeout: 4 * 3_600_000,
};
/** With no byte either way. Polls and live streams say something sooner. */
export const LONGEST_SILENCE_MS = 5 * 60_000;

/** Closes the connections that are past the limits, so that no one sender can take them all. */
export function limitConnections(server: Server, proxies: BlockList | undefined) {
  const open = new Map<string, number>();
  server.maxConnections = MAX_CONNECTIONS.inAll;
  server.prependListener('connection', (socket: Socket) => {
    const address = plainAddress(socket.remoteAddress ?? '');
    if (isProxy(address, proxies)) return;
    const sender = senderOf(address);
    const count = open.get(sender) ?? 0;
    // Later, because the server's own listener has yet to take the socket.
    if (count >= MAX_CONNECTIONS.ofOneSender) return queueMicrotask(() => socket.destroy());
    open.set(sender, count + 1);
    socket.once('close', () => {
      const left = (open.get(sender) ?? 1) - 1;
      if (left > 0) open.set(sender, left);
      else open.delete(sender);
    });
  });
}
