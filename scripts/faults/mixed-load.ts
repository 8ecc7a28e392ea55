import { setTimeout as pause } from 'node:timers/promises';
import type { SimulatedLock } from '../../simulator/simulated-lock.ts';
import type { ApiClient } from '../bench/api-client.ts';
import type { Random } from './seeded-random.ts';

const LISTS = ['/open-records', '/alarms', '/locks', '/dashboard', '/operations?q=lock'];

/** People at the doors and at the console, all at once. A call may fail; what succeeded is noted. */
export class MixedLoad {
  /** How often each lock was asked to open, whatever the answer. */
  readonly unlocksAsked = new Map<string, number>();
  /** The ids of rows that the appliance said it had made. */
  readonly made = { commands: [] as string[], customers: [] as string[] };
  private isOn = false;
  private loops: Promise<void>[] = [];
  private named = 0;

  constructor(
    private readonly client: ApiClient,
    private readonly locks: SimulatedLock[],
    private readonly listed: { id: string; deviceNo: string }[],
    private readonly random: Random,
  ) {}

  start() {
    this.isOn = true;
    this.loops = [
      this.repeat(5, () => this.moveDoor()),
      this.repeat(250, () => this.flood()),
      this.repeat(100, () => this.unlock()),
      this.repeat(200, () => this.addCustomer()),
      this.repeat(200, () => this.client.call(this.oneOf(LISTS))),
    ];
  }

  async stop() {
    this.isOn = false;
    await Promise.all(this.loops);
    for (const lock of this.locks) lock.act((firmware) => firmware.senseDoor(false));
  }

  private async repeat(pauseMs: number, step: () => Promise<unknown> | unknown) {
    for (; this.isOn; await pause(pauseMs)) await Promise.resolve(step()).catch(() => {});
  }

  private oneOf<Item>(items: Item[]): Item {
    return items[this.random(items.length)] as Item;
  }

  /** One door in twenty is forced. */
  private moveDoor() {
    this.oneOf(this.locks).act((firmware) => {
      const opens = !firmware.bolt.doorOpen;
      if (opens && this.random(20) > 0) firmware.drawByHand('exit');
      firmware.senseDoor(opens);
    });
  }

  private flood() {
    const flood = this.random(4) === 0;
    this.oneOf(this.locks).act((firmware) => firmware.senseSurroundings({ flood }));
  }

  private async unlock() {
    const { id, deviceNo } = this.oneOf(this.listed);
    this.unlocksAsked.set(deviceNo, (this.unlocksAsked.get(deviceNo) ?? 0) + 1);
    const command = await this.client.call<{ id: string }>(`/locks/${id}/unlock`, {
      reason: 'Trial',
    });
    this.made.commands.push(command.id);
  }

  private async addCustomer() {
    const name = `Customer ${++this.named}`;
    this.made.customers.push((await this.client.call<{ id: string }>('/customers', { name })).id);
  }
}
