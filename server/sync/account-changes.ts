import { ACCOUNT_EVENTS } from '../journal/entries.ts';

const LOCAL: readonly string[] = [
  'signed-in',
  'signed-out',
  'recovery-code-used',
  'reset-requested',
];

/** The entries that mean a change of what an account's owning node keeps. */
export const ACCOUNT_CHANGES = ACCOUNT_EVENTS.filter((event) => !LOCAL.includes(event)).map(
  (event) => `account.${event}` as const,
);
