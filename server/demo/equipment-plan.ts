import { SITES } from './estate.ts';
import type { Load } from './meters.ts';

export interface DemoDevice {
  profile: string;
  name: string;
  /** Its place among the demo's sites. */
  site: number;
  way?: 'rtu-over-tcp' | 'dial-in';
  /** What is not as usual. */
  state?: Record<string, number>;
  /** It has answered nothing for this long. */
  deadHours?: number;
  /** It was silent from and until this many hours ago. */
  gapHours?: [number, number];
  /** Their names, by DO from 1. */
  relays?: string[];
  /** The name of a door whose strike is on the next DO, and whose contact is on DI 1. */
  door?: string;
  /** What a meter measures. */
  load?: Load;
}

const cooler = (site: number, profile: string, more: Partial<DemoDevice> = {}): DemoDevice => ({
  site,
  profile,
  name: '1 号空调 Air conditioner 1',
  ...more,
});

const meter = (siteName: string, meanKw: number, exposure: number): DemoDevice => ({
  site: SITES.findIndex(({ name }) => name.includes(siteName)),
  profile: 'eastron-sdm630',
  name: '总电表 Main meter',
  load: { meanKw, exposure },
});

export const EQUIPMENT: DemoDevice[] = [
  {
    site: 0,
    profile: 'reference-fsu-tcp',
    name: '动环主机 FSU',
    way: 'dial-in',
    relays: ['机房照明 Room light'],
  },
  { site: 0, profile: 'vertiv-netsure', name: '开关电源 DC plant', gapHours: [15, 12] },
  { site: 0, profile: 'seplos-bms', name: '1 号电池组 Battery 1' },
  cooler(0, 'reference-air-conditioner'),
  { site: 0, profile: 'xy-md02', name: '温湿度 Room sensor', way: 'rtu-over-tcp' },
  meter('Wensan', 14.5, 0.9),
  {
    site: 0,
    profile: 'waveshare-relay-inputs',
    name: '继电器板 Relay board',
    way: 'rtu-over-tcp',
    relays: ['排风扇 Exhaust fan', '塔灯 Tower light', '路由器电源 Router power'],
    door: '油机房 Generator room',
    state: { di1: 1 },
  },
  {
    site: 1,
    profile: 'reference-fsu-snmp',
    name: '动环主机 FSU',
    state: { flood: 1 },
    relays: ['排水泵 Sump pump'],
  },
  { site: 1, profile: 'huawei-smu', name: '开关电源 DC plant' },
  cooler(1, 'danfoss-ekc'),
  cooler(2, 'envicool', { way: 'rtu-over-tcp' }),
  { site: 3, profile: 'xy-md02', name: '温湿度 Cabinet sensor', deadHours: 5 },
  { site: 4, profile: 'eltek-smartpack', name: '开关电源 DC plant' },
  { site: 4, profile: 'ups-rfc1628', name: '不间断电源 UPS' },
  cooler(4, 'reference-air-conditioner'),
  { site: 5, profile: 'ydt-dc-plant', name: '直流屏 DC panel' },
  { site: 5, profile: 'pylontech-bms', name: '锂电池组 Battery' },
  cooler(6, 'ydt-air-conditioner'),
  meter('Huanglong', 7.8, 1.1),
  meter('Jiangling', 12.2, 0.8),
  meter('Cangqian', 5.1, 1.3),
  meter('Future', 9.4, 1),
  meter('Wulin', 17.6, 0.7),
  meter('Qianjiang', 10.7, 1),
  meter('Shixin', 6.5, 1.2),
  meter('Airport', 2.9, 1.7),
  meter('Linping', 4.2, 1.4),
];

export const equipmentNoOf = (place: number) => `DEMOEQ${String(place + 1).padStart(3, '0')}`;
