/** SQLite cannot bind a boolean. */
export type Bit = 0 | 1;
export const bit = (value: unknown): Bit => (value ? 1 : 0);

/** Unix milliseconds, UTC. */
export type Time = number;

/** A row with one owning node. Deleting it sets `deletedAt`, so history still finds its name. */
export interface Owned {
  id: string;
  nodeId: string;
  revision: number;
  createdBy: string | null;
  createdAt: Time;
  updatedAt: Time;
  deletedAt: Time | null;
}
