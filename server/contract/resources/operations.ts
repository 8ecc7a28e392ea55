import { plainOptions } from '../fields.ts';
import { UPDATE_ACTIONS } from '../firmware.ts';
import { defineResource, type Resource, type RowOf } from '../resource.ts';
import { type Text, text } from '../text.ts';
import { ORDER_ACTIONS } from '../work.ts';

const ACTIONS = {
  read: text('Read', '查看'),
  created: text('Add', '新增'),
  updated: text('Edit', '修改'),
  deleted: text('Delete', '删除'),
  imported: text('Import', '导入'),
  exported: text('Export', '导出'),
  'boundary-changed': text('Change boundary', '修改边界'),
  replaced: text('Replace lock', '更换电子锁'),
  unlock: text('Remote unlock', '远程开锁'),
  scan: text('Unlock by scan', '扫码开锁'),
  override: text('Override a lockdown', '豁免封控开锁'),
  'unlock-requested': text('Ask to unlock', '申请远程开锁'),
  'unlock-approved': text('Approve an unlock', '复核通过开锁'),
  'unlock-declined': text('Decline an unlock', '否决开锁'),
  'passes-issued': text('Fetch passes', '领取凭证'),
  'io-configured': text('Configure DI/DO', '下发 DI/DO 配置'),
  'parameters-synced': text('Sync parameters', '同步参数配置'),
  'parameters-cancelled': text('Cancel parameters', '取消参数配置'),
  'equipment-set': text('Set a device', '下发设备参数'),
  'connection-tested': text('Test a connection', '测试连接'),
  'relay-switched': text('Switch a relay', '控制继电器'),
  fingerprint: text('Fingerprint', '指纹管理'),
  'camera-previewed': text('Watch a camera', '实时预览'),
  'camera-captured': text('Take a picture', '抓拍'),
  'camera-recorded': text('Record a clip', '录像'),
  'alarm-acknowledged': text('Review an alarm', '查阅告警'),
  'alarm-processed': text('Process an alarm', '处理告警'),
  'alarm-lifted': text('Lift an alarm', '解除告警'),
  'alarm-shelved': text('Shelve an alarm', '搁置告警'),
  'finding-checked': text('Check a finding', '核查异常'),
  'statistics-exported': text('Export statistics', '导出统计数据'),
  'alarm-unshelved': text('Unshelve an alarm', '取消搁置'),
  resent: text('Send again', '重新发送'),
  ...ORDER_ACTIONS,
  ...UPDATE_ACTIONS,
  'audit-exported': text('Audit export', '审计导出'),
  'chain-checked': text('Check the journal', '校验日志链'),
  'backed-up': text('Back up', '备份'),
  'backup-downloaded': text('Download a backup', '下载备份'),
  'backup-restored': text('Restore a backup', '恢复备份'),
  'restore-reviewed': text('Review access after a restore', '恢复后复核权限'),
  'clock-confirmed': text('Confirm the clock', '确认系统时钟'),
  'key-rotated': text('New signing key', '更换签名密钥'),
  'aged-out': text('Remove old data', '清理过期数据'),
  'support-bundle': text('Support bundle', '导出诊断包'),
  'secret-issued': text('New device secret', '重置设备密钥'),
  'signed-in': text('Sign in', '登录'),
  'signed-out': text('Sign out', '退出登录'),
  'password-changed': text('Change password', '修改密码'),
  'password-reset': text('Reset password', '重置密码'),
  'reset-requested': text('Ask for a reset link', '申请重置链接'),
  'email-activated': text('Activate email', '激活邮箱'),
  'totp-enabled': text('Turn on two-step sign-in', '开启两步验证'),
  'totp-disabled': text('Turn off two-step sign-in', '关闭两步验证'),
  'recovery-codes-issued': text('New recovery codes', '重新生成恢复码'),
  'recovery-code-used': text('Use a recovery code', '使用恢复码'),
  'photo-changed': text('Change photo', '更换照片'),
  erased: text('Erase personal data', '清除个人数据'),
  reviewed: text('Review', '审核'),
  mail: text('Send mail', '发送邮件'),
  'token-issued': text('New token', '重新生成令牌'),
  'token-revoked': text('Revoke its token', '吊销令牌'),
  'handed-over': text('Hand sites over', '分配站点'),
  'request-withdrawn': text('Withdraw a request', '撤回请求'),
  'rows-retried': text('Retry rows set aside', '重试搁置数据'),
  'clashes-kept': text('Keep both of a clash', '保留重名数据'),
};

const CAUSES = {
  'wrong-password': text('Wrong password', '密码错误'),
  'unknown-user': text('No such user name', '用户名不存在'),
  'wrong-otp': text('Wrong authenticator code', '动态验证码错误'),
  throttled: text('Too many failed attempts', '失败次数过多'),
  'account-disabled': text('The account is disabled', '账号已停用'),
  'account-expired': text('The visit is over', '访客账号已过期'),
  'company-suspended': text('The company is suspended', '所属单位已冻结'),
  forbidden: text('No permission', '没有权限'),
  'beyond-own-rights': text('Beyond their own rights or scope', '超出自身权限或范围'),
  'not-found': text('Out of scope, or no longer there', '超出范围或已不存在'),
  'last-administrator': text('It is the last administrator', '不能移除最后一名管理员'),
  'device-offline': text('The device is offline', '设备已离线'),
  'device-disabled': text('The device is disabled or retired', '设备已停用或已报废'),
  'not-confirmed': text('The device did not confirm it', '设备未确认'),
  'many-refusals': text(
    'Refused many more times; not all are logged',
    '多次被拒绝，其余未逐条记录',
  ),
  'mail-failed': text('The mail server did not take it', '邮件服务器未接收'),
};

export type Action = keyof typeof ACTIONS;
export type Cause = keyof typeof CAUSES;

/** One field's value before and after, as people read it. */
export interface FieldChange<Words = string> {
  field: string;
  label: Words;
  before: Words | null;
  after: Words | null;
}

export const SETTINGS_NOUNS = {
  'sys-config': text('System configuration', '系统配置'),
  'email-config': text('Email configuration', '邮件配置'),
  map: text('Map file', '地图文件'),
  upkeep: text('System health', '系统健康'),
  'sync-link': text('Link to the centre', '中心平台连接'),
};

const capitalised = (noun: Text) =>
  text(
    noun['en-US'].replace(/^./, (letter) => letter.toUpperCase()),
    noun['zh-CN'],
  );

/** The log is about every other resource, so it is declared from their list. */
export function declareOperations(others: readonly Resource[]) {
  const kinds: Record<string, Text> = {
    ...Object.fromEntries(others.map(({ name, noun }) => [name, capitalised(noun)])),
    ...SETTINGS_NOUNS,
    operations: text('Operation log', '操作日志'),
  };
  return defineResource({
    name: 'operations',
    noun: text('log entry', '日志'),
    titleField: 'action',
    sort: '-at',
    marks: { view: ['operations:view'] },
    columns: ['at', 'actorId', 'action', 'resource', 'targetName', 'changes', 'outcome', 'address'],
    fields: {
      at: { kind: 'time', filter: true, label: text('Time', '时间') },
      actorId: {
        kind: 'reference',
        resource: 'accounts',
        nameField: 'actorName',
        filter: true,
        label: text('Who', '操作人'),
      },
      address: { kind: 'text', format: 'code', label: text('From', '来源地址') },
      action: {
        kind: 'choice',
        filter: true,
        label: text('Action', '操作'),
        options: plainOptions(ACTIONS),
      },
      resource: {
        kind: 'choice',
        filter: true,
        label: text('Kind', '对象类型'),
        options: plainOptions(kinds),
      },
      targetName: { kind: 'text', label: text('Item', '操作对象') },
      targetId: { kind: 'text', format: 'code', derived: true, label: text('Item id', '对象 ID') },
      outcome: {
        kind: 'choice',
        filter: true,
        label: text('Result', '结果'),
        options: {
          done: { label: text('Done', '成功'), tone: 'good' },
          refused: { label: text('Refused', '被拒绝'), tone: 'bad' },
        },
      },
      cause: {
        kind: 'choice',
        label: text('Why refused', '拒绝原因'),
        options: plainOptions(CAUSES),
      },
      call: { kind: 'text', format: 'code', label: text('Call', '接口') },
      changes: { kind: 'changes', label: text('Details', '详情') },
      position: { kind: 'number', label: text('Journal entry', '日志链序号') },
    },
  });
}

export type Operation = RowOf<ReturnType<typeof declareOperations>>;
