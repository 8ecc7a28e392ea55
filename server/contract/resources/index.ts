import type { Resource } from '../resource.ts';
import { commands } from './commands.ts';
import { eventGaps, setAsideMessages } from './diagnostics.ts';
import { districts } from './districts.ts';
import { locks } from './locks.ts';
import { openRecords } from './open-records.ts';
import { sites } from './sites.ts';

export const RESOURCES: readonly Resource[] = [
  districts,
  sites,
  locks,
  openRecords,
  commands,
  setAsideMessages,
  eventGaps,
];

export function resourceNamed(name: string): Resource {
  const resource = RESOURCES.find((candidate) => candidate.name === name);
  if (!resource) throw new Error(`no resource is called ${name}`);
  return resource;
}
