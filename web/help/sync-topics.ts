import { text } from '../../server/contract/text.ts';
import { forHolders } from './point.ts';

export const SYNC_HELP = {
  central_sync: [
    text(
      'An edge dials its centre, and keeps all that the centre has not confirmed. Its doors work with the link down.',
      '边缘节点主动连接中心平台，未经中心确认的数据会一直保留。连接中断时门禁照常工作。',
    ),
    forHolders(
      'sync:edit',
      'Add an edge at the centre, which shows its token once. Then choose “Join a centre” on this screen at the edge.',
      '先在中心平台新增节点，令牌只显示一次；再到节点的本页面点击“接入中心平台”。',
    ),
    text(
      'At a centre, the picker in the header narrows lists, figures and maps to one edge, and says where new devices and imports go.',
      '在中心平台，页面顶部的节点选择器可将列表、统计和地图限定到一个节点，并决定新增设备和导入数据的归属。',
    ),
    text(
      'An action on an edge’s row is pending until that edge confirms, and loses to a change made there first. Revocations and lockdowns always win. An unlock is never queued.',
      '对节点数据的操作需等待节点确认；若节点已先行修改，则以节点为准。撤销和封控始终生效，开锁指令从不排队。',
    ),
    text(
      'Two rows with one code or user name are both kept, and listed under Clashes. Rename either, or keep both.',
      '编号或用户名相同的两条数据都会保留，并列入“重名冲突”。可为任一方改名，也可均予保留。',
    ),
  ],
};
