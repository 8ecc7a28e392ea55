import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { setTimeout as pause } from 'node:timers/promises';
import { generate, parser } from 'mqtt-packet';
import { upTopic } from '../../drivers/lock/topics.ts';
import type { ApplianceProcess } from './appliance-process.ts';

export const KEY_NO = 'K0000001';
const VISIT = ['unlocked', 'door-opened', 'door-closed', 'locked'];

/** A lock that reports one visit after another, as fast as it is acknowledged. */
export class LoadLock {
  acknowledged = 0;
  private seq = 0;
  /** When each event in flight was sent. The broker acknowledges in order. */
  private readonly sentAt: number[] = [];
  private onAcknowledged = () => {};
  private onCut = () => {};

  private constructor(
    private readonly socket: Socket,
    private readonly topic: string,
    private readonly epoch: number,
  ) {}

  /** Adds this many locks at one site, and a key that may open them, and connects them. */
  static async register(appliance: ApplianceProcess, count: number): Promise<LoadLock[]> {
    const site = {
      name: 'Benchmark',
      code: 'BENCH',
      type: 'server-room',
      longitude: 120,
      latitude: 30,
    };
    const { id: siteId } = await appliance.call<{ id: string }>('/sites', site);
    const person = { username: 'fitter', name: 'Fitter', roleId: 'role-visitor' };
    const { id: holderId } = await appliance.call<{ id: string }>('/accounts', person);
    await appliance.call('/keys', { deviceNo: KEY_NO, holderId });
    const task = {
      name: 'Benchmark',
      userIds: [holderId],
      siteIds: [siteId],
      endsAt: '2099-01-01T00:00:00Z',
    };
    await appliance.call('/authorizations', task);
    const locks: LoadLock[] = [];
    for (let number = 1; number <= count; number++) {
      const deviceNo = `BENCH${String(number).padStart(5, '0')}`;
      const { secret } = await appliance.call<{ secret: string }>('/locks', {
        deviceNo,
        type: 'A1901',
        siteId,
      });
      locks.push(await LoadLock.connect(appliance.mqttPort, deviceNo, secret));
    }
    return locks;
  }

  static async connect(port: number, deviceNo: string, secret: string, epoch = 1) {
    const socket = connect({ host: '127.0.0.1', port, noDelay: true });
    const lock = new LoadLock(socket, upTopic(deviceNo), epoch);
    const packets = parser();
    socket.on('data', (bytes) => packets.parse(bytes));
    socket.on('error', () => {}).on('close', () => lock.onCut());
    socket.write(
      generate({
        cmd: 'connect',
        protocolVersion: 4,
        clientId: deviceNo,
        username: deviceNo,
        password: Buffer.from(secret),
      }),
    );
    const [connack] = await Promise.race([once(packets, 'packet'), once(socket, 'close')]);
    if (connack.returnCode !== 0) throw new Error(`${deviceNo} was refused`);
    packets.on('packet', ({ cmd }) => cmd === 'puback' && lock.onAcknowledged());
    return lock;
  }

  /** Keeps `inFlight` events unacknowledged while `goesOn`, noting how long each one waited. */
  run(inFlight: number, goesOn: () => boolean, waitsMs: number[]): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.socket.destroyed) return reject(new Error('the appliance cut a lock off'));
      this.onCut = () => reject(new Error('the appliance cut a lock off'));
      this.onAcknowledged = () => {
        const now = performance.now();
        this.acknowledged++;
        waitsMs.push(now - (this.sentAt.shift() ?? now));
        if (goesOn()) this.send();
        else if (this.sentAt.length === 0) resolve();
      };
      for (let count = 0; count < inFlight; count++) this.send();
    });
  }

  /** One event at a time with a pause between them, which shows stalls without being a load itself. */
  async runSpaced(pauseMs: number, goesOn: () => boolean, waitsMs: number[]) {
    while (goesOn()) {
      await this.run(1, () => false, waitsMs);
      await pause(pauseMs);
    }
  }

  /** Resolves when the appliance has acknowledged it. */
  raise(alarm: string): Promise<void> {
    return new Promise((resolve) => {
      this.onAcknowledged = resolve;
      this.send({ type: 'alarm', alarm, active: true });
    });
  }

  close() {
    this.socket.destroy();
  }

  private send(instead?: object) {
    const type = VISIT[this.seq++ % VISIT.length];
    const event = {
      type,
      epoch: this.epoch,
      seq: this.seq,
      ts: Date.now(),
      boot: '5f1c0a9e7b3d2c48',
      uptimeMs: Math.round(performance.now()),
      ...(type === 'unlocked' && { method: 'key', keyNo: KEY_NO }),
      ...instead,
    };
    const messageId = (this.seq % 65_535) + 1;
    this.sentAt.push(performance.now());
    if (!this.socket.writableCorked) {
      this.socket.cork();
      process.nextTick(() => this.socket.uncork());
    }
    this.socket.write(
      generate({
        cmd: 'publish',
        topic: this.topic,
        payload: JSON.stringify(event),
        qos: 1,
        messageId,
        retain: false,
        dup: false,
      }),
    );
  }
}

/** Every lock sends as fast as it is acknowledged, for this long. */
export async function saturate(locks: LoadLock[], inFlight: number, spanMs: number) {
  const waitsMs: number[] = [];
  const began = performance.now();
  const goesOn = () => performance.now() < began + spanMs;
  await Promise.all(locks.map((lock) => lock.run(inFlight, goesOn, waitsMs)));
  return { perSecond: (waitsMs.length * 1000) / (performance.now() - began), waitsMs };
}

/** The locks take turns to send one event, on time whether or not earlier ones were acknowledged. */
export async function sendSteadily(locks: LoadLock[], perSecond: number, goesOn: () => boolean) {
  const waitsMs: number[] = [];
  const unanswered = new Map<LoadLock, Promise<void>>();
  const began = performance.now();
  for (let sent = 0; goesOn(); await pause(1))
    for (; sent < ((performance.now() - began) * perSecond) / 1000; sent++) {
      const lock = locks[sent % locks.length];
      if (lock)
        unanswered.set(
          lock,
          lock.run(1, () => false, waitsMs),
        );
    }
  await Promise.all(unanswered.values());
  return waitsMs;
}
