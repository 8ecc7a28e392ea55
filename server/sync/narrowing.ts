import { type Changes, isEmpty, revokingPart, stillOwed } from './revoking.ts';

const TASKS = 'authorizations';
const LISTS = ['userIds', 'keyIds', 'siteIds', 'lockIds'];

const timeOf = (value: unknown) => Date.parse(String(value));
const isTurnedOff = (value: unknown, present: unknown) => value === false && present === true;

/** By a task's term, whether a value gives less than the present one. */
const GIVES_LESS: Record<string, ((value: unknown, present: unknown) => boolean) | undefined> = {
  endsAt: (value, present) => timeOf(value) < timeOf(present),
  startsAt: (value, present) => timeOf(value) > timeOf(present),
  passHours: (value, present) => Number(value) < Number(present),
  hours: (value, present) => !!value && !present,
  byScan: isTurnedOff,
  byKey: isTurnedOff,
  byBluetooth: isTurnedOff,
};

const listIn = (values: Changes, name: string) => (values[name] ?? []) as string[];
const without = (ids: string[], others: string[]) => {
  const dropped = new Set(others);
  return ids.filter((id) => !dropped.has(id));
};
const lesserTerms = (task: Changes, changes: Changes): Changes =>
  Object.fromEntries(
    Object.entries(changes).filter(([name, value]) => GIVES_LESS[name]?.(value, task[name])),
  );

/** What an edit of a row takes away. Under the name of a task's list are those that leave it. */
export function takenAwayBy(resource: string, row: Changes, changes: Changes): Changes {
  const taken = revokingPart(resource, changes);
  if (resource !== TASKS) return taken;
  for (const name of LISTS.filter((list) => list in changes)) {
    const dropped = without(listIn(row, name), listIn(changes, name));
    // A task that lists no keys takes any, and one that lists no people takes any holder of its keys.
    const widens = listIn(changes, name).length === 0 && (name === 'keyIds' || name === 'userIds');
    if (dropped.length > 0 && !widens) taken[name] = dropped;
  }
  return { ...taken, ...lesserTerms(row, changes) };
}

/** Whether an edit does nothing but take away. */
export function onlyTakesAway(resource: string, row: Changes, changes: Changes): boolean {
  const taken = takenAwayBy(resource, row, changes);
  const adds = (name: string) =>
    LISTS.includes(name) && without(listIn(changes, name), listIn(row, name)).length > 0;
  return !isEmpty(changes) && Object.keys(changes).every((name) => name in taken && !adds(name));
}

/** The edit that takes the same away from the row as it is now. A task that is left with nobody, or no door, ends. */
export function editTakingAway(
  resource: string,
  row: Changes,
  taken: Changes,
  now: string,
): Changes {
  const edit = stillOwed(row, revokingPart(resource, taken));
  if (resource !== TASKS) return edit;
  if (row.endedAt !== null) return {};
  Object.assign(edit, lesserTerms(row, taken));
  for (const name of LISTS.filter((list) => list in taken))
    edit[name] = without(listIn(row, name), listIn(taken, name));

  const left = { ...row, ...edit };
  const isBare = (name: string) => listIn(left, name).length === 0;
  const isVoid =
    ['userIds', 'keyIds'].some((name) => isBare(name) && listIn(row, name).length > 0) ||
    (isBare('siteIds') && isBare('lockIds')) ||
    !(left.byKey || (isBare('keyIds') && (left.byScan || left.byBluetooth))) ||
    timeOf(left.endsAt) <= timeOf(left.startsAt);
  return isVoid || 'endedAt' in edit ? { endedAt: now } : edit;
}
