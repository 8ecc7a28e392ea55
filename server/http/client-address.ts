import type { IncomingMessage } from 'node:http';
import { BlockList, isIP } from 'node:net';

const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');
export const plainAddress = (address: string) => address.trim().replace(/^::ffff:(?=\d+\.)/, '');

export const isProxy = (address: string, proxies: BlockList | undefined) =>
  proxies?.check(address, familyOf(address)) ?? false;

/** Addresses and networks such as 10.0.0.0/24, between commas. Undefined if any is neither. */
export function parseProxies(list: string): BlockList | undefined {
  const proxies = new BlockList();
  for (const item of list.split(',')) {
    const [, address = '', prefix] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(item.trim()) ?? [];
    const bits = isIP(address) === 6 ? 128 : 32;
    if (!isIP(address) || Number(prefix) > bits) return undefined;
    proxies.addSubnet(address, Number(prefix ?? bits), familyOf(address));
  }
  return proxies;
}

/**
 * Each proxy adds its caller at the end of X-Forwarded-For. So that is read backwards, and only as
 * far as trusted proxies wrote it: the rest is whatever the client chose to send.
 */
export function clientAddress({ socket, headers }: IncomingMessage, proxies?: BlockList): string {
  let address = plainAddress(socket.remoteAddress ?? '');
  if (!proxies) return address;
  for (const hop of String(headers['x-forwarded-for'] ?? '')
    .split(',')
    .reverse()) {
    // Some balancers add the port.
    const caller = plainAddress(hop.trim().replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2'));
    if (!isIP(caller) || !isProxy(address, proxies)) break;
    address = caller;
  }
  return address;
}
