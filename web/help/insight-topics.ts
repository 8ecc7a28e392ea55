import { text } from '../../server/contract/text.ts';
import { forHolders } from './point.ts';

const OPENS_ITS_LIST = text(
  'Every figure covers only the sites that you may see. Click a figure or a bar for the list that adds up to it.',
  '所有数字只统计您有权查看的站点；点击数字或柱条即可打开对应的明细列表。',
);

const FINDINGS = [
  text(
    'A finding is something to look into, and no alarm: nobody is notified. Each states its evidence.',
    '疑似异常用于提示核查，不属于告警，也不会发送通知；每条都附有判定依据。',
  ),
  forHolders(
    'findings:check',
    'Check a finding by saying what you found. One about your own opening is for someone else to check.',
    '填写核查结论即可完成核查；涉及本人开门的异常须由他人核查。',
  ),
  forHolders(
    'work-orders:create',
    'Open a status, tick its alarms and transfer them together. Each site gets one order.',
    '打开某个状态，勾选告警后可批量转工单，每个站点生成一张工单。',
  ),
];

export const INSIGHT_HELP = {
  dashboard: [OPENS_ITS_LIST, text('Star a site to keep it here.', '收藏站点后，它会显示在这里。')],
  data_statistics: [OPENS_ITS_LIST],
  two_data_statistics: [
    OPENS_ITS_LIST,
    text(
      'Days are those of the system’s time zone. An event that arrives late counts on the day it happened.',
      '按系统时区划分日期；补传的事件计入其实际发生的那一天。',
    ),
    text(
      'The export has every site and district. The monthly report is a PDF for one customer, in the console’s language.',
      '导出文件包含全部站点和区域；月度报告是面向单个客户的 PDF，语言与当前界面一致。',
    ),
  ],
  three_data_statistics: FINDINGS,
  Alarm_center_details: FINDINGS,
};
