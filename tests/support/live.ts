import { createParser } from 'eventsource-parser';
import { expect, onTestFinished } from 'vitest';

/** Listens to /api/live as this user. */
export async function listenLive(port, token) {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const response = await fetch(`http://127.0.0.1:${port}/api/live`, {
    headers: { 'X-token': token },
    signal: stop.signal,
  });
  const stream = {
    ready: false,
    ended: false,
    changes: [],
    /** How often the user was told to read their own rights again. */
    sessionEvents: 0,
    idsOf: (resource) =>
      stream.changes.filter((change) => change.resource === resource).flatMap(({ ids }) => ids),
  };
  const parser = createParser({
    onEvent({ event, data }) {
      if (event === 'ready') stream.ready = true;
      else if (event === 'session') stream.sessionEvents++;
      else stream.changes.push(JSON.parse(data));
    },
  });
  const reading = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: parser.feed }));
  reading.catch(() => {}).then(() => Object.assign(stream, { ended: true }));
  await expect.poll(() => stream.ready).toBe(true);
  return stream;
}
