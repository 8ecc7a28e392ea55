import type { LinkFault } from '../contract/sync.ts';
import type { Bit, Owned, Time } from './column-types.ts';

export type RequestStatus = 'pending' | 'done' | 'overtaken' | 'refused' | 'expired' | 'withdrawn';

export interface SyncTables {
  /* At a centre. An edge's rows there have its id as their `nodeId`. */

  edges: Owned & {
    name: string;
    remark: string | null;
    /** Null while it is revoked. */
    tokenHash: string | null;
    /** The node that first used the present token. */
    boundTo: string | null;
  };

  /** From its first call on. */
  edge_states: {
    edgeId: string;
    /** The node that it last was. */
    node: string | null;
    /** The process that speaks for it, and that one's latest push. */
    run: string | null;
    attempt: number;
    /** The number of the latest push that is stored. */
    applied: number;
    /** Given to another process that wants to speak for it. */
    claim: string | null;
    /** The present process has shown since then that it is alive. */
    contested: Bit;
    /** The id of its latest poll. Null once that has been hung up. */
    poll: string | null;
    /** The digest of the documents that it held at that poll. */
    share: string | null;
    silent: Bit;
    contactAt: Time | null;
    address: string | null;
    version: string | null;
    backlog: number;
    clockOffsetS: number | null;
    unapplied: number;
    refusal: LinkFault | null;
    restoredAt: Time | null;
    restoredRun: string | null;
  };

  edge_requests: {
    id: string;
    /** Null for a revocation whose edges are still to be found. */
    edgeId: string | null;
    /** A `share` has no content: it is confirmed by the edge holding `shareVersion`. */
    kind: 'call' | 'live' | 'carried' | 'share' | 'rows' | 'resend' | 'plea';
    /** JSON, sealed by the vault, until it is answered. */
    content: string | null;
    /** The same, for whoever is waiting for it. It may hold a secret, and is soon removed. */
    reply: string | null;
    shareVersion: number | null;
    deed: string;
    deedEn: string;
    resource: string | null;
    targetId: string | null;
    /** Null for an account, whose name is read from it and so erased with it. */
    targetName: string | null;
    accountId: string | null;
    /** The session that a change of password leaves open. */
    tokenHash: string | null;
    /** It takes a right away. */
    revokes: Bit;
    status: RequestStatus;
    answer: string | null;
    createdAt: Time;
    expiresAt: Time | null;
    sentAt: Time | null;
    answeredAt: Time | null;
  };

  /** The centre's accounts and keys that a request has named, and that its edge therefore gets. */
  edge_guests: { edgeId: string; rowId: string };

  /** The centre's keys, accounts, companies and tasks that an edge has ever been sent. */
  given_documents: { key: string; edgeId: string };

  /** A lockdown ordered at the centre: its request, sealed by the vault, and the edges that have been sent it. Both are JSON. */
  district_lockdowns: { id: string; districtId: string; errand: string; edgeIds: string };

  /** The passes that an edge last gave a holder through the centre, and what they were issued on. Both are JSON. */
  relayed_passes: { edgeId: string; holder: string; passes: string; basis: string; issuedAt: Time };

  set_aside_rows: {
    id: string;
    edgeId: string;
    tableName: string;
    rowKey: string;
    /** JSON, sealed by the vault. */
    content: string;
    excerpt: string;
    cause: 'foreign' | 'orphan' | 'malformed' | 'failed';
    detail: string | null;
    attempts: number;
    receivedAt: Time;
  };

  /* At both. */

  /** Another node's row, which has the same `id`, and is stored under another name than its own. */
  clashes: {
    id: string;
    tableName: string;
    ownerId: string;
    wanted: string;
    stored: string;
    otherId: string;
    otherOwnerId: string;
    status: 'open' | 'kept';
    foundAt: Time;
  };

  /* At an edge. */

  /** The rows that have changed since the centre last confirmed them. `stamp` is new with each change. */
  outbox: { lane: number; tableName: string; rowKey: string; stamp: number };

  received_documents: {
    /** `<table>/<id>` */
    key: string;
    digest: string;
    /** Its row's at the centre, which falls only if the centre is put back to a backup. */
    revision: number | null;
    /** The document, sealed by the vault, while it waits for its file or cannot be applied. */
    unapplied: string | null;
    failure: string | null;
  };

  /** The centre's requests that have been carried out, so that none is carried out twice. */
  answered_requests: {
    id: string;
    /** JSON, sealed by the vault. Null once the centre has it. */
    answer: string | null;
    /** The route has returned. Until then `answer` says no more than that it was done. */
    final: Bit;
    at: Time;
    /** When the centre can no longer send it again. */
    forgetAt: Time;
  };

  /** What was done here to the centre's rows, until the centre has heard of it. `content` is sealed. */
  pleas: { id: string; documentKey: string; content: string };
}
