import { connectAsync } from 'mqtt';
import { downTopic, upTopic } from '../../drivers/lock/topics.ts';
import type { ApplianceProcess } from './appliance-process.ts';

export type Lock = { id: string; siteId: string; deviceNo: string; secret: string };

export const connectAs = (port: number, { deviceNo, secret }: Pick<Lock, 'deviceNo' | 'secret'>) =>
  connectAsync({
    host: '127.0.0.1',
    port,
    clientId: deviceNo,
    username: deviceNo,
    password: secret,
    reconnectPeriod: 0,
  });

/** A lock whose bolt takes no time, so that what is measured is the appliance. */
export async function connectInstantLock(port: number, lock: Lock, epoch: number) {
  const { deviceNo } = lock;
  const client = await connectAs(port, lock);
  if ('setNoDelay' in client.stream && typeof client.stream.setNoDelay === 'function')
    client.stream.setNoDelay();
  let seq = 0;
  client.on('message', (_topic, payload) => {
    const { id: commandId } = JSON.parse(String(payload));
    const event = {
      type: 'unlocked',
      epoch,
      seq: ++seq,
      ts: Date.now(),
      method: 'remote',
      commandId,
    };
    client.publish(upTopic(deviceNo), JSON.stringify(event), { qos: 1 });
  });
  await client.subscribeAsync(downTopic(deviceNo), { qos: 1 });
  return client;
}

/** From asking for the unlock to reading that it is confirmed. */
export async function timeUnlock(appliance: ApplianceProcess, lockId: string): Promise<number> {
  const began = performance.now();
  let command = await appliance.call<{ id: string; status: string }>(`/locks/${lockId}/unlock`, {
    reason: 'Benchmark',
  });
  while (command.status === 'sent') command = await appliance.call(`/commands/${command.id}`);
  if (command.status !== 'confirmed') throw new Error(`an unlock ended as ${command.status}`);
  return performance.now() - began;
}
