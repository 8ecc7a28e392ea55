export type Changes = Record<string, unknown>;

type Test = (value: unknown) => boolean;

/** By resource and field, the values that only take a right away. */
const TAKES_AWAY: Record<string, Record<string, Test>> = {
  keys: {
    status: (value) => value === 'lost' || value === 'disabled',
    holderId: (value) => value === null,
  },
  accounts: { status: (value) => value === 'disabled' },
  companies: { status: (value) => value === 'suspended' },
  authorizations: { endedAt: (value) => typeof value === 'string' },
  locks: { status: (value) => value === 'disabled' || value === 'retired' },
};

/** The statuses in which a row gives its rights. */
const IN_USE: unknown[] = ['activated', 'normal'];

/** Those of an edit's changes that take a right away. */
export function revokingPart(resource: string, changes: Changes): Changes {
  const tests = Object.hasOwn(TAKES_AWAY, resource) ? TAKES_AWAY[resource] : undefined;
  return Object.fromEntries(
    Object.entries(changes).filter(
      ([name, value]) => tests && Object.hasOwn(tests, name) && tests[name]?.(value),
    ),
  );
}

export const isEmpty = (changes: Changes) => Object.keys(changes).length === 0;

/** Either side may make such an edit, and no other edit prevails over it. */
export const onlyRevokes = (resource: string, changes: Changes) =>
  !isEmpty(changes) &&
  Object.keys(revokingPart(resource, changes)).length === Object.keys(changes).length;

export const holdsRights = (resource: string) =>
  resource === 'api-tokens' || Object.hasOwn(TAKES_AWAY, resource);

/** The revocation that stands for a deletion, which only a row's owner can make. The time of an end is set when it is made. */
export function stopping(resource: string): Changes {
  const status = resource === 'companies' ? 'suspended' : 'disabled';
  return revokingPart(resource, { status, endedAt: '' });
}

/** The part of a revocation that is not yet so of a row. The first end stands, and nothing is more than lost. */
export function stillOwed(row: Changes, revocation: Changes): Changes {
  const isOwed = ([name, value]: [string, unknown]) => {
    if (name === 'endedAt') return row.endedAt === null;
    if (name === 'status')
      return IN_USE.includes(row.status) || (value === 'lost' && row.status !== value);
    return row[name] !== value;
  };
  return Object.fromEntries(Object.entries(revocation).filter(isOwed));
}

/** What one stored copy of a row has had revoked, and another has not. */
export function revokedOnlyIn(resource: string, revoked: Changes, other: Changes): Changes {
  if (other.deletedAt !== null) return {};
  const { status, holderId, endedAt } = revoked;
  return stillOwed(other, {
    ...(revoked.deletedAt !== null && stopping(resource)),
    ...revokingPart(resource, { status, holderId, endedAt: endedAt ? '' : null }),
  });
}
