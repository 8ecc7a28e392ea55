import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import type { WebSocket, WebSocketServer } from 'ws';
import { type Cancel, every } from '../../../drivers/clock.ts';
import { CameraFault } from '../../../drivers/rtsp/fault.ts';
import { socketOrigin } from '../../contract/schemas.ts';
import { PREVIEW_PATH, type PreviewTicket } from '../../contract/video.ts';
import type { Core } from '../../core.ts';
import type { Caller, Sessions } from '../../identity/sessions.ts';
import { visibleRevisions } from '../../resources/scoped-rows.ts';
import type { ResourceStore } from '../../resources/store.ts';
import { Expiring } from '../../system/expiring.ts';
import { newSecret } from '../../system/secrets.ts';
import type { Sources } from '../cameras/sources.ts';
import type { CameraStates, StoredCamera } from '../cameras/states.ts';
import { causeOf } from '../faults.ts';
import type { Relay } from './relay.ts';
import { Viewer } from './viewer.ts';

const TICKET_LIFE_MS = 30_000;
const MAX_VIEWERS = 200;
const MAX_VIEWERS_EACH = 36;
/** For what changes nobody's rights as such, like a site moving out of a district. */
const RECHECK_MS = 5000;
const NO_ENTRY = 'HTTP/1.1 401 Unauthorized\r\nConnection: close\r\nContent-Length: 0\r\n\r\n';

interface Ticket {
  caller: Caller;
  cameraId: string;
}

interface Parts {
  core: Core;
  sessions: Sessions;
  store: ResourceStore;
  sources: Sources;
  states: CameraStates;
  relay: Relay;
}

/** Lets people in to the relay. A browser's WebSocket can carry no token, so it carries a ticket for one use. */
export class Previews {
  private readonly tickets: Expiring<Ticket>;
  private readonly viewers = new Map<Viewer, Ticket>();
  private server: Promise<WebSocketServer> | undefined;
  private stopRechecking: Cancel | undefined;
  private isStopped = false;

  constructor(private readonly parts: Parts) {
    this.tickets = new Expiring(parts.core.clock, TICKET_LIFE_MS);
    parts.core.changes.onRightsChanged(() => this.recheck());
  }

  issue(caller: Caller, cameraId: string): PreviewTicket {
    this.requireRoom({ caller, cameraId });
    const secret = newSecret();
    this.tickets.set(secret, { caller, cameraId });
    const { videoAddress, previewS } = this.parts.core.config.current;
    return { url: `${socketOrigin(videoAddress)}/api${PREVIEW_PATH}${secret}`, seconds: previewS };
  }

  readonly upgrade = async (request: IncomingMessage, socket: Duplex, head: Buffer) => {
    // Loaded on demand, to keep the start quick.
    this.server ??= import('ws').then(
      ({ WebSocketServer }) => new WebSocketServer({ noServer: true, maxPayload: 1024 }),
    );
    const server = await this.server;
    const ticket = this.tickets.take(request.url?.split('/').pop() ?? '');
    const isAdmitted = ticket && !this.isStopped && (await this.mayWatch(ticket));
    if (!isAdmitted) return void socket.end(NO_ENTRY, () => socket.destroy());
    const camera = await this.parts.sources.find(ticket.cameraId);
    server.handleUpgrade(request, socket, head, (opened) => this.seat(opened, ticket, camera));
  };

  async stop() {
    this.isStopped = true;
    for (const viewer of this.viewers.keys()) viewer.end('interrupted');
    for (const socket of (await this.server)?.clients ?? []) socket.terminate();
  }

  private requireRoom({ caller, cameraId }: Ticket) {
    const theirs = [...this.viewers.values()].filter(
      (one) => one.caller.accountId === caller.accountId,
    );
    if (this.viewers.size >= MAX_VIEWERS || theirs.length >= MAX_VIEWERS_EACH)
      throw new CameraFault('busy');
    this.parts.relay.requireRoom(cameraId);
  }

  private seat(socket: WebSocket, ticket: Ticket, camera: StoredCamera | undefined) {
    const { core, relay, states } = this.parts;
    const undo: (() => void)[] = [];
    const viewer = new Viewer(socket, core.clock, core.config.current.previewS, () => {
      for (const step of undo) step();
    });
    try {
      if (!camera) throw new CameraFault('disabled');
      this.requireRoom(ticket);
      undo.push(relay.join(camera, viewer), states.use(camera.id, 'viewers'), () =>
        this.unseat(viewer),
      );
      this.viewers.set(viewer, ticket);
      this.stopRechecking ??= every(core.clock, RECHECK_MS, () => this.recheck());
    } catch (error) {
      viewer.end(causeOf(core.log, ticket.cameraId, error));
    }
  }

  private unseat(viewer: Viewer) {
    this.viewers.delete(viewer);
    if (this.viewers.size > 0) return;
    this.stopRechecking?.();
    this.stopRechecking = undefined;
  }

  private recheck() {
    for (const [viewer, ticket] of this.viewers) {
      this.mayWatch(ticket).then(
        (may) => may || viewer.end('forbidden'),
        (error) => viewer.end(causeOf(this.parts.core.log, ticket.cameraId, error)),
      );
    }
  }

  private async mayWatch({ caller: was, cameraId }: Ticket): Promise<boolean> {
    const { core, sessions, store } = this.parts;
    const caller = await sessions.refresh(was);
    if (!caller || caller.owes || !caller.marks.includes('video:watch')) return false;
    return (await visibleRevisions(core.reads, store, caller.scope, [cameraId])).size > 0;
  }
}
