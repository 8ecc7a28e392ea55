type Changes = Record<string, unknown>;

/** By resource and field, the values that only take a right away. */
const TAKES_AWAY: Record<string, Record<string, (value: unknown) => boolean>> = {
  keys: {
    status: (value) => value === 'lost' || value === 'disabled',
    holderId: (value) => value === null,
  },
  accounts: { status: (value) => value === 'disabled' },
  companies: { status: (value) => value === 'suspended' },
  authorizations: { endedAt: (value) => typeof value === 'string' },
  locks: { status: (value) => value === 'disabled' },
};

/** Those of an edit's changes that take a right away. */
export function revokingPart(resource: string, changes: Changes): Changes {
  const tests = Object.hasOwn(TAKES_AWAY, resource) ? TAKES_AWAY[resource] : undefined;
  return Object.fromEntries(
    Object.entries(changes).filter(
      ([name, value]) => tests && Object.hasOwn(tests, name) && tests[name]?.(value),
    ),
  );
}

/** Either side may make such an edit, and no other edit prevails over it. */
export function onlyRevokes(resource: string, changes: Changes): boolean {
  const { length } = Object.keys(changes);
  return length > 0 && Object.keys(revokingPart(resource, changes)).length === length;
}

export const holdsRights = (resource: string) =>
  resource === 'api-tokens' || Object.hasOwn(TAKES_AWAY, resource);
