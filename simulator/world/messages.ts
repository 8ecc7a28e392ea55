import type { Cancel, Clock } from '../../drivers/clock.ts';
import type { Traffic } from '../uplink.ts';
import type { Site } from './site.ts';

const KEPT_PER_SITE = 200;
const LONGEST_TEXT = 2000;

export interface Message {
  /** Rises by one with each message, of whatever site. */
  id: number;
  at: number;
  deviceNo: string;
  way: Traffic['way'];
  /** The protocol's, or `connected` and `disconnected`. */
  type: string;
  /** The alarm, method or reason that it names. */
  about?: string;
  /** Of an alarm: whether it begins or ends. */
  active?: boolean;
  text: string;
}

/** What a gateway carries is shown as its lock said it. */
function contentOf(text: string): { text: string; fields: Record<string, unknown> } {
  try {
    const fields = JSON.parse(text) ?? {};
    const isCarried = typeof fields.bytes === 'string' && 'mac' in fields;
    return isCarried
      ? contentOf(Buffer.from(fields.bytes, 'base64url').toString())
      : { text, fields };
  } catch {
    return { text, fields: {} };
  }
}

function described(traffic: Traffic, linkNo: string): Omit<Message, 'id' | 'at' | 'way'> {
  if (traffic.way === 'link')
    return { deviceNo: linkNo, type: traffic.isUp ? 'connected' : 'disconnected', text: '' };
  const { text, fields } = contentOf(traffic.text);
  const about = fields.alarm ?? fields.reason ?? fields.method;
  return {
    deviceNo: traffic.topic.split('/').at(-2) ?? linkNo,
    type: String(fields.type ?? 'other'),
    about: typeof about === 'string' ? about : undefined,
    active: fields.type === 'alarm' ? fields.active === true : undefined,
    text: text.slice(0, LONGEST_TEXT),
  };
}

/** The latest that has passed between each site's locks and gateways and the appliance. */
export class MessageLog {
  private readonly bySite = new Map<Site, Message[]>();
  private readonly taps: Cancel[] = [];
  private lastId = 0;

  constructor(sites: Site[], clock: Clock) {
    for (const site of sites) {
      const kept: Message[] = [];
      this.bySite.set(site, kept);
      for (const connection of site.connections) {
        const { deviceNo } = 'deviceNo' in connection ? connection : connection.firmware;
        const untap = connection.uplink.tap((traffic) => {
          const { way } = traffic;
          kept.push({ id: ++this.lastId, at: clock.now(), way, ...described(traffic, deviceNo) });
          if (kept.length > KEPT_PER_SITE) kept.shift();
        });
        this.taps.push(untap);
      }
    }
  }

  /** Oldest first. */
  of(site: Site, afterId = 0): Message[] {
    return this.bySite.get(site)?.filter(({ id }) => id > afterId) ?? [];
  }

  stop() {
    for (const untap of this.taps) untap();
  }
}
