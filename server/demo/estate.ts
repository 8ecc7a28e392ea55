import type { LockType } from '../../firmware/models.ts';
import type { Surroundings } from '../../firmware/sensors.ts';
import type { District } from './districts.ts';
import { FIRST_SITES } from './first-sites.ts';
import { FURTHER_SITES } from './further-sites.ts';

/** What sets one lock apart from a healthy one with a connection of its own. */
export interface Quirks {
  surroundings?: Partial<Surroundings>;
  passive?: boolean;
  sleepS?: number;
  obstructed?: boolean;
  /** These three each happened once in the past. */
  clockAheadMs?: number;
  brokenInto?: boolean;
  byHand?: 'exit' | 'mechanical';
  goesOffline?: boolean;
  /** Its link has come and gone all through the last day. */
  flaps?: boolean;
  /** Its battery has been losing charge for weeks, and is now at this percentage. */
  wornTo?: number;
  /** It has only just been fitted: nobody visits it. */
  isNew?: boolean;
}

export interface DemoSite {
  name: string;
  type: 'server-room' | 'cross-box';
  district: District;
  longitude: number;
  latitude: number;
  status?: string;
  priority?: string;
  secondApproval?: boolean;
  lockedDown?: boolean;
  hasGateway?: boolean;
  /** How often it is visited, where 1 is usual. */
  busyness?: number;
  /** One for each of its doors. */
  locks: Quirks[];
}

export const DOORS: Record<DemoSite['type'], { type: LockType; names: string[] }> = {
  'server-room': {
    type: 'A1901',
    names: ['正门 Main door', '电池室 Battery room', '后门 Rear door'],
  },
  'cross-box': { type: 'A1865', names: ['前门 Front', '后门 Back'] },
};

/** An invented estate, placed in a real city so that its coordinates mean something. */
export const SITES: DemoSite[] = [...FIRST_SITES, ...FURTHER_SITES];

/** Doors are opened there only under a work order. */
export const isPriority = ({ priority }: DemoSite) => priority !== undefined;
