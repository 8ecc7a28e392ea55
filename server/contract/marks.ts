/** Permission marks. A role holds some of them, and every route names the ones that open it. */
export const MARKS = [
  'districts:view',
  'districts:create',
  'districts:edit',
  'districts:delete',
  'sites:view',
  'sites:create',
  'sites:edit',
  'sites:delete',
  'locks:view',
  'locks:create',
  'locks:edit',
  'locks:delete',
  'locks:secret',
  'locks:unlock',
  'open-records:view',
  'diagnostics:view',
] as const;

export type Mark = (typeof MARKS)[number];

export function holdsAny(held: readonly Mark[], wanted: readonly Mark[]): boolean {
  return wanted.some((mark) => held.includes(mark));
}
