import type { Fields } from './fields.ts';
import type { Mark } from './marks.ts';
import { text } from './text.ts';

export const MIN_PASSWORD_LENGTH = 6;
export const MAX_PASSWORD_LENGTH = 128;

const password = {
  kind: 'text',
  format: 'password',
  max: MAX_PASSWORD_LENGTH,
  input: 'required',
} as const;

export const signInFields = {
  username: {
    kind: 'text',
    format: 'code',
    max: 64,
    input: 'required',
    label: text('User name', '用户名'),
  },
  password: { ...password, label: text('Password', '密码') },
} as const satisfies Fields;

/** At the forced first change `pwd` may repeat `newPwd`, since the user has only just signed in. */
export const passwordChangeFields = {
  pwd: { ...password, label: text('Current password', '当前密码') },
  newPwd: { ...password, min: MIN_PASSWORD_LENGTH, label: text('New password', '新密码') },
} as const satisfies Fields;

export interface UserInfo {
  user: { id: string; username: string; name: string; mustChangePassword: boolean };
  marks: Mark[];
  /** The route names that the console's navigation guard lets this user reach. */
  routes: string[];
  /** True when the data is the demo's and not a real estate's. */
  demo: boolean;
}

export interface SignedIn extends UserInfo {
  token: string;
}
