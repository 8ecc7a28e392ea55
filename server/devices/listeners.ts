import type { LockBroker } from '../../drivers/lock/broker.ts';
import type { Tls } from '../security/tls.ts';
import { listen } from '../system/listen.ts';

export interface MqttPorts {
  /** Null turns it off. */
  mqttPort: number | null;
  mqttsPort?: number;
}

/** Where locks and gateways call the appliance. */
export class MqttListeners {
  /** 0 while it is off, as it is at a centre. */
  mqttPort = 0;
  mqttsPort: number | undefined;
  tls: Tls | undefined;

  constructor(private readonly broker: LockBroker) {}

  async listen(host: string, { mqttPort, mqttsPort }: MqttPorts, tls: Tls | undefined) {
    const { broker } = this;
    if (mqttPort !== null)
      this.mqttPort = await listen(broker.createServer(), host, mqttPort, '--mqtt-port');
    if (mqttsPort === undefined || !tls) return;
    const server = broker.createServer(() => tls.certificate.context);
    this.mqttsPort = await listen(server, host, mqttsPort, '--mqtts-port');
    this.tls = tls;
  }
}
