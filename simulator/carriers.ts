import { randomBytes } from 'node:crypto';
import type { Exchanged } from '../drivers/lock/carrying.ts';
import { type Handover, KeyFirmware } from '../firmware/key.ts';
import { callApi, type Line } from './appliance/line.ts';
import type { LockHost } from './lock-host.ts';

async function post(line: Line, path: string, who: object, key: KeyFirmware, handover: Handover) {
  const answer = await callApi<Exchanged>(line, 'POST', path, { ...who, ...handover });
  key.takeAnswer(handover, answer);
  return answer;
}

/** Returns why the appliance gives no passes at present, if it gives none. */
async function exchange(line: Line, path: string, who: object, key: KeyFirmware) {
  for (;;) {
    const handover = key.handOver();
    const { held } = await post(line, path, who, key, handover);
    if (!handover.more) return held;
  }
}

/** Holds a key or a phone to a lock until its bolt has moved, so that it carries that opening away. */
export function openWith(bearer: KeyFirmware, lock: LockHost) {
  const stopWatching = lock.watch(() => {
    if (lock.firmware.bolt.isDrawing) return;
    stopWatching();
    bearer.collect(lock.firmware);
  });
  return lock.act((firmware) => bearer.open(firmware));
}

/** A cradle on the network, into which keys are put. */
export class SimulatedDock {
  constructor(private readonly line: Line) {}

  sync(key: KeyFirmware, battery?: number) {
    return exchange(this.line, '/keys/exchange', { keyNo: key.keyNo, battery }, key);
  }
}

/** A person's phone app. It opens over Bluetooth, and stands in for a dock for their own keys. */
export class SimulatedPhone extends SimulatedDock {
  readonly app = new KeyFirmware(randomBytes(16).toString('hex'));

  constructor(private readonly session: Line) {
    super(session);
  }

  refresh() {
    const { publicKey } = this.app.holder;
    return exchange(this.session, '/phones/exchange', { publicKey }, this.app);
  }

  open(lock: LockHost) {
    return openWith(this.app, lock);
  }

  /** With a signal at the door, it gives the lock the time, and brings back its confirmation. */
  async service(lock: LockHost) {
    const { app, session } = this;
    lock.act((firmware) => app.touch(firmware));
    await post(
      session,
      '/phones/exchange',
      { publicKey: app.holder.publicKey },
      app,
      app.handOverStatuses(),
    );
    for (let round = 0; round < 2; round++) {
      lock.act((firmware) => app.touch(firmware));
      await this.refresh();
    }
  }
}
