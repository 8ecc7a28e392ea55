import type { Rule } from '../contract/resources/findings.ts';
import type { Bit, Synced, Time } from './column-types.ts';

export interface InsightTables {
  /** One series' sums for one day, up to `until`. Any row may be deleted: it is made again. */
  rollups: {
    series: string;
    startsAt: Time;
    until: Time;
    /** A digest of the time zone and of what its cells mean. */
    layout: string;
    /** Set while it is being made, when it has no content. */
    claim: string | null;
    /** The same sums three ways: each cell of the whole estate, each measure of each site, and each cell of each site. */
    byCell: Uint8Array | null;
    bySite: Uint8Array | null;
    detail: Uint8Array | null;
  };
  /** The small number by which rollups know a site. */
  site_slots: { siteId: string; slot: number };

  /** A time in which a device was expected online at a site. */
  service_spans: {
    id: string;
    deviceId: string;
    siteId: string;
    startedAt: Time;
    endedAt: Time | null;
  };

  /** The last reading of each meter that has been counted. */
  meter_marks: { deviceId: string; at: Time; wh: number };
  energy_days: {
    /** Its device, site and day. */
    id: string;
    deviceId: string;
    siteId: string;
    day: string;
    wh: number;
    estimated: Bit;
  };

  /** Openings that the rules have yet to look at. */
  unexamined_openings: { recordId: string };
  /** One for each UTC day on which a lock reported its battery. */
  battery_levels: { lockId: string; at: Time; percent: number };
  clock_faults: { lockId: string; firstAt: Time; lastAt: Time; worstS: number; reports: number };

  findings: Synced & {
    /** What makes two sightings one finding. */
    key: string;
    rule: Rule;
    /** Its condition held at the last look. Never set for an opening. */
    holds: Bit;
    siteId: string;
    deviceId: string;
    deviceNo: string;
    userId: string | null;
    keyId: string | null;
    recordId: string | null;
    otherRecordId: string | null;
    otherSiteId: string | null;
    at: Time;
    foundAt: Time;
    /** JSON, with nothing personal in it. */
    evidence: string;
    status: 'open' | 'checked' | 'over';
    reviewerId: string | null;
    reviewedAt: Time | null;
    note: string | null;
  };
}
