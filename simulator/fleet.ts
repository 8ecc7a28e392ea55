import { type Cancel, type Clock, every } from '../drivers/clock.ts';
import type { Surroundings } from '../firmware/sensors.ts';
import { between, pick } from './chance.ts';
import { messageOf } from './fault.ts';
import { LockHost } from './lock-host.ts';
import { SimulatedGateway, type SimulatedGatewayOptions } from './simulated-gateway.ts';
import { SimulatedLock, type SimulatedLockOptions } from './simulated-lock.ts';
import { attendDoor } from './visitor.ts';

const WEATHER_EVERY_MS = 3000;

export interface FleetMember extends SimulatedLockOptions {
  surroundings?: Partial<Surroundings>;
  passive?: boolean;
  /** The gateway that it is wired to. */
  gatewayNo?: string;
}

/** Simulated locks of every kind of connection, with their gateways. */
export class Fleet {
  readonly locks = new Map<string, LockHost>();
  readonly gateways: Map<string, SimulatedGateway>;
  private readonly activities: Cancel[] = [];
  private isStopped = false;

  constructor(
    private readonly members: FleetMember[],
    gateways: SimulatedGatewayOptions[],
    private readonly clock: Clock,
  ) {
    this.gateways = new Map(
      gateways.map((own) => [own.deviceNo, new SimulatedGateway(own, clock)]),
    );
    for (const member of members) {
      const Kind = member.passive || member.gatewayNo ? LockHost : SimulatedLock;
      this.locks.set(member.deviceNo, new Kind(member, clock));
    }
  }

  /** Resolves once every device that has a connection is online, and has been told the time. */
  async connect() {
    const naming = (deviceNo: string) => (cause: Error) => {
      throw new Error(`${deviceNo}: ${messageOf(cause)}`, { cause });
    };
    const calls = [...this.gateways].map(([deviceNo, gateway]) =>
      gateway.connect().catch(naming(deviceNo)),
    );
    // A gateway that fails keeps trying, so its locks are wired to it and the others call all the same.
    await Promise.allSettled(calls);
    if (this.isStopped) return;
    await Promise.all([
      ...calls,
      ...this.members.map(async ({ deviceNo, gatewayNo = '' }) => {
        const [lock, gateway] = [this.locks.get(deviceNo), this.gateways.get(gatewayNo)];
        if (lock instanceof SimulatedLock) await lock.connect().catch(naming(deviceNo));
        else if (lock && gateway) await gateway.plug(lock).catch(naming(deviceNo));
        else return;
        await lock.until(({ time }) => time.trusted);
      }),
    ]);
  }

  /** The appliance has stored all that the connected devices have sent. */
  get isSettled(): boolean {
    for (const lock of this.locks.values())
      if (lock instanceof SimulatedLock && !lock.isSettled) return false;
    return [...this.gateways.values()].every(({ isSettled }) => isSettled);
  }

  /** Lets every device catch up with the clock, and send its status if one is due. */
  catchUp() {
    for (const device of [...this.gateways.values(), ...this.locks.values()]) device.act();
  }

  /** From now on each has its surroundings, temperatures wander, and someone enters each unlocked door. */
  liven(stayMsAt?: (lock: LockHost) => number | undefined) {
    for (const { deviceNo, surroundings = {} } of this.members)
      this.locks.get(deviceNo)?.act((firmware) => firmware.senseSurroundings(surroundings));
    for (const lock of this.locks.values()) {
      const stayMs = () => stayMsAt?.(lock) ?? between(6000, 12_000);
      this.activities.push(attendDoor(lock, this.clock, { reachMs: 1500, stayMs }));
    }
    this.activities.push(
      every(this.clock, WEATHER_EVERY_MS, () => {
        const { deviceNo = '', surroundings } = pick(this.members) ?? {};
        const temperature = (surroundings?.temperature ?? 23) + between(-1, 1);
        this.locks.get(deviceNo)?.act((firmware) => firmware.senseSurroundings({ temperature }));
      }),
    );
  }

  stop() {
    this.isStopped = true;
    for (const cancel of this.activities) cancel();
    for (const device of [...this.gateways.values(), ...this.locks.values()]) device.stop();
  }
}
