import { text } from '../../server/contract/text.ts';

export const SYNC_HELP = {
  central_sync: [
    text(
      'An edge dials its centre, and keeps all that the centre has not confirmed. Its doors work with the link down.',
      '边缘节点主动连接中心平台，未经中心确认的数据会一直保留。连接中断时门禁照常工作。',
    ),
  ],
};
