import { randomBytes } from 'node:crypto';
import type { Clock } from '../../drivers/clock.ts';
import { KeyFirmware } from '../../firmware/key.ts';
import type { ApplianceClient, Row } from '../appliance/client.ts';
import { SimulatorFault } from '../fault.ts';
import { Registrar } from '../registering/registrar.ts';
import type { Site } from '../world/site.ts';
import type { World } from '../world/world.ts';

const LOOK_EVERY_MS = 250;
const TASK_LIFE_MS = 24 * 3_600_000;

export interface StageParts {
  world: World;
  site: Site;
  client: ApplianceClient;
  clock: Clock;
  signal?: AbortSignal;
}

/** One run of a scenario: a simulated site, its rows at the appliance, and the keys that the run has issued. */
export class Stage {
  readonly registrar: Registrar;
  /** The numbers of the keys that it has issued, by what the scenario calls them. */
  private readonly issued = new Map<string, string>();
  private readonly rows = new Map<string, Row>();

  constructor(readonly parts: StageParts) {
    this.registrar = new Registrar(parts.client);
  }

  async rowOf(resource: 'locks' | 'gateways' | 'controllers' | 'keys', deviceNo: string) {
    const name = `${resource} ${deviceNo}`;
    const row =
      this.rows.get(name) ?? (await this.parts.client.find(resource, 'deviceNo', deviceNo));
    if (!row) throw new SimulatorFault(`the appliance lists no ${deviceNo} among its ${resource}`);
    this.rows.set(name, row);
    return row;
  }

  lockRow(choice?: string | number) {
    return this.rowOf('locks', this.parts.site.door(choice).lock.firmware.deviceNo);
  }

  /** Those of the site's devices that are simulated. Real ones may stand beside them. */
  async deviceRows(): Promise<Row[]> {
    const { doors, gateways, equipment } = this.parts.site;
    return Promise.all([
      ...doors.map(({ lock }) => this.rowOf('locks', lock.firmware.deviceNo)),
      ...gateways.map(({ deviceNo }) => this.rowOf('gateways', deviceNo)),
      ...equipment.map(({ deviceNo }) => this.rowOf('controllers', deviceNo)),
    ]);
  }

  async siteId(): Promise<string> {
    const [first] = await this.deviceRows();
    if (!first?.siteId) throw new SimulatorFault(`${first?.deviceNo} has no site at the appliance`);
    return `${first.siteId}`;
  }

  keyNo(called: string): string {
    return this.issued.get(called) ?? called;
  }

  /** A key of this run alone, so that it can be lost. Its task names only the simulated doors. */
  async issueKey(called: string, withTask: boolean) {
    const { registrar } = this;
    const { world, site, clock } = this.parts;
    if (this.issued.has(called)) throw new SimulatorFault(`the key “${called}” is issued already`);
    const deviceNo = `SIMKEY${randomBytes(4).toString('hex').toUpperCase()}`;
    const key = await registrar.add('keys', {
      deviceNo,
      holderId: (await registrar.keyHolder()).id,
    });
    const locks = await Promise.all(site.doors.map((_, place) => this.lockRow(place + 1)));
    if (withTask)
      await registrar.add('authorizations', {
        name: `模拟场景 Simulated scenario ${deviceNo}`,
        ...{
          keyIds: [key.id],
          lockIds: locks.map(({ id }) => id),
          byScan: false,
          byBluetooth: false,
        },
        endsAt: new Date(clock.now() + TASK_LIFE_MS).toISOString(),
      });
    this.issued.set(called, deviceNo);
    world.parts.keys.set(deviceNo, { firmware: new KeyFirmware(`${key.secret}`, deviceNo) });
    await world.perform(site.code, { do: 'dock-key', key: deviceNo });
  }

  /** Returns what could not be deleted, and why. */
  withdrawKeys(): Promise<string[]> {
    for (const deviceNo of this.issued.values()) this.parts.world.parts.keys.delete(deviceNo);
    return this.registrar.takeBack();
  }

  /** Asks until the answer is yes, or the time is up. */
  async within(seconds: number, holds: () => boolean | Promise<boolean>): Promise<boolean> {
    const { clock, signal } = this.parts;
    const deadline = clock.elapsed() + seconds * 1000;
    for (;;) {
      if (await holds()) return true;
      if (signal?.aborted) throw new SimulatorFault('it was stopped');
      if (clock.elapsed() >= deadline) return false;
      await new Promise<void>((resolve) => clock.after(LOOK_EVERY_MS, resolve));
    }
  }
}
