import type { Position } from '../contract/positions.ts';

export const CITY = '杭州 Hangzhou';
export const TIME_ZONE = 'Asia/Shanghai';

/** Where boundaries meet. Neighbours share these, so that they leave no gap and do not overlap. */
const MEETINGS = {
  wuchang: [120.07, 30.225],
  sandun: [120.08, 30.31],
  xiangfu: [120.14, 30.31],
  lake: [120.16, 30.25],
  wenyan: [120.12, 30.15],
  xianghu: [120.2, 30.14],
  beigan: [120.25, 30.2],
  river: [120.22, 30.25],
  qibao: [120.31, 30.28],
  qiaosi: [120.29, 30.34],
  jianqiao: [120.19, 30.31],
  banshan: [120.2, 30.39],
  renhe: [120.09, 30.42],
} satisfies Record<string, Position>;

const district = (name: string, ...corners: (keyof typeof MEETINGS | Position)[]) => ({
  name,
  corners: corners.map((corner): Position => (Array.isArray(corner) ? corner : MEETINGS[corner])),
});

/** The corners are sketched around the sites, and are not the real districts' boundaries. */
// biome-ignore format: a row for each
export const DISTRICTS = {
  xihu: district('西湖 Xihu', [120.01, 30.17], [120.06, 30.12], 'wenyan', 'lake', 'xiangfu', 'sandun', 'wuchang'),
  binjiang: district('滨江 Binjiang', 'wenyan', 'xianghu', 'beigan', 'river', 'lake'),
  yuhang: district('余杭 Yuhang', [119.95, 30.21], 'wuchang', 'sandun', 'renhe', [120.02, 30.45], [119.92, 30.42], [119.9, 30.29]),
  gongshu: district('拱墅 Gongshu', 'sandun', 'xiangfu', 'lake', 'jianqiao', 'banshan', 'renhe'),
  shangcheng: district('上城 Shangcheng', 'lake', 'river', 'qibao', 'qiaosi', 'jianqiao'),
  xiaoshan: district('萧山 Xiaoshan', 'xianghu', [120.24, 30.08], [120.38, 30.11], [120.45, 30.21], [120.41, 30.28], 'qibao', 'river', 'beigan'),
  linping: district('临平 Linping', 'jianqiao', 'qiaosi', [120.36, 30.38], [120.34, 30.47], [120.17, 30.49], 'renhe', 'banshan'),
};

export type District = keyof typeof DISTRICTS;
