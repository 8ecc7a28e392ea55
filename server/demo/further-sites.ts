import type { District } from './districts.ts';
import type { DemoSite } from './estate.ts';

type Row = [name: string, longitude: number, latitude: number, more?: Partial<DemoSite>];

const TWO_DOORS = { locks: [{}, {}] };
const GATEWAY = { ...TWO_DOORS, hasGateway: true };

/** A name says whether it is a server room (机房) or a cross-box (光交箱). */
const BY_DISTRICT: Record<District, Row[]> = {
  xihu: [
    ['三墩机房 Sandun', 120.092, 30.302, { busyness: 2 }],
    ['蒋村光交箱 Jiangcun', 120.088, 30.268, { busyness: 2.5 }],
    ['灵隐光交箱 Lingyin', 120.104, 30.238, { busyness: 0.4 }],
    ['之江光交箱 Zhijiang', 120.108, 30.192],
    ['龙坞光交箱 Longwu', 120.042, 30.178, { busyness: 0.5, locks: [{ wornTo: 34 }] }],
  ],
  binjiang: [
    ['网商路光交箱 Wangshang Road', 120.186, 30.212, { busyness: 3.5, ...TWO_DOORS }],
    ['白马湖光交箱 Baima Lake', 120.196, 30.158, { busyness: 0.7 }],
  ],
  yuhang: [
    ['未来科技城机房 Future Sci-Tech City', 120.024, 30.278, { busyness: 4, ...TWO_DOORS }],
    ['闲林光交箱 Xianlin', 119.984, 30.232],
    ['老余杭光交箱 Old Yuhang', 119.938, 30.274, { busyness: 1.4 }],
    ['勾庄光交箱 Gouzhuang', 120.058, 30.336, { busyness: 1.6 }],
    ['长命光交箱 Changming', 119.992, 30.352, { busyness: 0.4, locks: [{ flaps: true }] }],
    ['安溪光交箱 Anxi', 120.022, 30.422, { busyness: 0.3 }],
  ],
  gongshu: [
    ['武林机房 Wulin', 120.162, 30.276, { priority: 'critical', ...TWO_DOORS }],
    ['拱宸桥机房 Gongchen Bridge', 120.139, 30.324, { busyness: 2.4 }],
    ['大关光交箱 Daguan', 120.158, 30.303, { busyness: 3, ...GATEWAY }],
    ['祥符光交箱 Xiangfu', 120.106, 30.334, { busyness: 1.3 }],
    ['石桥光交箱 Shiqiao', 120.181, 30.332],
    ['半山光交箱 Banshan', 120.178, 30.366, { busyness: 0.6 }],
    ['康桥光交箱 Kangqiao', 120.142, 30.378, { busyness: 0.8 }],
    ['谢村光交箱 Xiecun', 120.108, 30.388, { busyness: 0.4 }],
  ],
  shangcheng: [
    ['钱江新城机房 Qianjiang New City', 120.212, 30.258, { priority: 'high', ...TWO_DOORS }],
    ['东站机房 East Station', 120.214, 30.292, { busyness: 3.2, ...TWO_DOORS }],
    ['庆春光交箱 Qingchun', 120.184, 30.262, { busyness: 2.6 }],
    ['彭埠光交箱 Pengbu', 120.244, 30.282, { busyness: 1.2 }],
    ['笕桥光交箱 Jianqiao', 120.236, 30.312, { busyness: 0.8 }],
    ['九堡光交箱 Jiubao', 120.276, 30.314, { busyness: 1.5 }],
    ['七堡光交箱 Qibao', 120.284, 30.286, { busyness: 0.5 }],
  ],
  xiaoshan: [
    ['市心路机房 Shixin Road', 120.268, 30.172, { priority: 'high', ...TWO_DOORS }],
    ['机场机房 Airport', 120.418, 30.226, { busyness: 1.8 }],
    ['世纪城光交箱 Century City', 120.256, 30.238, { busyness: 3, ...GATEWAY }],
    ['宁围光交箱 Ningwei', 120.296, 30.222, { busyness: 1.4 }],
    ['新街光交箱 Xinjie', 120.326, 30.186],
    ['湘湖光交箱 Xianghu', 120.228, 30.134, { busyness: 0.7 }],
    ['蜀山光交箱 Shushan', 120.266, 30.112, { busyness: 0.5, locks: [{ wornTo: 47 }] }],
    ['新塘光交箱 Xintang', 120.312, 30.142, { busyness: 0.9 }],
    ['衙前光交箱 Yaqian', 120.386, 30.158, { busyness: 0.6 }],
    ['红山光交箱 Hongshan', 120.362, 30.226, { busyness: 0.4 }],
    [
      '南阳光交箱 Nanyang',
      120.392,
      30.264,
      { busyness: 0.5, locks: [{ surroundings: { primaryFeed: false, backupFeed: false } }] },
    ],
  ],
  linping: [
    ['临平机房 Linping', 120.298, 30.42, { priority: 'high', ...TWO_DOORS }],
    ['乔司机房 Qiaosi', 120.288, 30.358, { busyness: 1.5 }],
    ['南苑光交箱 Nanyuan', 120.322, 30.394, { busyness: 2 }],
    ['星桥光交箱 Xingqiao', 120.25, 30.388],
    ['丁桥光交箱 Dingqiao', 120.222, 30.352, { busyness: 1.2 }],
    ['崇贤光交箱 Chongxian', 120.172, 30.418, { busyness: 0.6 }],
    ['塘栖光交箱 Tangqi', 120.192, 30.47, { busyness: 0.7 }],
    ['东湖光交箱 Donghu', 120.272, 30.454, { busyness: 0.4 }],
  ],
};

export const FURTHER_SITES = Object.entries(BY_DISTRICT).flatMap(([district, rows]) =>
  rows.map(
    ([name, longitude, latitude, more]): DemoSite => ({
      name,
      type: name.includes('机房') ? 'server-room' : 'cross-box',
      district: district as District,
      longitude,
      latitude,
      locks: [{}],
      ...more,
    }),
  ),
);
