import { connect, isIP } from 'node:net';
import type { BrokerAddress } from '../dialects/site-broker.ts';
import { type Attempt, bounded, FINAL, SendFault } from './fault.ts';

/** MQTT 5's reason codes for a wrong password, and for what is not allowed. */
const BAD_LOGIN = [134, 135];

/** Connects, publishes at QoS 1 and leaves. Only MQTT 5 can say that a topic is forbidden. */
export function publishOnce(
  attempt: Attempt,
  address: BrokerAddress & { protocolVersion: 4 | 5 },
  topic: string,
  payload: string,
) {
  return bounded(attempt, async (over) => {
    const { MqttClient, secure } = await import('../dialects/client-libraries.ts');
    over.throwIfAborted();
    const { host, port, tls, anyCertificate, ...session } = address;
    const to = attempt.destinations.to(host, port);
    const servername = isIP(host) ? undefined : host;
    const stream = tls
      ? secure({ ...to, servername, rejectUnauthorized: !anyCertificate })
      : connect({ ...to, noDelay: true });
    const client = new MqttClient(() => stream, { ...session, keepalive: 0, reconnectPeriod: 0 });
    over.addEventListener('abort', () => client.end(true));
    await new Promise<void>((resolve, reject) => {
      const fail = (error: Error) => {
        const isLogin = 'code' in error && BAD_LOGIN.includes(Number(error.code));
        reject(isLogin ? new SendFault('credentials', error.message, FINAL) : error);
      };
      stream.prependListener('error', fail);
      client.on('error', fail).on('close', () => reject(new SendFault('closed')));
      client.on('connect', () =>
        client.publish(topic, payload, { qos: 1 }, (error) => {
          if (error) return reject(new SendFault('refused', error.message));
          client.end();
          resolve();
        }),
      );
    });
  });
}
