import type { SerialSettings } from '../../drivers/equipment/streams.ts';
import type { Address } from '../../drivers/lock/instructions.ts';
import type { Profile } from '../../drivers/profiles/index.ts';
import type { ApplianceAddress } from '../appliance/client.ts';
import type { FleetMember } from '../fleet.ts';
import type { SimulatedGatewayOptions } from '../simulated-gateway.ts';

/** How the appliance and a unit reach each other. Units with the same one share a bus. */
export type Wiring =
  | ({ transport: 'tcp' | 'rtu-over-tcp' | 'udp' | 'dial-in' } & Address)
  | ({ transport: 'serial' } & SerialSettings);

export interface PlannedUnit {
  deviceNo: string;
  name?: string;
  profile: Profile;
  wiring: Wiring;
  address: number;
  community?: string;
  secret?: string;
  settings?: Record<string, number>;
}

export interface PlannedSite {
  code: string;
  name: string;
  locks: (FleetMember & { name?: string })[];
  gateways: SimulatedGatewayOptions[];
  equipment: PlannedUnit[];
}

/** All that is to be simulated, from whatever files. */
export interface Plan {
  appliance?: ApplianceAddress & { dockToken?: string };
  /** Those under which its fleets were registered. */
  prefixes?: string[];
  sites: PlannedSite[];
  keys: { deviceNo: string; secret: string; holder?: string }[];
}
