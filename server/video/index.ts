import { Ffmpeg } from '../../drivers/rtsp/ffmpeg.ts';
import { cameras } from '../contract/resources/cameras.ts';
import type { Core } from '../core.ts';
import type { Sessions } from '../identity/sessions.ts';
import type { ResourceWriter } from '../resources/writing.ts';
import type { Vault } from '../system/vault.ts';
import { keepCamerasWithDoors } from './cameras/doors.ts';
import { cameraRoutes } from './cameras/routes.ts';
import { CONNECTION_COLUMNS, Sources } from './cameras/sources.ts';
import { CameraStates } from './cameras/states.ts';
import { cameraStore } from './cameras/store.ts';
import { cameraTestRoute } from './cameras/testing.ts';
import { CameraWatch } from './cameras/watch.ts';
import { Previews } from './live/previews.ts';
import { Relay } from './live/relay.ts';
import { MediaFiles } from './media/files.ts';
import { Library } from './media/library.ts';
import { Quota } from './media/quota.ts';
import { mediaRoutes } from './media/routes.ts';
import { mediaStore } from './media/store.ts';
import { Studio } from './media/studio.ts';
import { Triggers } from './media/triggers.ts';
import type { Parts } from './parts.ts';
import { Transcodes } from './transcodes.ts';

interface Needs {
  vault: Vault;
  sessions: Sessions;
  folder: string;
  program: string | undefined;
}

/** Cameras, their live previews, and the pictures and clips that they take. */
export function createVideo(core: Core, { vault, sessions, folder, program }: Needs) {
  let consolePort = 0;
  const ffmpeg = new Ffmpeg(program);
  const transcodes = new Transcodes(core.config);
  const states = new CameraStates(core);
  const sources = new Sources(core, vault, states);
  const watch = new CameraWatch(core, sources, states);
  const files = new MediaFiles(folder, core.diskSpace);
  const library = new Library(core, files);
  const quota = new Quota(core, files, library);
  const studio = new Studio({ core, sources, ffmpeg, transcodes, files, library, quota });
  const triggers = new Triggers(core, studio);
  const stores = {
    cameras: cameraStore(vault, () => consolePort),
    media: mediaStore(quota.review),
  };
  const relay = new Relay(core, sources, ffmpeg, transcodes);
  const previews = new Previews({ core, sessions, store: stores.cameras, sources, states, relay });
  const parts: Parts = {
    core,
    sessions,
    vault,
    ffmpeg,
    transcodes,
    sources,
    previews,
    studio,
    files,
    quota,
    stores,
  };

  const adopt = async (ids: string[]) => {
    await triggers.load();
    for (const id of ids) {
      const now = await sources.find(id);
      relay.review(id, (then) => CONNECTION_COLUMNS.every((name) => then[name] === now?.[name]));
      watch.follow(id);
    }
  };
  core.journal.on(['row.created', 'row.updated', 'row.deleted'], async (tx, entries) => {
    const changed = entries.filter(({ body }) => body.resource === cameras.name);
    if (changed.length === 0) return;
    const switched = changed.filter(({ body }) => body.before?.status);
    await states.forget(
      tx,
      switched.map(({ body }) => body.id),
    );
    tx.afterCommit(() =>
      adopt(changed.map(({ body }) => body.id)).catch((err) =>
        core.log.error({ err }, 'could not follow a camera'),
      ),
    );
  });
  core.journal.on('settings.changed', async (tx, entries) => {
    if (entries.some(({ body }) => body.after?.mediaQuotaGb)) tx.afterCommit(quota.review);
  });

  return {
    stores: Object.values(stores),
    studio,
    triggers,
    media: { files, quota, recount: quota.recount },
    upgrade: previews.upgrade,
    /** Apart from the rest, because the writer is made from every feature's stores. */
    wire(writer: ResourceWriter) {
      keepCamerasWithDoors(core, writer, stores.cameras);
      return [cameraTestRoute(parts), ...cameraRoutes(parts), ...mediaRoutes(parts)];
    },
    /** Before any door can report. */
    async load() {
      await core.writes.run((tx) => states.start(tx));
      await library.recover();
      await triggers.load();
    },
    start(port: number) {
      consolePort = port;
      return watch.start();
    },
    async stop() {
      await Promise.all([previews.stop(), relay.stop(), studio.stop(), watch.stop()]);
      await quota.settled();
    },
  };
}
