import type { Mark } from './marks.ts';

/** Each built screen by route name (its path without the slash), with the mark that opens it. */
export const SCREEN_MARKS = {
  real_time_status: 'locks:view',
  records_query: 'open-records:view',
  site_administration: 'sites:view',
  Electronic_lock_management: 'locks:view',
  Limit_set: 'districts:view',
  device_diagnostics: 'diagnostics:view',
} as const satisfies Record<string, Mark>;

export type ScreenName = keyof typeof SCREEN_MARKS;

const ALWAYS_PERMITTED = ['login', '403', 'data_dictionary'];

export function permittedRoutes(marks: readonly Mark[]): string[] {
  const screens = Object.entries(SCREEN_MARKS).filter(([, mark]) => marks.includes(mark));
  return [...screens.map(([name]) => name), ...ALWAYS_PERMITTED];
}
