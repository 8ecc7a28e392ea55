import type { Clock } from '../clock.ts';
import type { Destination } from '../destinations.ts';
import { Line } from './line.ts';
import { dial, frameGapMs, openSerial, type SerialSettings } from './streams.ts';

export type Endpoint = { serial: SerialSettings } | Destination;

/** A share in a line. The line closes when the last share is given up. */
export interface Lease {
  line: Line;
  release(): void;
}

/** Gives all the devices at one endpoint the same line, and so the same queue. */
export class Lines {
  private readonly open = new Map<string, { line: Line; users: number }>();

  constructor(private readonly clock: Clock) {}

  lease(endpoint: Endpoint): Lease {
    const key = JSON.stringify(
      'serial' in endpoint ? endpoint.serial : [endpoint.host.toLowerCase(), endpoint.port],
    );
    const shared = this.open.get(key) ?? { line: this.create(endpoint), users: 0 };
    this.open.set(key, shared);
    shared.users++;
    let held = true;
    const release = () => {
      if (!held) return;
      held = false;
      if (--shared.users > 0) return;
      this.open.delete(key);
      shared.line.close();
    };
    return { line: shared.line, release };
  }

  private create(endpoint: Endpoint): Line {
    const { clock } = this;
    return 'serial' in endpoint
      ? new Line(() => openSerial(endpoint.serial), clock, frameGapMs(endpoint.serial.baud))
      : new Line((signal) => dial(endpoint, clock, signal), clock);
  }
}
