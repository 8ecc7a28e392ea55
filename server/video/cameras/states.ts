import { cameras } from '../../contract/resources/cameras.ts';
import { VIDEO_FAULTS, type VideoCause } from '../../contract/video.ts';
import type { Core } from '../../core.ts';
import { bit } from '../../db/column-types.ts';
import { isOneOf } from '../../db/expressions.ts';
import type { Db, Tables } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';

export type StoredCamera = Tables['cameras'];
type State = Tables['camera_states'];

/** What an attempt to reach a camera showed. */
export type Finding = { fault: VideoCause } | { fault: null; codec?: string };

const BLANK = {
  online: 0,
  fault: null,
  since: null,
  codec: null,
  streaming: 0,
  viewers: 0,
} as const;

/** A camera that refuses a login or a path is there all the same. */
export const isAway = (fault: VideoCause | null) =>
  fault !== null &&
  (VIDEO_FAULTS[fault].reason === 'camera-offline' ||
    ['unknown-host', 'barred', 'not-rtsp'].includes(fault));

/** It is there, and will give no video until someone mends its settings. */
const isMisconfigured = (fault: VideoCause | null | undefined) =>
  !!fault && ['login', 'password-lost', 'no-stream', 'no-video'].includes(fault);

export const activeCameras = (db: Db) =>
  db.selectFrom('cameras').where('deletedAt', 'is', null).where('status', '=', 'activated');

export const stateOf = (db: Db, cameraId: string) =>
  db.selectFrom('camera_states').selectAll().where('cameraId', '=', cameraId).executeTakeFirst();

/** Stores what is learnt of cameras. A failure to do so is only logged, since the next check will mend it. */
export class CameraStates {
  private readonly lastHeard = new Map<string, number>();
  /** The streams in use of each camera, and its viewers. */
  private readonly uses = new Map<string, { feeds: number; viewers: number }>();
  private readonly unsaved = new Set<string>();

  constructor(private readonly core: Core) {}

  async start({ db }: Tx) {
    await db.updateTable('camera_states').set({ streaming: 0, viewers: 0 }).execute();
  }

  /** For cameras that nothing is known of any more. */
  async forget({ db }: Tx, ids: string[]) {
    await db
      .updateTable('camera_states')
      .set({ online: 0, fault: null, since: null, codec: null })
      .where(isOneOf('cameraId', ids))
      .execute();
  }

  async note(camera: StoredCamera, finding: Finding) {
    const { clock, reads, writes } = this.core;
    if (!isAway(finding.fault)) this.lastHeard.set(camera.id, clock.now());
    const known = await stateOf(reads, camera.id);
    const codec = (finding.fault === null && finding.codec) || (known?.codec ?? null);
    if (known?.since && known.fault === finding.fault && known.codec === codec) return;
    await writes.run((tx) => this.store(tx, camera, finding.fault, codec)).catch(this.complain);
  }

  /** Returns what undoes it. */
  use(cameraId: string, what: 'feeds' | 'viewers'): () => void {
    const change = (by: number) => {
      const counts = this.uses.get(cameraId) ?? { feeds: 0, viewers: 0 };
      counts[what] += by;
      if (counts.feeds + counts.viewers > 0) this.uses.set(cameraId, counts);
      else this.uses.delete(cameraId);
      const isQueued = this.unsaved.size > 0;
      this.unsaved.add(cameraId);
      if (!isQueued) this.core.writes.run((tx) => this.saveUses(tx)).catch(this.complain);
    };
    change(1);
    return () => change(-1);
  }

  private readonly complain = (err: unknown) => {
    this.unsaved.clear();
    this.core.log.warn({ err }, 'could not store a camera’s state');
  };

  private async saveUses(tx: Tx) {
    for (const cameraId of this.unsaved) {
      this.unsaved.delete(cameraId);
      const { feeds = 0, viewers = 0 } = this.uses.get(cameraId) ?? {};
      await this.write(tx, cameraId, { streaming: bit(feeds), viewers });
    }
  }

  private async store(
    tx: Tx,
    camera: StoredCamera,
    fault: VideoCause | null,
    codec: string | null,
  ) {
    const { id: cameraId, deviceNo, siteId, revision } = camera;
    // What was found under settings that have since changed says nothing.
    const current = activeCameras(tx.db)
      .select('id')
      .where((eb) => eb.and({ id: cameraId, revision }));
    if (!(await current.executeTakeFirst())) return;
    const known = await stateOf(tx.db, cameraId);
    const online = bit(!isAway(fault));
    const isSame = known?.since && known.online === online && (!online || known.fault === fault);
    await this.write(tx, cameraId, {
      online,
      fault,
      codec,
      ...(!isSame && { since: this.core.clock.now() }),
    });
    const about = { cameraId, deviceNo, siteId };
    // What was wrong before it went away is not known any more.
    const mayHaveBeen = isMisconfigured(known?.fault) || isAway(known?.fault ?? null);
    if (online && known?.fault !== fault && (mayHaveBeen || isMisconfigured(fault))) {
      const body = { ...about, fault: isMisconfigured(fault) ? fault : null };
      await this.core.journal.append(tx, [{ type: 'camera.checked', body }]);
    }
    if (online === (known?.online ?? 0)) return;
    const lost = { cause: 'link', lastHeardAt: this.lastHeard.get(cameraId) ?? null } as const;
    await this.core.journal.append(tx, [
      online
        ? { type: 'camera.online', body: about }
        : { type: 'camera.offline', body: { ...about, ...lost } },
    ]);
  }

  private async write(tx: Tx, cameraId: string, changes: Partial<State>) {
    await tx.db
      .insertInto('camera_states')
      .values({ cameraId, ...BLANK, ...changes })
      .onConflict((conflict) => conflict.column('cameraId').doUpdateSet(changes))
      .execute();
    this.core.changes.changed(tx, cameras.name, [cameraId]);
  }
}
