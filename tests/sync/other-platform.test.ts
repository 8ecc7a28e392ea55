import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { brotliDecompressSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { startAccess } from '../support/access.ts';
import { runSql } from '../support/folders.ts';
import { visits } from '../support/sync.ts';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const short = (lines) => sha256(lines.join('\n')).slice(0, 16);
const bucketOf = (key) =>
  [...key].reduce((sum, one) => (sum * 31 + one.charCodeAt(0)) % 65521, 0) % 256;

/** A centre that is made from docs/sync-protocol.md alone, and shares no code with ours. */
async function startPlatform(documents) {
  const inBucket = (bucket) =>
    documents.filter(({ table, id }) => bucketOf(`${table}/${id}`) === bucket);
  const buckets = Array.from({ length: 256 }, (_, bucket) =>
    short(
      inBucket(bucket)
        .map(({ table, id, digest }) => `${table}/${id} ${digest}`)
        .sort(),
    ),
  );
  const platform = {
    url: '',
    hashes: [],
    records: new Map(),
    requests: [],
    answers: [],
    wake() {},
  };
  const calls = {
    hello: () => ({ state: 'joined', name: 'Yours' }),
    push({ chain, tables, answers }) {
      let hash = chain?.afterHash;
      for (const [place, [at, type, version, actorId, personal, body]] of (
        chain?.entries ?? []
      ).entries()) {
        const lines = personal
          ?.split('\n')
          .map((line) => (line.startsWith('{') ? sha256(line) : line));
        const position = chain.after + place + 1;
        const columns = [
          hash,
          chain.stream,
          position,
          at,
          type,
          version,
          actorId,
          lines && sha256(lines.join('\n')),
          body,
        ];
        hash = sha256(columns.join('\n'));
        platform.hashes[position - 1] = hash;
      }
      for (const { columns, rows } of tables.filter(({ table }) => table === 'open_records'))
        for (const row of rows)
          platform.records.set(row[columns.indexOf('id')], row[columns.indexOf('status')]);
      platform.answers.push(...answers);
      return { chain: hash === chain?.lastHash ? 'stored' : 'send-proofs' };
    },
    async poll({ hold, share }) {
      if (hold && share === short(buckets) && platform.requests.length === 0)
        await new Promise((wake) => Object.assign(platform, { wake }));
      return { share: short(buckets), requests: platform.requests.splice(0), heldMs: 0 };
    },
    share(said) {
      const differing = buckets.flatMap((digest, bucket) =>
        digest === said.buckets[bucket] ? [] : bucket,
      );
      return { buckets: differing, documents: differing.flatMap(inBucket) };
    },
  };
  const server = createServer(async (request, response) => {
    const bytes = await buffer(request);
    const said = JSON.parse(
      request.headers['content-encoding'] ? brotliDecompressSync(bytes) : bytes,
    );
    const data = await calls[request.url.split('/').at(-1)](said);
    response
      .setHeader('Content-Encoding', 'gzip')
      .end(gzipSync(JSON.stringify({ code: 20000, data })));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(platform, { url: `http://127.0.0.1:${server.address().port}` });
}

test('a platform that follows the published protocol collects records, gives a row, and has a request carried out', async () => {
  const edge = await startAccess({}, { database: null });
  const id = '01900000-0000-7000-8000-000000000001';
  const row = {
    id,
    name: 'Their tenant',
    revision: 1,
    createdAt: 0,
    updatedAt: 0,
    deletedAt: null,
  };
  const platform = await startPlatform([{ table: 'customers', id, row, digest: 'first' }]);
  const device = await edge.plainLock(await edge.addLock());
  await visits(device, 3);
  await edge.admin.post('/sync-link', { url: platform.url, token: 'theirs' });
  await edge.until('/customers', { items: [{ name: 'Their tenant' }] });

  const { user } = await edge.admin.read('/login/userinfo');
  const call = {
    method: 'PATCH',
    path: '/sites/:id',
    id: edge.site.id,
    query: {},
    body: { customerId: id },
  };
  const by = { accountId: user.id, address: '192.0.2.1', language: 'en-US', origin: platform.url };
  platform.requests.push(...Array(2).fill({ id: 'one', call: { ...call, ...by } }));
  platform.wake();
  await expect
    .poll(() => platform.answers)
    .toMatchObject([{ id: 'one', status: 200, body: { data: { revision: 2 } } }]);

  await edge.until('/sync-link', {
    lastError: null,
    unapplied: [],
    backlog: { entries: 0, rows: 0 },
  });
  expect(platform.hashes).toEqual(
    runSql(edge.folder, 'select hash from journal order by position').map(({ hash }) => hash),
  );
  expect([...platform.records.values()]).toEqual(Array(3).fill('closed'));
});
