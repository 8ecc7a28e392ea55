import { holderOf } from '../../drivers/lock/holder.ts';
import { KeyFirmware } from '../../firmware/key.ts';
import { SimulatedDock, SimulatedPhone } from '../../simulator/carriers.ts';
import type { Appliance } from '../appliance.ts';
import { metresBetween } from '../contract/positions.ts';
import { updateRow } from '../db/row-write.ts';
import { newSecret } from '../system/secrets.ts';
import { KEYS } from './access.ts';
import { type Acting, actAs } from './acting.ts';
import { HOUR_MS, MINUTE_MS } from './calendar.ts';
import type { District } from './districts.ts';
import type { Door } from './doors.ts';
import type { DemoSite } from './estate.ts';
import { TECHNICIANS } from './people.ts';

const DOCK_NAME = '演示钥匙座 Demo key dock';
/** As the crow flies, through a city. */
const TRAVEL_M_PER_HOUR = 35_000;

export interface Technician {
  acting: Acting;
  district: District;
  key: KeyFirmware | undefined;
  phone: SimulatedPhone;
  /** What they mostly open doors with. */
  habit: 'key' | 'bluetooth';
  lastSeen?: { site: DemoSite; at: number };
}

/** The demo's technicians with their phones, all its keys, and their dock. */
export class Crew {
  readonly technicians: Technician[] = [];
  /** By number. */
  readonly keys = new Map<string, KeyFirmware>();
  dock: SimulatedDock | undefined;

  constructor(private readonly appliance: Appliance) {}

  /** Simulated keys and docks keep nothing between runs, so each gets a new secret. */
  async equip(supervisor: Acting, host: string) {
    await this.appliance.core.writes.run(async ({ db }) => {
      const issued = await db
        .selectFrom('keys')
        .select(['id', 'deviceNo'])
        .where('deviceNo', 'in', Object.keys(KEYS))
        .where('status', '=', 'activated')
        .where('deletedAt', 'is', null)
        .execute();
      for (const { id, deviceNo } of issued) {
        const secret = newSecret();
        await updateRow(db, 'keys', id, { publicKey: holderOf(secret).publicKey });
        this.keys.set(deviceNo, new KeyFirmware(secret, deviceNo));
      }
    });
    for (const [place, { username, district, keyNo }] of TECHNICIANS.entries()) {
      const acting = await actAs(this.appliance, host, username);
      const key = this.keys.get(keyNo);
      const habit = place % 2 === 0 ? 'key' : 'bluetooth';
      if (acting)
        this.technicians.push({ acting, district, key, habit, phone: new SimulatedPhone(acting) });
    }
    const path = `/api-tokens?q=${encodeURIComponent(DOCK_NAME)}`;
    for (const { id } of (await supervisor.call<{ items: { id: string }[] }>('GET', path)).items)
      await supervisor.call('DELETE', `/api-tokens/${id}`);
    const dock = { name: DOCK_NAME, roleId: 'role-dock' };
    const { token } = await supervisor.call<{ token: string }>('POST', '/api-tokens', dock);
    this.dock = new SimulatedDock({ origin: supervisor.origin, token });
  }

  async sync(key: KeyFirmware) {
    await this.dock?.sync(key, 90);
    return key;
  }

  /** Those of its district who have had the time to get there since their last door. */
  within({ site }: Door): Technician[] {
    const now = this.appliance.core.clock.now();
    return this.technicians.filter(({ district, lastSeen }) => {
      if (district !== site.district) return false;
      if (!lastSeen) return true;
      return (
        metresApart(lastSeen.site, site) <= ((now - lastSeen.at) / HOUR_MS) * TRAVEL_M_PER_HOUR
      );
    });
  }

  arrive(technician: Technician, { site }: Door) {
    technician.lastSeen = { site, at: this.appliance.core.clock.now() };
  }

  /** Their key or their phone, refreshed first unless it has a pass for this door. */
  async bearerFor(technician: Technician, method: 'key' | 'bluetooth', { deviceNo }: Door) {
    const { acting, phone, key } = technician;
    const bearer = (method === 'key' && key) || phone.app;
    const soon = this.appliance.core.clock.now() + MINUTE_MS;
    const isReady = bearer.passes.some(
      ({ message: { locks, notAfter } }) => soon < notAfter && locks.includes(deviceNo),
    );
    if (isReady) return bearer;
    if (bearer === key) return this.sync(key);
    await acting.signInAgain();
    await phone.refresh();
    return bearer;
  }
}

export const metresApart = (one: DemoSite, other: DemoSite) =>
  metresBetween([one.longitude, one.latitude], [other.longitude, other.latitude]);
