import type { ComponentProps } from 'react';
import { Link } from 'wouter';
import type { Figure } from '../../server/contract/figures.ts';
import {
  type Filters,
  type Measure,
  SECTIONS,
  type SectionName,
  type Span,
  type Statistics,
  SUMMED,
} from '../../server/contract/statistics.ts';
import { addressOf, homeOf, type Target } from '../kit/ScreenLink.tsx';
import { useSession } from '../shell/session.ts';

/** The list that a figure counts, or with `key` the part of it that has that value. */
export const listOfFigure = ({ resource, filters, by }: Figure, key?: string): Target =>
  homeOf(resource, { ...filters, ...(by && key && { [by]: key }) });

/** The list that a measure adds up. */
export function listOfSum<Name extends SectionName>(
  { section, filter, period }: Statistics<Name>,
  { behind: measure }: { behind: Measure<Name> },
  { span = period, narrowed }: { span?: Span; narrowed?: Filters } = {},
): Target {
  const { resource, measures } = SECTIONS[section];
  const sum = SUMMED[measure];
  const filtersOf = (measures as Record<string, (span: Span) => Filters>)[measure];
  return homeOf(resource.name, {
    ...filter,
    ...filtersOf?.(span),
    ...narrowed,
    ...(sum && { sum }),
  });
}

export function useAddress() {
  const routes = useSession()?.routes;
  return (target: Target | undefined) => {
    if (!target) return undefined;
    // A customer has no list of locks but that of their live state.
    const live = target.screen === 'Electronic_lock_management' ? 'real_time_status' : undefined;
    return addressOf(routes, target) ?? addressOf(routes, { ...target, screen: live });
  };
}

/** A block that opens a list, for those who may open it. */
export function Opens({
  to,
  ...props
}: { to: Target | undefined } & Pick<
  ComponentProps<'a'>,
  'className' | 'children' | 'title' | 'style' | 'aria-label'
>) {
  const href = useAddress()(to);
  return href ? <Link href={href} {...props} /> : <span {...props} />;
}
