import { text } from '../../server/contract/text.ts';
import { forHolders } from './point.ts';

export const HEALTH_HELP = {
  system_health: [
    text(
      'A check that is not well is also an alarm, so notification rules can tell someone of it.',
      '任何一项检查异常都会同时产生告警，可通过通知规则告知相关人员。',
    ),
    forHolders(
      'upkeep:edit',
      'A backup holds the key to every door. Set a passphrase, and keep a copy of both away from this box.',
      '备份中含有可开启所有门锁的密钥。请设置加密口令，并将备份和口令都保存在本机之外。',
    ),
    text(
      'Door records, alarms and the journal are kept for ever unless Retention says otherwise.',
      '门禁记录、告警和日志链默认永久保留，可在“数据保留”中设置期限。',
    ),
    text(
      'A box that has died cannot say so. Give the heartbeat the address of a service that warns you when its calls stop.',
      '停机的设备无法自行报警。请为心跳设置一个外部服务地址，由该服务在心跳中断时提醒您。',
    ),
  ],
};
