import type { IncomingMessage } from 'node:http';
import type * as z from 'zod';
import { Code } from '../../contract/envelope.ts';
import { text } from '../../contract/text.ts';
import { ApiError } from '../../http/api-error.ts';
import { publicRoute, type Route } from '../../http/route.ts';
import { readImage } from '../../system/images.ts';
import { hashSecret } from '../../system/secrets.ts';
import { carried, Lane } from '../carried-tables.ts';
import { bucketOf, digestsOf } from '../digests.ts';
import { PHOTOS } from '../documents.ts';
import { encodeMessage, readMessage, TooLarge } from '../messages.ts';
import * as protocol from '../protocol.ts';
import { type Presented, requireEdge, requireRun } from './contact.ts';
import type { Copies } from './copies.ts';
import { noteGiven } from './given.ts';
import { greet } from './greeting.ts';
import type { MediaReceiver } from './media.ts';
import type { Parts } from './parts.ts';
import type { Pleas } from './pleas.ts';
import { holdPoll } from './polls.ts';
import { takePush } from './pushes.ts';
import { lacksWhatWasSent } from './restores.ts';

const TOO_LARGE = text(
  'A message may have 64 MB once it is unpacked',
  '单条消息解压后不能超过 64 MB',
);

interface Needs extends Parts {
  copies: Copies;
  pleas: Pleas;
  media: MediaReceiver;
  stopping: AbortSignal;
}

async function parse<Message>(
  incoming: IncomingMessage,
  shape: z.ZodType<Message>,
): Promise<Message> {
  const given = await readMessage(incoming).catch((error) => {
    throw error instanceof TooLarge
      ? new ApiError('too-large', { message: TOO_LARGE })
      : new ApiError('unreadable-body');
  });
  const { data, error } = shape.safeParse(given);
  if (!error) return data;
  const errors = error.issues
    .slice(0, 5)
    .map(({ path, message }) => ({ field: path.join('.'), message: text(message, message) }));
  throw new ApiError('invalid-fields', { errors });
}

/** What edges call. They are public only in that they take an edge's token and no account's. */
export function linkRoutes(needs: Needs): Route[] {
  const { core, copies, shares, pleas, media, stopping } = needs;
  const { reads, writes } = core;

  /** Before the body is read, so that a stranger costs nothing. */
  const identify = async ({
    incoming,
    address,
  }: {
    incoming: IncomingMessage;
    address: string;
  }) => {
    const presented = {
      tokenHash: hashSecret(
        /^Bearer (\S+)$/i.exec(incoming.headers.authorization ?? '')?.[1] ?? '',
      ),
      address,
    };
    return { presented, edge: await requireEdge(reads, presented) };
  };
  const call = <Message>(
    name: string,
    summary: string,
    shape: z.ZodType<Message>,
    handle: (presented: Presented, message: Message, incoming: IncomingMessage) => Promise<unknown>,
  ) =>
    publicRoute({
      method: 'POST',
      path: `/sync/${name}`,
      summary: `For edges: ${summary}`,
      rawBody: 'application/json',
      async handle(request) {
        const { incoming } = request;
        const { presented } = await identify(request);
        const data = (await handle(presented, await parse(incoming, shape), incoming)) ?? null;
        if (!/\bbr\b/.test(String(incoming.headers['accept-encoding']))) return data;
        const { bytes, headers } = await encodeMessage({ code: Code.success, message: 'OK', data });
        return new Response(new Uint8Array(bytes), { headers });
      },
    });

  return [
    call('hello', 'begin, or take the link up again', protocol.hello, (presented, said) =>
      greet(needs, presented, said),
    ),
    call('push', 'journal entries, changed rows and answers', protocol.push, (presented, push) =>
      takePush(needs, copies, presented, push),
    ),
    call(
      'poll',
      'wait for requests, or for a change of the share',
      protocol.poll,
      (presented, said, { socket }) => {
        const ending = new AbortController();
        const end = () => ending.abort();
        socket.once('close', end);
        if (socket.destroyed) end();
        return holdPoll(needs, presented, said, { ended: ending.signal, stopping }).finally(() =>
          socket.off('close', end),
        );
      },
    ),
    call(
      'share',
      'make pleas, and fetch the documents that differ',
      protocol.shareRequest,
      async (presented, said) => {
        const { id } = await requireRun(reads, presented, said.run);
        await pleas.hear(id, said.pleas);
        const share = await shares.of(id);
        const buckets = digestsOf(share).buckets.flatMap((digest, bucket) =>
          digest === said.buckets[bucket] ? [] : bucket,
        );
        const differing = new Set(buckets);
        const documents = share.flatMap(({ key, digest, document }) =>
          differing.has(bucketOf(key)) ? { ...document, digest } : [],
        );
        await noteGiven(core, id, documents);
        return { buckets, documents, restored: await lacksWhatWasSent(reads, id) };
      },
    ),
    call(
      'attachments',
      'pictures and attached files, as rows',
      protocol.attachments,
      (presented, { run, tables }) =>
        writes.run(async (tx) => {
          const edge = await requireRun(tx.db, presented, run);
          for (const rows of tables)
            if (carried(rows.table)?.lane === Lane.files) await copies.store(tx, edge, rows);
        }),
    ),
    publicRoute({
      method: 'POST',
      path: '/sync/media/:id',
      summary: 'For edges: a picture, a clip or a thumbnail, as the whole body',
      rawBody: 'application/octet-stream',
      async handle(request) {
        const { id, query, incoming } = request;
        const edge = await requireRun(reads, (await identify(request)).presented, query.run ?? '');
        return media.take(edge.id, id, query.part === 'thumbnail' ? 'thumbnail' : 'name', incoming);
      },
    }),
    publicRoute({
      method: 'GET',
      path: '/sync/files/:id',
      summary: 'For edges: the file of a document in their share',
      replyType: 'application/octet-stream',
      async handle(request) {
        const { edge } = await identify(request);
        const { document } = (await shares.of(edge.id)).find(({ key }) => key === request.id) ?? {};
        if (!document?.file) throw new ApiError('not-found');
        const firmware = reads
          .selectFrom('firmware_files')
          .select('content')
          .where('imageId', '=', document.id);
        const content =
          document.table === PHOTOS
            ? await readImage(reads, `photo/${document.id}`)
            : (await firmware.executeTakeFirstOrThrow()).content;
        return new Response(new Uint8Array(content), {
          headers: { 'Content-Type': 'application/octet-stream' },
        });
      },
    }),
  ];
}
