import { setTimeout as pause } from 'node:timers/promises';
import type { Cancel } from '../../../drivers/clock.ts';
import { DeviceFault } from '../../../drivers/equipment/fault.ts';
import type { Core } from '../../core.ts';
import type { Tables } from '../../db/tables.ts';
import { ApiError } from '../../http/api-error.ts';
import { breather, inParts } from '../../system/pacing.ts';
import type { ControllerEvents } from '../events.ts';
import type { Catalogue } from '../profiles/catalogue.ts';
import type { Ending, Recorder } from '../readings/recorder.ts';
import type { Connector } from './connector.ts';
import { CONNECTION_COLUMNS } from './connector.ts';
import type { CredentialBox } from './credentials.ts';
import { FrameLog } from './frames.ts';
import { Polled, type Watcher } from './polled.ts';

/** It holds up a reply, so it is real time. */
const FIRST_POLL_PATIENCE_MS = 2000;

type Stored = Tables['controllers'];

const aboutOf = ({ id, deviceNo, siteId }: Pick<Stored, 'id' | 'deviceNo' | 'siteId'>) => ({
  controllerId: id,
  deviceNo,
  siteId,
});

const connectionOf = (row: Stored) => CONNECTION_COLUMNS.map((name) => row[name]);

/** Keeps every activated device polled, as its row says. */
export class Polling {
  private readonly running = new Map<string, { polled: Polled; connection: string }>();
  private readonly watchers = new Map<string, Set<Watcher>>();
  private readonly changed = new Set<string>();
  private following: Promise<void> = Promise.resolve();
  private stopped = false;

  constructor(
    private readonly core: Core,
    private readonly catalogue: Catalogue,
    private readonly connector: Connector,
    private readonly credentials: CredentialBox,
    private readonly recorder: Recorder,
    private readonly events: ControllerEvents,
  ) {}

  get all(): Polled[] {
    return [...this.running.values()].map(({ polled }) => polled);
  }

  async start() {
    const rows = await this.core.reads
      .selectFrom('controllers')
      .leftJoin('controller_states', 'controllerId', 'controllers.id')
      .select(['id', 'deviceNo', 'siteId', 'profile', 'online'])
      .where('deletedAt', 'is', null)
      .execute();
    const at = this.core.clock.now();
    // Left so by a process that was killed.
    for (const row of rows.filter(({ online }) => online)) {
      const profile = this.catalogue.get(row.profile);
      this.recorder.note({ about: aboutOf(row), profile, at, ended: 'appliance' });
    }
    await this.recorder.flush();
    this.follow(rows.map(({ id }) => id));
  }

  async stop() {
    this.stopped = true;
    await this.following;
    for (const id of this.running.keys()) this.end(id, 'appliance');
    await this.recorder.flush();
  }

  /** Reads these rows again, and starts, restarts or ends their polling. */
  follow(ids: string[]) {
    for (const id of ids) this.changed.add(id);
    this.following = this.following
      .then(() => this.catchUp())
      .catch((err) => this.core.log.error({ err }, 'could not begin polling'));
  }

  /** Undefined for a device that is disabled. */
  async find(id: string): Promise<Polled | undefined> {
    await this.following;
    return this.current(id);
  }

  /** Waits a little for the first poll of a device that has just been added to be stored. */
  async firstPollOf(id: string) {
    const polled = this.find(id).then((found) => found?.firstPoll);
    await Promise.race([polled, pause(FIRST_POLL_PATIENCE_MS, undefined, { ref: false })]);
    await this.recorder.flush();
  }

  current(id: string): Polled | undefined {
    return this.running.get(id)?.polled;
  }

  async require(id: string): Promise<Polled> {
    const polled = await this.find(id);
    if (!polled) throw new ApiError('device-disabled');
    return polled;
  }

  /** Has the device read every second, and tells `watcher` of each read and of the end of polling. */
  watch(id: string, watcher: Watcher): Cancel {
    const watchers = this.watchers.get(id) ?? new Set();
    this.watchers.set(id, watchers.add(watcher));
    this.current(id)?.retime();
    return () => {
      watchers.delete(watcher);
      if (watchers.size === 0 && this.watchers.get(id) === watchers) this.watchers.delete(id);
      this.current(id)?.retime();
    };
  }

  private async catchUp() {
    const ids = [...this.changed];
    this.changed.clear();
    const breathe = breather();
    for (const part of inParts(ids, 250)) {
      const rows = await this.core.reads
        .selectFrom('controllers')
        .selectAll()
        .where('id', 'in', part)
        .execute();
      for (const row of rows) {
        if (this.stopped) return;
        await this.apply(row);
        await breathe();
      }
    }
  }

  private async apply(row: Stored) {
    if (row.deletedAt !== null || row.status !== 'activated') return this.end(row.id, 'link');
    const profile = this.catalogue.get(row.profile);
    const assignment = { about: aboutOf(row), pollMs: row.pollS * 1000 };
    const credentials = this.credentials.open(row.credentials);
    const connection = JSON.stringify([connectionOf(row), credentials]);
    const old = this.running.get(row.id);
    if (old?.connection === connection && old.polled.profile === profile) {
      old.polled.assignment = assignment;
      return old.polled.retime();
    }

    const { core, recorder, events } = this;
    const log = new FrameLog(core.clock, profile.protocol === 'ydt1363');
    // So that the callbacks do not keep the whole row.
    const { id } = row;
    const current = () => this.current(id);
    const about = () => (current()?.assignment ?? assignment).about;
    const device = await this.connector.open(profile, row, credentials, {
      trace: log.trace,
      restarted: () => events.restarted(about()),
      arrived: () => current()?.poller.wake(),
      async trapped(trap) {
        await events.trapped(about(), profile, trap);
        current()?.poller.wake();
      },
    });
    // Only now, so that a connection which both can use stays open.
    this.end(row.id, old?.polled.profile.id === profile.id ? undefined : 'link');
    const watchers = () => this.watchers.get(id);
    const polled = new Polled(core, recorder, profile, device, log, assignment, watchers);
    this.running.set(row.id, { polled, connection });
    polled.poller.wake();
  }

  /** Without `ended`, its state stands until the next poll. */
  private end(id: string, ended: Ending | undefined) {
    const polled = this.current(id);
    if (!polled) return;
    this.running.delete(id);
    polled.stop();
    if (!ended) return;
    const { profile, assignment } = polled;
    this.recorder.note({ about: assignment.about, profile, at: this.core.clock.now(), ended });
    if (ended === 'appliance') return;
    for (const watcher of this.watchers.get(id) ?? [])
      watcher({ fault: new DeviceFault('dropped') }, false);
  }
}
