import { Code } from './envelope.ts';
import { type Text, text } from './text.ts';

export interface Failure {
  status: 400 | 401 | 403 | 404 | 409 | 413 | 415 | 422 | 429 | 500 | 503;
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
  'bad-credentials': {
    status: 401,
    code: Code.badCredentials,
    message: text('Wrong user name or password', '用户名或密码错误'),
  },
  forbidden: {
    status: 403,
    code: Code.forbidden,
    message: text('You have no permission', '您没有权限'),
  },
  'password-change-required': {
    status: 403,
    code: Code.forbidden,
    message: text('Change your first password before you go on', '请先修改初始密码'),
  },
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
  'device-offline': { status: 409, message: text('The device is offline', '设备已离线') },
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
  'no-fingerprint-reader': {
    status: 409,
    message: text('No fingerprint entry device detected', '未检测到指纹录入设备'),
  },
  'too-large': {
    status: 413,
    message: text('The request is larger than 256 KB', '请求内容超过 256 KB'),
  },
  'invalid-fields': {
    status: 422,
    message: text('Some fields need correcting', '部分字段需要修改'),
  },
  busy: {
    status: 429,
    message: text('Too many requests at once. Try again shortly', '请求过多，请稍后重试'),
  },
  'server-error': { status: 500, message: text('Server error', '服务器错误') },
} as const satisfies Record<string, Failure>;

export type FailureReason = keyof typeof FAILURES;
