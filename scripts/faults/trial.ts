import { setTimeout as pause } from 'node:timers/promises';
import { systemClock } from '../../drivers/clock.ts';
import type { Page } from '../../server/contract/envelope.ts';
import type { LockSetup } from '../../server/contract/resources/locks.ts';
import { SimulatedLock } from '../../simulator/simulated-lock.ts';
import { ApplianceProcess, verifies } from '../bench/appliance-process.ts';
import { lockNo, secretOf, siteCode } from '../bench/doors.ts';
import { Audit } from './audit.ts';
import { MixedLoad } from './mixed-load.ts';
import type { Random } from './seeded-random.ts';

const LOCKS_A_SITE = 4;
const PATIENCE_MS = 180_000;

export async function until(holds: () => boolean, what: string) {
  const deadline = performance.now() + PATIENCE_MS;
  while (!holds()) {
    if (performance.now() > deadline) throw new Error(`three minutes passed before ${what}`);
    await pause(20);
  }
}

async function addLocks(appliance: ApplianceProcess, count: number) {
  await appliance.importRows('sites', count / LOCKS_A_SITE, (n) => ({
    ...{ name: `Site ${n}`, code: siteCode(n), type: 'server-room', longitude: 120, latitude: 30 },
  }));
  await appliance.importRows('locks', count, (n) => ({
    ...{ deviceNo: lockNo(n), secret: secretOf(n), type: 'A1901', installState: 'in-service' },
    siteId: siteCode(n % (count / LOCKS_A_SITE)),
  }));
  const trustedKey = await appliance.call<LockSetup>('/locks/setup');
  const line = { host: '127.0.0.1', port: appliance.mqttPort, trustedKey, type: 'A1901' } as const;
  return Array.from(
    { length: count },
    (_, n) => new SimulatedLock({ ...line, deviceNo: lockNo(n), secret: secretOf(n) }, systemClock),
  );
}

/** The built appliance, locks that run our firmware, a load on both, and the checks that every fault ends with. */
export class Trial {
  readonly audit: Audit;

  private constructor(
    private readonly data: string,
    private readonly variables: object,
    public appliance: ApplianceProcess,
    readonly locks: SimulatedLock[],
    readonly load: MixedLoad,
  ) {
    this.audit = new Audit(data, locks, load);
  }

  static async begin(data: string, random: Random, lockCount: number, variables = {}) {
    const appliance = await ApplianceProcess.start(data, ['--log-level', 'silent'], variables);
    await appliance.signIn();
    const locks = await addLocks(appliance, lockCount);
    const { items } =
      await appliance.call<Page<{ id: string; deviceNo: string }>>('/locks?pageSize=200');
    const load = new MixedLoad(appliance, locks, items, random);
    const trial = new Trial(data, variables, appliance, locks, load);
    await trial.connectAll();
    return trial;
  }

  /** In the same instant. Those that are turned away try again as the firmware does. */
  async connectAll() {
    for (const lock of this.locks) lock.connect().catch(() => {});
    await until(() => this.locks.every((lock) => lock.isConnected), 'every lock was connected');
  }

  /** On the same ports, so the first client and its session go on working. */
  async startAgain() {
    const { port, mqttPort } = this.appliance;
    const flags = ['--port', `${port}`, '--mqtt-port', `${mqttPort}`, '--log-level', 'silent'];
    this.appliance = await ApplianceProcess.start(this.data, flags, this.variables);
  }

  async end() {
    await this.load.stop();
    const isQuiet = ({ firmware }: SimulatedLock) =>
      firmware.log.backlog === 0 && firmware.bolt.nextDeadline === Infinity;
    await until(() => this.locks.every(isQuiet), 'every event was acknowledged');
    await this.appliance.stop('SIGKILL');
    for (const lock of this.locks) lock.stop();
    this.audit.checkEvents();
    const counted = this.audit.checkTables();
    if (!verifies(this.data)) throw new Error('verify failed');
    return `${counted}; none lost, doubled or unasked, and verify passes`;
  }
}
