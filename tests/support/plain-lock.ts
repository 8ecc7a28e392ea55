import { connectAsync } from 'mqtt';
import { onTestFinished } from 'vitest';

/** A lock made of nothing but an MQTT client, sharing no code with our firmware. */
export async function connectPlainLock(
  port,
  { deviceNo, secret },
  { now = Date.now, subscribe = true, ...options } = {},
) {
  const client = await connectAsync(
    {
      host: '127.0.0.1',
      port,
      clientId: deviceNo,
      username: deviceNo,
      password: secret,
      reconnectPeriod: 0,
      ...options,
    },
    undefined,
    false,
  );
  onTestFinished(() => client.end(true));
  client.on('error', () => {});
  const received = [];
  client.on('message', (_topic, payload, { retain }) =>
    received.push({ ...JSON.parse(payload), retain }),
  );
  if (subscribe) await client.subscribeAsync(`sw/v1/${deviceNo}/down`, { qos: 1 });

  /** Resolves when the appliance has acknowledged it. */
  const publish = (message, topic = `sw/v1/${deviceNo}/up`) => {
    const payload =
      typeof message === 'string' || Buffer.isBuffer(message) ? message : JSON.stringify(message);
    return client.publishAsync(topic, payload, { qos: 1 });
  };
  const began = now();
  const status = (fields = {}) =>
    publish({ type: 'status', ts: now(), lock: 'locked', door: 'closed', ...fields });
  return {
    client,
    received,
    publish,
    status,
    /** Event `seq` is dated `seq` seconds after the connection was made, unless told otherwise. */
    event: (seq, type, fields = {}) =>
      publish({
        type,
        epoch: 1,
        seq,
        ts: began + seq * 1000,
        ...(type === 'unlocked' && { method: 'key', keyNo: 'K0000001' }),
        ...fields,
      }),
    /** Everything sent to this lock before now, found by a round trip that must come after it. */
    async drained() {
      await status();
      await status();
      return received;
    },
  };
}
