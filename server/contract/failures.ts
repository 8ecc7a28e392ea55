import { Code } from './envelope.ts';
import { LINK_FAULTS } from './sync.ts';
import { type Text, text } from './text.ts';

const refusedSignIn = (message: Text) =>
  ({ status: 401, code: Code.badCredentials, message }) as const;
const denied = (message: Text) => ({ status: 403, code: Code.forbidden, message }) as const;

export interface Failure {
  status: 400 | 401 | 403 | 404 | 409 | 413 | 415 | 422 | 429 | 500 | 502 | 503 | 504;
  /** The reply's `code`, where it differs from the HTTP status. */
  code?: number;
  message: Text;
}

/** Every way in which a call can fail, by the `reason` that its reply carries. */
export const FAILURES = {
  'unreadable-body': {
    status: 400,
    message: text(
      'The request body is not a valid JSON object or form',
      '请求内容不是有效的 JSON 对象或表单',
    ),
  },
  'no-token': { status: 401, code: Code.noToken, message: text('Please sign in', '请先登录') },
  'session-ended': {
    status: 401,
    code: Code.sessionEnded,
    message: text(
      'Your login information has expired. Please sign in again',
      '登录信息已过期，请重新登录',
    ),
  },
  'bad-credentials': refusedSignIn(text('Wrong user name or password', '用户名或密码错误')),
  'otp-required': refusedSignIn(
    text('Enter the code from your authenticator app', '请输入身份验证器中的动态验证码'),
  ),
  'bad-otp': refusedSignIn(
    text(
      'The code is wrong or has been used. Wait for the next one, and check your phone’s clock',
      '动态验证码错误或已使用，请等待下一个验证码，并检查手机时间',
    ),
  ),
  'sign-in-expired': refusedSignIn(
    text('That took too long. Please sign in again', '操作超时，请重新登录'),
  ),
  'account-disabled': refusedSignIn(
    text('This account is disabled. Ask an administrator', '该账号已停用，请联系管理员'),
  ),
  'company-suspended': refusedSignIn(
    text(
      'Your company’s access is suspended. Ask an administrator',
      '您所属单位的访问已冻结，请联系管理员',
    ),
  ),
  'account-expired': refusedSignIn(
    text(
      'Your visit is over. Apply again for the next one',
      '您的进站时间已结束，如需进站请重新申请',
    ),
  ),
  'registration-pending': refusedSignIn(
    text('Your registration is still waiting for review', '您的注册申请正在等待审核'),
  ),
  forbidden: denied(text('You have no permission', '您没有权限')),
  'password-change-required': denied(
    text('Change your first password before you go on', '请先修改初始密码'),
  ),
  'totp-setup-required': denied(
    text(
      'Your role requires two-step sign-in. Set it up first',
      '您的角色要求两步验证，请先完成设置',
    ),
  ),
  'beyond-own-rights': denied(
    text('This goes beyond your own rights or scope', '该操作超出了您自身的权限或范围'),
  ),
  'access-refused': { status: 403, message: text('This door stays shut', '无法开启该门') },
  'not-found': {
    status: 404,
    message: text(
      'This item does not exist, or you have no access to it',
      '该数据不存在，或您无权访问',
    ),
  },
  'no-such-call': { status: 404, message: text('There is no such call', '接口不存在') },
  'device-not-found': {
    status: 404,
    message: text('Device not found, please check', '未找到设备，请检查'),
  },
  duplicate: { status: 409, message: text('This already exists', '数据已存在') },
  'in-use': { status: 409, message: text('This is still in use', '该数据仍在使用中') },
  'changed-meanwhile': {
    status: 409,
    message: text(
      'Someone else changed this while you were editing. Nothing was saved',
      '在您编辑期间，该数据已被他人修改，本次未保存',
    ),
  },
  'built-in': {
    status: 409,
    message: text('This is built in and cannot be deleted', '系统内置数据不能删除'),
  },
  'last-administrator': {
    status: 409,
    message: text(
      'This would leave no administrator who can sign in. Add another one first',
      '该操作将导致没有可登录的管理员，请先添加其他管理员',
    ),
  },
  'clock-wrong': {
    status: 409,
    message: text(
      'The appliance’s clock may be wrong, so it cannot tell whether your task is in force. Ask an operator to unlock the door',
      '系统时钟可能有误，无法判断任务是否有效。请联系值班人员远程开锁',
    ),
  },
  'wrong-state': {
    status: 409,
    message: text('This cannot be done in the present state', '当前状态下无法执行该操作'),
  },
  'registration-closed': {
    status: 409,
    message: text(
      'Registration is closed. Ask an administrator for an account',
      '注册已关闭，请联系管理员开通账号',
    ),
  },
  'mail-not-configured': {
    status: 409,
    message: text(
      'This appliance cannot send mail. An administrator can do this for you under Accounts',
      '本系统未配置邮件发送，请联系管理员在“账号管理”中为您处理',
    ),
  },
  'link-expired': {
    status: 409,
    message: text(
      'This link has expired or has already been used. Ask for a new one',
      '该链接已过期或已被使用，请重新获取',
    ),
  },
  'device-offline': { status: 409, message: text('The device is offline', '设备已离线') },
  'device-disabled': {
    status: 409,
    message: text('The device is disabled or retired', '设备已停用或已报废'),
  },
  'camera-offline': {
    status: 409,
    message: text(
      'The camera is offline. Check its network or power',
      '摄像头离线，请检查网络或电源',
    ),
  },
  'camera-login': { status: 409, message: text('Camera login exception', '摄像头登录异常') },
  'no-camera': {
    status: 409,
    message: text('No camera is installed at the current site', '当前站点未安装摄像头'),
  },
  'no-ffmpeg': { status: 409, message: text('Video needs ffmpeg', '视频功能需要 ffmpeg') },
  'video-failed': { status: 409, message: text('No video', '无法获取视频') },
  'no-fingerprint-reader': {
    status: 409,
    message: text('No fingerprint entry device detected', '未检测到指纹录入设备'),
  },
  'kept-elsewhere': {
    status: 409,
    message: text('Another node keeps this', '该数据由其他节点管理'),
  },
  'edge-offline': { status: 409, message: text('The edge is not connected', '边缘节点未连接') },
  'edge-silent': { status: 504, message: text('The edge has not answered', '边缘节点没有答复') },
  'edge-token': { status: 401, message: LINK_FAULTS['edge-token'] },
  'say-hello': { status: 409, message: text('Say hello first', '请先发送 hello') },
  'upgrade-centre': { status: 409, message: LINK_FAULTS['upgrade-centre'] },
  'upgrade-edge': { status: 409, message: LINK_FAULTS['upgrade-edge'] },
  copy: { status: 409, message: LINK_FAULTS.copy },
  'other-appliance': { status: 409, message: LINK_FAULTS['other-appliance'] },
  'known-appliance': { status: 409, message: LINK_FAULTS['known-appliance'] },
  'too-large': {
    status: 413,
    message: text('The request is larger than 256 KB', '请求内容超过 256 KB'),
  },
  'invalid-fields': {
    status: 422,
    message: text('Some fields need correcting', '部分字段需要修改'),
  },
  'import-refused': {
    status: 422,
    message: text(
      'The file needs correcting. Nothing was imported',
      '文件需要修改，本次未导入任何数据',
    ),
  },
  'verification-failed': {
    status: 422,
    message: text('Please enter the verification code', '请输入验证码'),
  },
  throttled: {
    status: 429,
    message: text('Too many attempts. Try again later', '尝试次数过多，请稍后再试'),
  },
  busy: {
    status: 429,
    message: text('Too many requests at once. Try again shortly', '请求过多，请稍后重试'),
  },
  'server-error': { status: 500, message: text('Server error', '服务器错误') },
  'notification-failed': { status: 502, message: text('The message was not sent', '消息发送失败') },
  'mail-failed': { status: 502, message: text('The mail was not sent', '邮件发送失败') },
} as const satisfies Record<string, Failure>;

export type FailureReason = keyof typeof FAILURES;
