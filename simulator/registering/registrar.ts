import type { ApplianceClient, Row } from '../appliance/client.ts';
import { Refusal } from '../appliance/line.ts';
import { messageOf, SimulatorFault } from '../fault.ts';

/** On every row that the simulator adds. It deletes no other. */
export const SIMULATED = '模拟数据 Simulated data';

const HOLDER = {
  username: 'simulator',
  name: '模拟持钥人 Simulated key holder',
  // The shipped role with the fewest rights. Nobody learns the account's password.
  roleId: 'role-visitor',
};

/** Adds rows, marked as simulated, and can take them all back. */
export class Registrar {
  private readonly added: [resource: string, id: string][] = [];

  constructor(readonly client: ApplianceClient) {}

  async add(resource: string, fields: object): Promise<Row> {
    const row = await this.client.post(`/${resource}`, { ...fields, remark: SIMULATED });
    this.added.push([resource, row.id]);
    return row;
  }

  /** The account to which simulated keys are issued. It is made once, and stays, so that its records keep their name. */
  async keyHolder(): Promise<Row> {
    const known = await this.client.find('accounts', 'username', HOLDER.username);
    if (!known) return this.client.post('/accounts', { ...HOLDER, remark: SIMULATED });
    if (known.name === HOLDER.name) return known;
    throw new SimulatorFault(
      `the simulator needs the user name “${HOLDER.username}” for its keys, and somebody has it`,
    );
  }

  /** Returns what could not be deleted, and why. */
  async takeBack(): Promise<string[]> {
    const left: string[] = [];
    for (const [resource, id] of this.added.splice(0).reverse()) {
      try {
        await this.client.remove(resource, id);
      } catch (error) {
        left.push(messageOf(error));
        if (!(error instanceof Refusal)) break;
      }
    }
    return left;
  }
}
