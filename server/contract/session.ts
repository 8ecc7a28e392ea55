import type { Fields } from './fields.ts';
import type { Mark } from './marks.ts';
import type { MenuIcon } from './resources/menus.ts';
import { newPassword, password, person } from './resources/person.ts';
import { type Text, text } from './text.ts';
import type { Hold } from './upkeep.ts';

export const RESEND_COOLDOWN_S = 60;

/** Text that the appliance issued and a client hands back. */
const issued = (label: Text) => ({ kind: 'text', format: 'code', label }) as const;

export const verificationFields = {
  verifyId: { ...issued(text('Verification id', '验证码编号')), input: 'optional' },
  verifyCode: { ...issued(text('Verification code', '验证码')), input: 'optional' },
} as const satisfies Fields;

const currentPassword = { ...password, label: text('Current password', '当前密码') } as const;
const newPwd = { ...newPassword, label: text('New password', '新密码') } as const;
const linkToken = { ...issued(text('Link token', '链接令牌')), input: 'required' } as const;
const otp = { ...issued(text('Authenticator code', '动态验证码')), input: 'required' } as const;

export const signInFields = {
  username: { ...issued(person.username.label), max: 64, input: 'required' },
  password,
  remember: {
    kind: 'flag',
    input: 'optional',
    initial: false,
    label: text('Keep me signed in for 30 days', '30 天内保持登录'),
  },
  ...verificationFields,
  device: { ...issued(text('Device proof', '设备凭据')), input: 'optional' },
} as const satisfies Fields;

export const secondStepFields = {
  ticket: { ...issued(text('Ticket', '登录票据')), input: 'required' },
  otp,
} as const satisfies Fields;

/** At the forced first change `pwd` may repeat `newPwd`, since the user has only just signed in. */
export const passwordChangeFields = { pwd: currentPassword, newPwd } as const satisfies Fields;

export const forgotPasswordFields = {
  account: {
    ...issued(text('User name or email address', '用户名或邮箱')),
    max: 254,
    input: 'required',
  },
  ...verificationFields,
} as const satisfies Fields;

export const linkFields = { token: linkToken } as const satisfies Fields;
export const passwordResetFields = { token: linkToken, newPwd } as const satisfies Fields;

export const registrationFields = {
  username: person.username,
  name: person.name,
  password: newPassword,
  phone: { ...person.phone, input: 'required' },
  email: person.email,
  company: { kind: 'text', max: 100, input: 'optional', label: text('Company', '所属单位') },
  reason: {
    kind: 'text',
    format: 'multiline',
    max: 500,
    input: 'optional',
    label: text('What the account is for', '申请理由'),
  },
  ...verificationFields,
} as const satisfies Fields;

/** A name goes on door records, so only a manager changes it. `pwd` is for a change of address. */
export const profileFields = {
  phone: person.phone,
  email: person.email,
  pwd: { ...currentPassword, input: 'optional' },
} as const satisfies Fields;

export const passwordProofFields = { pwd: currentPassword } as const satisfies Fields;
export const totpConfirmFields = { otp } as const satisfies Fields;

export interface MenuItem {
  id: string;
  title: Text;
  icon: MenuIcon | null;
  /** Null for a catalog. */
  route: string | null;
  /** A hidden entry is left out of the navigation, and its screen can still be linked to. */
  visible: boolean;
  children: MenuItem[];
}

export interface User {
  id: string;
  username: string;
  name: string;
  phone: string | null;
  email: string | null;
  roleName: string;
  dataScope: string;
  companyName: string | null;
  districtName: string | null;
  customerName: string | null;
  authorisedSites: number;
  photoAt: string | null;
  mustChangePassword: boolean;
  /** False while the user is asked to activate their address. */
  emailChk: boolean;
  emailActivated: boolean;
  /** Seconds until another activation mail may be sent. */
  resendInS: number;
  totp: boolean;
  totpRequired: boolean;
  recoveryCodesLeft: number;
}

export interface UserInfo {
  user: User;
  marks: Mark[];
  /** The route names that the console's navigation guard lets this user reach. */
  routes: string[];
  menu: MenuItem[];
  /** True when the data is the demo's and not a real estate's. */
  demo: boolean;
  /** Where a running demo serves the simulator's panel. */
  simulatorUrl?: string;
  role: 'edge' | 'central';
  holds: Hold[];
}

export interface SignedIn extends UserInfo {
  token: string;
  /** Sent with a later sign-in, it keeps that from being held up by strangers' failures. */
  device: string;
}

export interface VerificationCode {
  verifyId: string;
  /** A data URL. */
  image: string;
}

export interface TotpSetup {
  secret: string;
  uri: string;
  /** A data URL of the QR code. */
  image: string;
}
