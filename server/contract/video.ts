import { BARRED_ADDRESS } from './addresses.ts';
import { FAILURES, type FailureReason } from './failures.ts';
import type { Fields, Option } from './fields.ts';
import { type Text, text } from './text.ts';

export interface StreamPaths {
  main: string;
  sub: string | null;
}

const preset = (label: Text, paths: (channel: number) => StreamPaths, aliases?: string[]) => ({
  label,
  paths,
  aliases,
});

/** Where each make serves its streams. */
export const PRESETS = {
  hikvision: preset(
    text('Hikvision', '海康威视'),
    (channel) => ({
      main: `/Streaming/Channels/${channel}01`,
      sub: `/Streaming/Channels/${channel}02`,
    }),
    ['海康'],
  ),
  dahua: preset(text('Dahua', '大华'), (channel) => ({
    main: `/cam/realmonitor?channel=${channel}&subtype=0`,
    sub: `/cam/realmonitor?channel=${channel}&subtype=1`,
  })),
  uniview: preset(
    text('Uniview camera', '宇视摄像机'),
    () => ({ main: '/media/video1', sub: '/media/video2' }),
    ['Uniview', '宇视'],
  ),
  'uniview-recorder': preset(text('Uniview recorder', '宇视录像机'), (channel) => ({
    main: `/unicast/c${channel}/s0/live`,
    sub: `/unicast/c${channel}/s1/live`,
  })),
  axis: preset(text('Axis', '安讯士'), () => ({
    main: '/axis-media/media.amp',
    sub: '/axis-media/media.amp?videocodec=h264&resolution=640x480',
  })),
  reolink: preset(text('Reolink', '睿联'), (channel) => {
    const start = `/Preview_${String(channel).padStart(2, '0')}`;
    return { main: `${start}_main`, sub: `${start}_sub` };
  }),
};

interface PathSettings {
  brand: string;
  channel: number | null;
  path: string | null;
  subPath: string | null;
}

export function pathsOf({ brand, channel, path, subPath }: PathSettings): StreamPaths {
  const rooted = (typed: string) => (typed.startsWith('/') ? typed : `/${typed}`);
  return Object.hasOwn(PRESETS, brand)
    ? PRESETS[brand as keyof typeof PRESETS].paths(channel ?? 1)
    : { main: rooted(path ?? ''), sub: subPath && rooted(subPath) };
}

export const INSTALL_FFMPEG = text(
  'Install it on the appliance: on Debian or Ubuntu with “apt install ffmpeg”, elsewhere from ffmpeg.org. No restart is needed',
  '请在本系统所在主机上安装：Debian 或 Ubuntu 执行“apt install ffmpeg”，其他系统请从 ffmpeg.org 获取，安装后无需重启',
);

/** `message` begins with its failure's own, and `label` is short enough for a table. */
function fault(reason: FailureReason, label: Text, advice: Text) {
  const { message } = FAILURES[reason];
  return {
    reason,
    label,
    advice,
    message: text(
      `${message['en-US']}. ${advice['en-US']}`,
      `${message['zh-CN']}。${advice['zh-CN']}`,
    ),
  };
}

/** Why there is no picture. */
export const VIDEO_FAULTS = {
  'unknown-host': fault(
    'device-not-found',
    text('Not found: unknown host', '未找到设备：主机名无法解析'),
    text('The camera’s host name is not known', '无法解析摄像头的主机名'),
  ),
  barred: fault(
    'device-not-found',
    text('Address not allowed', '不允许访问该地址'),
    BARRED_ADDRESS,
  ),
  unreachable: fault(
    'camera-offline',
    text('Out of reach', '网络不可达'),
    text('Nothing answers at its address', '该地址没有任何应答'),
  ),
  refused: fault(
    'camera-offline',
    text('The port is closed', '端口未开放'),
    text('Its port is closed, so see also that RTSP is on', '其端口未开放，请同时确认已开启 RTSP'),
  ),
  'no-answer': fault(
    'camera-offline',
    text('No answer in time', '应答超时'),
    text('It took the connection and did not answer in time', '连接已建立，但摄像头应答超时'),
  ),
  dropped: fault(
    'camera-offline',
    text('The connection broke', '连接中断'),
    text('The connection broke', '连接已中断'),
  ),
  'not-rtsp': fault(
    'device-not-found',
    text('Not found: not an RTSP port', '未找到设备：不是 RTSP 端口'),
    text(
      'What answers on this port does not speak RTSP, whose port is usually 554',
      '该端口上的服务不是 RTSP，RTSP 端口通常为 554',
    ),
  ),
  login: fault(
    'camera-login',
    text('Login exception', '登录异常'),
    text('It refused the user name or password', '摄像头拒绝了用户名或密码'),
  ),
  'password-lost': fault(
    'camera-login',
    text('The stored password is unreadable', '已存密码无法读取'),
    text('The stored password cannot be read. Type it again', '无法读取已存密码，请重新输入'),
  ),
  'no-stream': fault(
    'device-not-found',
    text('Not found: no such stream', '未找到设备：码流不存在'),
    text('The camera has no stream for this make, channel or path', '该品牌、通道或路径下没有码流'),
  ),
  'no-video': fault(
    'device-not-found',
    text('Not found: the stream has no video', '未找到设备：码流中没有视频'),
    text('The stream at this path has no video', '该路径的码流中没有视频'),
  ),
  overloaded: fault(
    'video-failed',
    text('The camera is overloaded', '摄像头连接数已满'),
    text('The camera takes no more viewers just now', '摄像头当前无法接受更多连接'),
  ),
  rejected: fault(
    'video-failed',
    text('The camera refused', '摄像头拒绝取流'),
    text(
      'The camera refused to stream. It must send RTSP over TCP, with no redirection',
      '摄像头拒绝取流，须支持 RTSP over TCP 且不使用重定向',
    ),
  ),
  silent: fault(
    'video-failed',
    text('No video came', '未收到视频'),
    text('The camera is connected and sends nothing', '摄像头已连接，但没有发送视频'),
  ),
  'no-ffmpeg': fault('no-ffmpeg', text('ffmpeg is missing', '未安装 ffmpeg'), INSTALL_FFMPEG),
  'no-encoder': fault(
    'video-failed',
    text('ffmpeg lacks libx264', 'ffmpeg 缺少 libx264'),
    text(
      'This ffmpeg cannot convert to H.264. Set the camera to H.264, or install an ffmpeg with libx264',
      '当前 ffmpeg 无法转码为 H.264，请将摄像头设为 H.264，或安装带 libx264 的 ffmpeg',
    ),
  ),
  undecodable: fault(
    'video-failed',
    text('The video is unreadable', '视频无法解码'),
    text(
      'ffmpeg could not read it. Turn off the camera’s stream encryption, if it has any',
      'ffmpeg 无法解码，如摄像头开启了码流加密请关闭',
    ),
  ),
  disabled: fault(
    'device-disabled',
    text('The camera is disabled', '摄像头已停用'),
    text('Activate it under Cameras', '请在“摄像头管理”中启用'),
  ),
  transcodes: fault(
    'video-failed',
    text('Too many transcodes', '转码路数已满'),
    text(
      'Too many cameras are being watched at once. Stop one, or have the limit raised in System configuration',
      '同时预览的摄像头过多，请先停止一路，或在“系统配置”中调高上限',
    ),
  ),
  busy: fault(
    'busy',
    text('Too much at once', '任务过多'),
    text('This camera or the appliance has too much to do', '该摄像头或本系统的视频任务过多'),
  ),
  'no-space': fault(
    'video-failed',
    text('No room', '存储空间不足'),
    text(
      'The disk is full, or the quota is taken up by what open alarms and orders refer to',
      '磁盘已满，或配额已被未结束的告警和工单所引用的文件占满',
    ),
  ),
  interrupted: fault(
    'video-failed',
    text('Interrupted', '已中断'),
    text('The camera was changed, or the appliance stopped', '摄像头设置已变更，或本系统已停止'),
  ),
};

export type VideoCause = keyof typeof VIDEO_FAULTS;

export const videoFaultOptions = Object.fromEntries(
  Object.entries(VIDEO_FAULTS).map(([cause, { label }]) => [cause, { label, tone: 'bad' }]),
) as Record<VideoCause, Option>;

export const previewFields = {
  acceptCharges: {
    kind: 'flag',
    input: 'required',
    label: text('Accept that data charges may arise', '确认可能产生流量费用'),
  },
} as const satisfies Fields;

/** Under /api: where a preview's WebSocket is opened, with its ticket after it. */
export const PREVIEW_PATH = '/previews/';

export interface PreviewTicket {
  /** A path, or a whole address where a camera service address is set. */
  url: string;
  seconds: number;
}

/** The reason with which the server closes a preview. */
export type PreviewEnd = VideoCause | 'time-up' | 'forbidden';

export interface CameraTest {
  ok: boolean;
  tookMs: number;
  fault: { cause: VideoCause; message: string } | null;
  /** Known once the camera has let us in. */
  codec: string | null;
  /** A JPEG, as a data URL. */
  picture: string | null;
  /** Previews will then use the main stream. */
  subStreamMissing: boolean;
}

export interface VideoStatus {
  /** Its version, or null while it is missing. */
  ffmpeg: string | null;
  previewS: number;
  recordingS: number;
  transcodes: number;
  maxTranscodes: number;
  usedBytes: number;
  quotaBytes: number;
  /** Nothing more can be stored, since nothing may be removed. */
  full: boolean;
}

/** A camera that is not simply online. */
export interface CameraTrouble {
  id: string;
  presence: string;
  fault: VideoCause | null;
}
