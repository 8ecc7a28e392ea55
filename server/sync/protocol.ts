import * as z from 'zod';
import { parcels } from '../../drivers/lock/carrying.ts';

/** Raised when a message changes in a way that the other side would get wrong. */
export const PROTOCOL = 1;
export const OLDEST_PROTOCOL = 1;

export const EDGE_TOKEN_PREFIX = 'swe_';
/** At an edge, the `nodeId` of every row that came from its centre. */
export const CENTRE = 'centre';

/** Under the idle limit of most proxies, which is a minute. */
export const POLL_HOLD_MS = 50_000;
/** Once unpacked. */
export const MAX_MESSAGE_BYTES = 64 * 2 ** 20;
export const BUCKETS = 256;

const id = z.string().min(1).max(200);
const count = z.int().min(0);
const digest = z.string().max(64);
const value = z.union([z.string(), z.number(), z.null()]);
const columns = z.record(z.string(), value);

export type Value = z.infer<typeof value>;
export type Columns = z.infer<typeof columns>;

export const hello = z.object({
  protocol: count,
  /** How many migrations the edge's database has had, which decides the columns of its rows. */
  format: count,
  version: z.string().max(50),
  node: id,
  /** New with each start of the process. */
  run: id,
  /** The number of the last push that the edge knows to be stored. */
  confirmed: count,
  claim: id.optional(),
});

export type HelloReply =
  { state: 'wait'; claim: string; waitMs: number } | { state: 'joined'; name: string };

export const poll = z.object({
  run: id,
  now: z.number(),
  backlog: count,
  /** The digest of the documents that the edge holds, and the keys of those that are not in use yet. */
  share: digest,
  unapplied: z.array(id).max(1000),
  /** Requests that need not be sent again. */
  has: z.array(id).max(1000),
  /** Repeats a `challenge`. */
  echo: id.optional(),
  /** False asks for an answer at once. */
  hold: z.boolean(),
});

export const document = z.object({
  table: id,
  id,
  row: columns,
  /** By table, the rows that are parts of it. They replace those that the edge has. */
  parts: z.record(z.string(), z.array(columns)).optional(),
  /** It has a file, which is fetched by itself. */
  file: z.boolean().optional(),
});

export type Document = z.infer<typeof document>;

const call = z.object({
  method: z.string(),
  /** As the route table has it, with `:id` in it. */
  path: z.string(),
  id: z.string(),
  query: z.record(z.string(), z.string()),
  body: z.record(z.string(), z.unknown()),
  /** Null for a visitor's application. */
  accountId: z.string().nullable(),
  address: z.string(),
  language: z.enum(['en-US', 'zh-CN']),
  origin: z.string(),
  /** When it was made, by the centre's clock. */
  at: z.number().optional(),
  /** It only takes a right away, and so holds even if its author has been disabled since. */
  revokes: z.boolean().optional(),
  /** By id, what an edit takes from each row, even if the rest of it is overtaken. */
  takesAway: z.record(z.string(), z.record(z.string(), z.unknown())).optional(),
});

export type Call = z.infer<typeof call>;

const request = z.object({
  id,
  /** Set for one that must be begun within this time or not at all. */
  lifeMs: z.number().optional(),
  call: call.optional(),
  /** Locks' messages that a key or phone has left at the centre. */
  carried: z
    .object({ parcels, via: z.object({ kind: z.enum(['key', 'phone']), deviceNo: id.optional() }) })
    .optional(),
  /** Rows that are the edge's own from now, or again. */
  rows: z.array(document).optional(),
  resend: z.enum(['present', 'everything']).optional(),
});

export type EdgeRequest = z.infer<typeof request>;

export const pollReply = z.object({
  share: digest,
  requests: z.array(request),
  /** How long the centre kept the poll, so that the edge can tell how long the reply was under way. */
  heldMs: z.number(),
  challenge: id.optional(),
});

const answer = z.object({
  id,
  /** HTTP's. 410 is for a request that came too late and was not begun. */
  status: z.int().min(200).max(599),
  /** The reply's envelope, or its file. */
  body: z.record(z.string(), z.unknown()).optional(),
  file: z.object({ headers: z.record(z.string(), z.string()), base64: z.string() }).optional(),
});

export type Answer = z.infer<typeof answer>;

/** at, type, version, actorId, personal, body */
export type WireEntry = [number, string, number, string | null, string | null, string];

const isText = (given: unknown) => typeof given === 'string';
const isEntry = (given: unknown): given is WireEntry =>
  Array.isArray(given) &&
  Number.isFinite(given[0]) &&
  isText(given[1]) &&
  Number.isInteger(given[2]) &&
  (given[3] === null || isText(given[3])) &&
  (given[4] === null || isText(given[4])) &&
  isText(given[5]);

const chain = z.object({
  stream: z.string().regex(/^[0-9a-f]{1,64}$/),
  /** The entry before the first. */
  after: count,
  afterHash: digest,
  /** How far the edge believes the stream to be confirmed, if that is further than `after`. */
  cursor: count.optional(),
  /** Retention has removed all before these. */
  begins: z.boolean().optional(),
  entries: z.array(z.custom<WireEntry>(isEntry)),
  lastHash: digest,
  /** Each entry's position, hash and personal hash as stored. Only where the chain does not hold. */
  proofs: z.array(z.tuple([count, digest, digest.nullable()])).optional(),
});

export type Chain = z.infer<typeof chain>;

const rows = z.object({
  table: id,
  columns: z.array(id),
  /** Each value is checked against its column, so that one bad row is set aside alone. */
  rows: z.array(z.custom<unknown[]>(Array.isArray)),
  /** The keys of rows that are no more. */
  gone: z.array(z.array(value)).optional(),
});

export type Rows = z.infer<typeof rows>;

export const push = z.object({
  run: id,
  /** Rises with each try, so that a copy that arrives late is known. */
  attempt: count,
  /** One more than `confirmed`. */
  number: count,
  backlog: count,
  chain: chain.optional(),
  tables: z.array(rows),
  answers: z.array(answer),
});

export type Push = z.infer<typeof push>;

export const pushReply = z.object({
  /** With the last two, no entry was stored. */
  chain: z.enum(['stored', 'send-proofs', 'send-from-start']),
});

export const attachments = z.object({ run: id, tables: z.array(rows) });

const plea = z.object({
  id,
  resource: id,
  rowId: id,
  accountId: z.string().nullable(),
  address: z.string(),
  /** A revocation: the fields that were changed. */
  changes: z.record(z.string(), z.unknown()).optional(),
  /** For a task: each lock that has left its door, and the one that replaces it if any does. */
  doors: z.record(id, id.nullable()).optional(),
  /** For a person's own change of password. */
  password: z.object({ old: z.string().max(1000), newHash: z.string().max(300) }).optional(),
});

export type Plea = z.infer<typeof plea>;

export const shareRequest = z.object({
  run: id,
  buckets: z.array(digest).length(BUCKETS),
  pleas: z.array(plea).max(1000),
});

export const shareReply = z.object({
  /** Those that differ. What the edge holds in one of them and is not sent again is withdrawn. */
  buckets: z.array(count),
  documents: z.array(document.extend({ digest })),
  /** The centre has been put back to a backup, and may have forgotten revocations. */
  restored: z.boolean().optional(),
});
