import snmp from 'net-snmp';
import { declaredId } from '../../drivers/profiles/model.ts';
import type { SnmpProfile } from '../../drivers/profiles/snmp/model.ts';
import { STANDARD_TRAPS } from '../../drivers/profiles/snmp/traps.ts';
import { SYS_UPTIME } from '../../drivers/snmp/objects.ts';
import type { Served } from './ports.ts';
import { type AgentOptions, type Lapse, ObjectTree, serveAgent } from './snmp-agent.ts';
import { held, holdersOf, objectsOf } from './snmp-objects.ts';
import type { EmulatedUnit } from './unit.ts';

export interface SnmpOptions extends AgentOptions {
  /** On loopback. Traps leave from the agent's own port. */
  trapsTo?: { port: number };
  /** In hundredths of a second. An hour unless given, so that a restart shows at once. */
  uptimeTicks?: number;
}

export interface ServedSnmp extends Served {
  port: number;
  /** Its uptime begins again, and it sends a cold-start trap. Its points keep their values. */
  restart(lapse?: Lapse): void;
}

const SYS_DESCR = '1.3.6.1.2.1.1.1.0';
const COLD_START = `${STANDARD_TRAPS}.1`;

/** Puts a unit of any SNMP profile on a UDP port. */
export async function serveSnmp(
  unit: EmulatedUnit<SnmpProfile>,
  options: SnmpOptions = {},
): Promise<ServedSnmp> {
  const { clock, profile } = unit;
  const { trapsTo, uptimeTicks = 360_000 } = options;
  let bootedAt = clock.elapsed() - 10 * uptimeTicks;
  const ticks = () => Math.round((clock.elapsed() - bootedAt) / 10) % 2 ** 32;

  const plant = () => ({
    size: unit.values.size,
    tree: new ObjectTree(
      new Map([
        [SYS_DESCR, { read: () => held(`Emulated ${profile.name['en-US']}`) }],
        [SYS_UPTIME, { read: () => ({ type: snmp.ObjectType.TimeTicks, value: ticks() }) }],
        ...objectsOf(unit),
      ]),
    ),
  });
  let planted = plant();
  /** Made afresh when rows have come or gone. */
  const tree = () => {
    if (planted.size !== unit.values.size) planted = plant();
    return planted.tree;
  };

  const agent = await serveAgent(() => (unit.silent ? undefined : tree()), clock, options);
  const sendTrap = (oid: string, objects: string[]) => {
    if (!trapsTo || unit.silent) return;
    const varbinds = objects.map((object) => tree().get(object));
    // The library takes an uptime of 0 for none.
    agent.sendTrap(trapsTo.port, oid, varbinds, ticks() || 1);
  };
  const unwatch = unit.watch((changed) => {
    for (const { oid, points } of profile.traps ?? []) {
      if (!points?.includes(declaredId(changed))) continue;
      const holders = holdersOf(unit).filter(({ id }) => id === changed);
      sendTrap(
        oid,
        holders.map(({ point, suffix }) => point.oid + suffix),
      );
    }
  });

  return {
    port: agent.port,
    restart(lapse) {
      bootedAt = clock.elapsed();
      agent.reboot(lapse);
      sendTrap(COLD_START, []);
    },
    stop() {
      unwatch();
      return agent.stop();
    },
  };
}
