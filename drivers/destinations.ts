import { type LookupAddress, lookup as systemLookup } from 'node:dns';
import { BlockList, isIP, type LookupFunction } from 'node:net';
import { networkInterfaces } from 'node:os';

/** The code of the error with which a connection to such an address fails. */
export const BARRED = 'EBARRED';

export type Bar = 'link-local' | 'own-api';

/** Where the appliance serves its API. */
export interface Own {
  addresses: readonly string[];
  ports: readonly number[];
}

/** What a driver needs to connect. Without `lookup` the host is not checked. */
export interface Destination {
  host: string;
  port: number;
  lookup?: LookupFunction;
}

const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

/** A list of IPv4 networks also matches their addresses in the form `::ffff:a.b.c.d`. */
function listOf(networks: readonly string[]): BlockList {
  const list = new BlockList();
  for (const network of networks) {
    const [address = '', prefix] = network.split('/');
    if (prefix) list.addSubnet(address, Number(prefix), familyOf(address));
    else list.addAddress(address, familyOf(address));
  }
  return list;
}

/** With the same behind NAT64, and the two places outside them where clouds keep a machine's credentials. */
const LINK_LOCAL = listOf([
  ...['169.254.0.0/16', 'fe80::/10', '64:ff9b::a9fe:0/112'],
  ...['100.100.100.200', 'fd00:ec2::254'],
]);
/** Connecting to the unspecified address reaches this machine too. */
const LOOPBACK = ['127.0.0.0/8', '0.0.0.0/8', '::1', '::'];

/** Why an IP address that a user has led us to must not be called, if it must not. */
export function barOn(given: string, port: number, own: Own): Bar | undefined {
  const address = given.replace(/%.*/, '');
  const isIn = (list: BlockList) => list.check(address, familyOf(address));
  if (isIn(LINK_LOCAL)) return 'link-local';
  if (own.ports.includes(port) && isIn(listOf([...LOOPBACK, ...own.addresses]))) return 'own-api';
  return undefined;
}

const WORDS: Record<Bar, string> = {
  'link-local': 'is a link-local address',
  'own-api': 'is this appliance’s own console',
};

/** Checks each address at the moment that it is called, so that a name cannot be pointed elsewhere after it was saved. */
export class Destinations {
  /** Those of the API, once it listens. */
  readonly ownPorts: number[] = [];

  constructor(private readonly resolve = systemLookup) {}

  /** Options for `net.connect` and its kin. */
  readonly to = (host: string, port: number): Required<Destination> => {
    const lookup: LookupFunction = (_name, options, done) =>
      this.resolve(host, { ...options, all: true }, (error, found: LookupAddress[] = []) => {
        const failure =
          error ?? found.map(({ address }) => this.refusal(address, port)).find(Boolean);
        if (failure) done(failure, '');
        else if (options.all) done(null, found);
        else done(null, found[0]?.address ?? '', found[0]?.family);
      });
    // Node looks up only names, so an address that must fail goes under one.
    return { host: isIP(host) && this.refusal(host, port) ? 'barred.invalid' : host, port, lookup };
  };

  /** Of a host that is a number. A name is judged when it is called. */
  isBarred = (host: string, port: number) => isIP(host) > 0 && !!this.refusal(host, port);

  private refusal(address: string, port: number) {
    const { ownPorts: ports } = this;
    const cards = ports.includes(port) ? Object.values(networkInterfaces()).flat() : [];
    const bar = barOn(address, port, {
      ports,
      addresses: cards.flatMap((card) => card?.address ?? []),
    });
    return (
      bar && Object.assign(new Error(`${address} port ${port} ${WORDS[bar]}`), { code: BARRED })
    );
  }
}
