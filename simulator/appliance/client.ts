import { SimulatorFault } from '../fault.ts';
import { callApi, type Line, Refusal } from './line.ts';
import type { Trust } from './trust.ts';

export interface ApplianceAddress {
  origin: string;
  trust?: Trust;
}

export type Credentials = { token: string } | { username: string; password: string };

export type Row = { id: string } & Record<string, unknown>;

const PAGE_SIZE = 500;

/** The appliance's API, as one user. */
export class ApplianceClient {
  private constructor(
    readonly line: Line,
    private readonly ownsSession: boolean,
  ) {}

  static async signIn(address: ApplianceAddress, credentials: Credentials) {
    const anonymous = { ...address, token: '' };
    try {
      const { token } =
        'token' in credentials
          ? credentials
          : await callApi<{ token: string }>(anonymous, 'POST', '/login', credentials);
      const client = new ApplianceClient({ ...address, token }, !('token' in credentials));
      const { role } = await client.get<{ role: string }>('/login/userinfo');
      if (role === 'edge') return client;
      await client.signOut();
      throw new SimulatorFault(`${address.origin} is a centre: give the address of an edge`);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const way = 'token' in credentials ? '' : '. An API token needs no code or second step';
      throw new SimulatorFault(`cannot sign in: ${error.message}${way}`);
    }
  }

  get<Data = Row>(path: string) {
    return callApi<Data>(this.line, 'GET', path);
  }

  post<Data = Row>(path: string, body: object = {}) {
    return callApi<Data>(this.line, 'POST', path, body);
  }

  remove(resource: string, id: string) {
    return callApi<Row>(this.line, 'DELETE', `/${resource}/${id}`);
  }

  /** The first page, of up to 500 rows. */
  async list(resource: string, filters: Record<string, string | number> = {}): Promise<Row[]> {
    const given = Object.entries({ pageSize: PAGE_SIZE, counted: 'false', ...filters });
    const query = new URLSearchParams(given.map(([name, value]) => [name, `${value}`]));
    return (await this.get<{ items: Row[] }>(`/${resource}?${query}`)).items;
  }

  async listAll(resource: string, filters: Record<string, string> = {}): Promise<Row[]> {
    const rows: Row[] = [];
    for (let page = 1; rows.length === (page - 1) * PAGE_SIZE; page++)
      rows.push(...(await this.list(resource, { ...filters, page })));
    return rows;
  }

  /** The row whose unique `field` has this value. */
  async find(resource: string, field: string, value: string): Promise<Row | undefined> {
    const rows = await this.list(resource, { q: value });
    return rows.find((row) => `${row[field]}`.toLowerCase() === value.toLowerCase());
  }

  /** A session that cannot be ended runs out by itself. */
  async signOut() {
    if (this.ownsSession) await this.post('/login/logout').catch(() => {});
  }
}
