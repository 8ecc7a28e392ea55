import { LRUCache } from 'lru-cache';

/** Drops the least recently used entry when it is full. `max` would allocate all of it at once. */
export const boundedMap = <Value extends object>(limit: number) =>
  new LRUCache<string, Value>({ maxSize: limit, sizeCalculation: () => 1 });
