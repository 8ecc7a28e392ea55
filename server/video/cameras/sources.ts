import type { CameraAddress } from '../../../drivers/rtsp/connection.ts';
import { CameraFault } from '../../../drivers/rtsp/fault.ts';
import { type Feed, openFeed } from '../../../drivers/rtsp/feed.ts';
import { pathsOf } from '../../contract/video.ts';
import type { Core } from '../../core.ts';
import type { Vault } from '../../system/vault.ts';
import { activeCameras, type CameraStates, type StoredCamera, stateOf } from './states.ts';

export const CONNECTION_COLUMNS = [
  'host',
  'port',
  'brand',
  'channel',
  'path',
  'subPath',
  'streams',
  'username',
  'sealedPassword',
] as const;

export type Connection = Pick<StoredCamera, (typeof CONNECTION_COLUMNS)[number]>;

/** Video is either watched live or kept. */
export type Purpose = 'watch' | 'keep';

/** Reaches cameras by their stored settings. */
export class Sources {
  constructor(
    private readonly core: Core,
    private readonly vault: Vault,
    private readonly states: CameraStates,
  ) {}

  find(id: string): Promise<StoredCamera | undefined> {
    return activeCameras(this.core.reads).selectAll().where('id', '=', id).executeTakeFirst();
  }

  async require(id: string): Promise<StoredCamera> {
    const camera = await this.find(id);
    if (!camera) throw new CameraFault('disabled');
    return camera;
  }

  /** Cameras shut out an address after a few wrong passwords, which a busy door would soon send. */
  async requireNotRefusing({ id }: StoredCamera) {
    if ((await stateOf(this.core.reads, id))?.fault === 'login') throw new CameraFault('login');
  }

  /** Tries `attempt` on the stream for this purpose, and on the main one where a sub stream is switched off. */
  async reach<Result>(
    connection: Connection,
    purpose: Purpose,
    attempt: (address: CameraAddress) => Promise<Result>,
  ): Promise<Result> {
    const { host, port, streams, username, sealedPassword } = connection;
    const password = sealedPassword ? this.vault.open(sealedPassword) : '';
    if (password === undefined) throw new CameraFault('password-lost');
    const at = (path: string) =>
      attempt({
        ...this.core.destinations.to(host, port),
        path,
        login: username ? { username, password } : undefined,
      });
    const { main, sub } = pathsOf(connection);
    if (sub && streams === 'sub') return at(sub);
    if (!sub || streams === 'main' || purpose === 'keep') return at(main);
    return at(sub).catch((error) =>
      error?.cause === 'no-stream' ? at(main) : Promise.reject(error),
    );
  }

  /** Starts a camera's video, and lets its state show how that went. */
  async open(camera: StoredCamera, purpose: Purpose, signal: AbortSignal): Promise<Feed> {
    const { core, states } = this;
    const feed = await this.reach(camera, purpose, (address) =>
      openFeed(address, core.clock, signal),
    ).catch(async (error) => {
      if (error instanceof CameraFault && !signal.aborted)
        await states.note(camera, { fault: error.cause });
      throw error;
    });
    void feed.ended.then(states.use(camera.id, 'feeds'));
    // The sub stream's codec may be another.
    void states.note(camera, {
      fault: null,
      codec: purpose === 'keep' ? feed.video.track.codec : undefined,
    });
    return feed;
  }
}
