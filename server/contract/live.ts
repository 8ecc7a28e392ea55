/**
 * The data of a `change` event on /api/live: these rows changed, read them again. `ids` is null
 * when there are too many to list or the whole list may be affected.
 */
export interface Change {
  resource: string;
  ids: string[] | null;
}

/** The stream carries a comment at least this often, so silence means a dead link. */
export const KEEP_ALIVE_MS = 15_000;
