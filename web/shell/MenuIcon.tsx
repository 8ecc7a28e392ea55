import {
  type Icon,
  IconActivityHeartbeat,
  IconAlertTriangle,
  IconBell,
  IconBook2,
  IconBriefcase,
  IconBuildingBroadcastTower,
  IconDoor,
  IconFolder,
  IconHistory,
  IconKey,
  IconListDetails,
  IconLock,
  IconMail,
  IconMap,
  IconMenu2,
  IconPoint,
  IconSettings,
  IconShieldLock,
  IconSitemap,
  IconStar,
  IconStethoscope,
  IconUserCheck,
  IconUsers,
} from '@tabler/icons-react';
import type { MenuIcon as Name } from '../../server/contract/resources/menus.ts';

const ICONS: Record<Name, Icon> = {
  pulse: IconActivityHeartbeat,
  history: IconHistory,
  tower: IconBuildingBroadcastTower,
  lock: IconLock,
  key: IconKey,
  door: IconDoor,
  tree: IconSitemap,
  map: IconMap,
  briefcase: IconBriefcase,
  people: IconUsers,
  review: IconUserCheck,
  shield: IconShieldLock,
  menu: IconMenu2,
  log: IconListDetails,
  book: IconBook2,
  settings: IconSettings,
  mail: IconMail,
  stethoscope: IconStethoscope,
  bell: IconBell,
  warning: IconAlertTriangle,
  star: IconStar,
  folder: IconFolder,
};

export function MenuIcon({ name, size = 18 }: { name: Name | null; size?: number }) {
  const Shape = (name && ICONS[name]) ?? IconPoint;
  return <Shape size={size} stroke={1.7} />;
}
