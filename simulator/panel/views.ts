import type { Words } from '../../drivers/profiles/model.ts';
import type { Message } from '../world/messages.ts';

export type Link = 'online' | 'offline' | 'sleeping' | 'passive';

export type Trouble =
  'forced' | 'flood' | 'smoke' | 'mains' | 'network' | 'offline' | 'alarm' | 'open';

export interface SiteSummary {
  code: string;
  name: string;
  /** Its devices' numbers, to search by. */
  numbers: string[];
  /** The worst first. */
  troubles: Trouble[];
}

export interface DoorView {
  deviceNo: string;
  name?: string;
  isCabinet: boolean;
  link: Link;
  /** Why its last call failed. */
  fault?: string;
  gatewayNo?: string;
  bolt: 'locked' | 'unlocked' | 'jammed';
  /** Out of the frame, or on its way out. */
  isBoltBack: boolean;
  isObstructed: boolean;
  isOpen: boolean;
  isForced: boolean;
  isLockedDown: boolean;
  battery: number;
  /** How far its clock is ahead. Null while it has no time that it trusts. */
  skewS: number | null;
  /** Events that the appliance has not confirmed. */
  backlog: number;
  alarms: string[];
}

export interface GatewayView {
  deviceNo: string;
  link: Link;
  fault?: string;
  backlog: number;
}

export interface PointView {
  id: string;
  label: Words;
  value: number | null;
  unit?: string;
  state?: { label: Words; tone?: string };
  /** It is on or off, and can be thrown from the panel. */
  isSwitchable: boolean;
}

export interface EquipmentView {
  deviceNo: string;
  name?: string;
  model: Words;
  kind: string;
  isSilent: boolean;
  isAlarming: boolean;
  points: PointView[];
}

export interface KeyView {
  keyNo: string;
  holder?: string;
  /** Those of this site's doors for which it has a pass. The lock may know better. */
  passFor: string[];
  carrying: number;
}

export interface SiteView {
  code: string;
  name: string;
  hasMains: boolean;
  hasNetwork: boolean;
  flood: boolean;
  smoke: boolean;
  doors: DoorView[];
  gateways: GatewayView[];
  equipment: EquipmentView[];
  keys: KeyView[];
}

export interface About {
  consoleUrl?: string;
  hasDock: boolean;
  hasPhone: boolean;
}

/** The live stream's events, by name. Each but `messages` replaces the one before. */
export interface PanelEvents {
  about: About;
  sites: SiteSummary[];
  site: SiteView;
  messages: Message[];
}
