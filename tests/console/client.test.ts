import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { Client } from '../../web/api/client.ts';

/** A client whose server echoes each request, unless `answer` says otherwise. */
async function setUp(answer = (_request, _response) => false) {
  const server = createServer(async (request, response) => {
    if (answer(request, response)) return;
    const { method, url, headers } = request;
    response.end(
      JSON.stringify({ code: 20000, data: { method, url, headers, body: await text(request) } }),
    );
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const troubles = [];
  const client = new Client({
    baseUrl: `http://127.0.0.1:${server.address().port}/api`,
    token: () => 'the-token',
    language: () => 'zh-CN',
    onTrouble: ({ trouble }) => troubles.push(trouble.kind),
  });
  return { client, troubles };
}

test('a call carries the token and the language, and no zero-width character in its URL', async () => {
  const { client } = await setUp();
  expect(
    await client.call('/si\u200btes', { query: { q: 'a&b\ufeff', page: undefined } }),
  ).toMatchObject({
    method: 'GET',
    url: '/api/sites?q=a%26b',
    headers: { 'x-token': 'the-token', language: 'zh-CN' },
  });
});

test('a body goes as JSON, as a form or as multipart', async () => {
  const { client } = await setUp();
  const upload = new FormData();
  upload.set('file', new File(['content'], 'a.csv'));
  const sent = await Promise.all(
    [{ json: { a: 1 } }, { form: { a: 'x y' } }, { form: upload }].map((call) =>
      client.call('/x', call),
    ),
  );
  expect(
    sent.map(({ method, headers, body }) => [method, headers['content-type'].split(';')[0], body]),
  ).toEqual([
    ['POST', 'application/json', '{"a":1}'],
    ['POST', 'application/x-www-form-urlencoded', 'a=x+y'],
    ['POST', 'multipart/form-data', expect.stringContaining('filename="a.csv"')],
  ]);
});

test('a file is named by its reply, and a refusal is not taken for a file', async () => {
  const { client } = await setUp(({ url }, response) =>
    url === '/api/file'
      ? response
          .setHeader('Content-Type', `text/csv;filename=${encodeURIComponent('站点.csv')}`)
          .end('a,b')
      : response
          .setHeader('Content-Type', 'application/json')
          .end('{"code":422,"message":"No columns"}'),
  );
  const file = await client.file('/file');
  expect([file.name, await file.text()]).toEqual(['站点.csv', 'a,b']);
  await expect(client.file('/refused')).rejects.toThrow('No columns');
});

test.each([0, 1, 2])('result_code %i is success', async (code) => {
  const { client } = await setUp((_, response) =>
    response.end(JSON.stringify({ result_code: code, nodes: [] })),
  );
  expect(await client.call('/tree.do')).toMatchObject({ nodes: [] });
});

test('code -1 cancels the calls that are still pending', async () => {
  const { client, troubles } = await setUp(
    ({ url }, response) => url === '/api/slow' || response.end('{"code":-1}'),
  );
  const outcomes = await Promise.allSettled([client.call('/slow'), client.call('/expired')]);
  expect(outcomes.map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  expect(troubles).toEqual(['session-ended', 'cancelled']);
});
