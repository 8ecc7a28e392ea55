import type { EdgeRequest } from '../../server/contract/resources/edges.ts';
import { createStore } from '../shell/store.ts';
import type { Deferral } from './client.ts';

/** The latest call that a centre has queued for an edge. */
export const lastDeferral = createStore<Deferral | undefined>(undefined);

/** The pending requests that the user may see, by the id of the row that each is about. */
export const pendingByTarget = createStore(new Map<string | null, EdgeRequest[]>());
