import {
  CompiledQuery,
  type DatabaseConnection,
  Kysely,
  PostgresAdapter,
  PostgresDriver,
  PostgresIntrospector,
  type PostgresPool,
  type PostgresPoolClient,
  sql,
} from 'kysely';
import pg from 'pg';
import { errorCode, errorMessage, Fatal } from '../../system/fatal.ts';
import type { Db, Tables } from '../tables.ts';
import { Compiler } from './compiler.ts';

const CONNECT_TIMEOUT_MS = 10_000;

/** Advisory locks are a database's own. The first number keeps ours apart from another program's. */
export const LOCKS = { writing: '21335, 1', jobs: '21335, 2', present: '21335, 3' };
/** The first number of a lock whose second is the hash of a name. */
export const NAMED_LOCKS = 21336;

const SETTINGS = {
  // Acknowledged means stored, whatever the server's default.
  synchronous_commit: 'on',
  // A process that has frozen, or whose machine has gone, must not keep its locks.
  idle_in_transaction_session_timeout: '60s',
  tcp_keepalives_idle: 10,
  tcp_keepalives_interval: 5,
  tcp_keepalives_count: 3,
  // Compiling a list's many expressions takes far longer than running them.
  jit: 'off',
};

/** Times, counts and sums all fit a double, as they must on SQLite. */
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.NUMERIC, Number);

/** All our code checks and then writes, which is sound only with one writer at a time. */
class SoleWriterDriver extends PostgresDriver {
  override async beginTransaction(connection: DatabaseConnection) {
    // Each later statement must see what was committed while this one waited for the lock.
    await connection.executeQuery(CompiledQuery.raw('begin isolation level read committed'));
    try {
      await connection.executeQuery(
        CompiledQuery.raw(`select pg_advisory_xact_lock(${LOCKS.writing})`),
      );
    } catch (error) {
      await connection.executeQuery(CompiledQuery.raw('rollback')).catch(() => {});
      throw error;
    }
  }

  /** After a failed statement whose error was caught, a bare `commit` rolls back and reports no fault. */
  override async commitTransaction(connection: DatabaseConnection) {
    await connection.executeQuery(CompiledQuery.raw('select 1; commit'));
  }
}

/** One database of a PostgreSQL server, and the ways to connect to it. */
export class PostgresServer {
  /** For messages: it has neither the password nor the options, which can hold one. */
  readonly name: string;
  private readonly required = new Set<string>();

  constructor(private readonly url: string) {
    const parsed = URL.canParse(url) ? new URL(url) : undefined;
    if (!parsed || !/^postgres(ql)?:$/.test(parsed.protocol)) {
      throw new Fatal(
        'the database must be a URL such as postgres://user:password@host:5432/name, with any of / ? # @ in the password percent-encoded',
      );
    }
    // A slash in a password ends the host early, and leaves the rest of the password in the path.
    if (`${parsed.pathname}${parsed.hash}`.includes('@') || /^[^=]*@/.test(parsed.search))
      throw new Fatal('any of / ? # @ in the database’s password must be percent-encoded');
    this.name = `postgres://${parsed.host}${parsed.pathname}`;
  }

  /** Each of its transactions waits until no other process is writing. */
  writer(): Db {
    return this.withKysely(new SoleWriterDriver({ pool: this.pool(1, SETTINGS) }));
  }

  reader(connections: number): Db {
    const settings = { ...SETTINGS, default_transaction_read_only: 'on' };
    return this.withKysely(new PostgresDriver({ pool: this.pool(connections, settings) }));
  }

  /** For single statements that bear on no record, and so need not wait for the writers. */
  sideWriter(connections: number): Db {
    return this.withKysely(new PostgresDriver({ pool: this.pool(connections, SETTINGS) }));
  }

  /**
   * A connection of its own, not yet open, for what lasts as long as one does. It must be kept in
   * use: the server ends an idle one, so that a frozen process loses its locks.
   */
  client(): pg.Client {
    const settings = { ...SETTINGS, idle_session_timeout: '30s' };
    return new pg.Client({ ...this.config(settings), query_timeout: CONNECT_TIMEOUT_MS });
  }

  /** Tells the compiler which sorts need not place nulls. Call it once the tables exist. */
  async learnColumns(db: Db) {
    const { rows } = await sql<{ name: string }>`select relname || '.' || attname as name
      from pg_attribute join pg_class on pg_class.oid = attrelid
      where attnotnull and attnum > 0 and relkind = 'r'
        and relnamespace = (select oid from pg_namespace where nspname = current_schema())`.execute(
      db,
    );
    for (const { name } of rows) this.required.add(name);
  }

  explain(error: unknown): Fatal {
    if (error instanceof Fatal) return error;
    const code = errorCode(error);
    // Node gives no message when every address of a host has refused.
    const cause = errorMessage(error) || code;
    if (code.startsWith('28') || cause.startsWith('SASL'))
      return new Fatal(`${this.name} refused the user name or password (${cause})`);
    if (code === '3D000') return new Fatal(`${this.name} does not exist; create it with createdb`);
    if (/^E[A-Z_]+$/.test(code) || /^Connection terminated/.test(cause))
      return new Fatal(`cannot reach ${this.name}: ${cause}`);
    return new Fatal(`cannot use the database ${this.name}: ${cause}`);
  }

  private config(settings: object): pg.ClientConfig {
    // Options in the URL would take the place of ours, so the two are joined.
    const url = new URL(this.url);
    const ours = Object.entries(settings).map(([name, value]) => `-c ${name}=${value}`);
    const options = [...url.searchParams.getAll('options'), ...ours].join(' ');
    url.searchParams.delete('options');
    return {
      connectionString: url.href,
      options,
      types,
      application_name: 'sitewarden',
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      keepAlive: true,
      keepAliveInitialDelayMillis: CONNECT_TIMEOUT_MS,
    };
  }

  private pool(max: number, settings: object): PostgresPool {
    const config = this.config(settings);
    const pool = new pg.Pool({
      max,
      // Given to the pool, the time limit would also fail a query that is only waiting its turn.
      Client: class extends pg.Client {
        constructor() {
          super(config);
          // A lost connection fails its query and leaves the pool. Unheard, it would end the process.
          this.on('error', () => {});
        }
      },
    });
    pool.on('error', () => {});
    return {
      end: () => pool.end(),
      async connect() {
        const client = await pool.connect();
        const query = (text: string, values: unknown[]) => client.query(text, values.map(storable));
        return { query, release: client.release } as unknown as PostgresPoolClient;
      },
    };
  }

  private withKysely(driver: PostgresDriver): Db {
    return new Kysely<Tables>({
      dialect: {
        createDriver: () => driver,
        createAdapter: () => new PostgresAdapter(),
        createIntrospector: (db) => new PostgresIntrospector(db),
        createQueryCompiler: () => new Compiler(this.required),
      },
    });
  }
}

/** PostgreSQL's text cannot hold NUL. SQLite takes NaN as null. */
function storable(value: unknown): unknown {
  if (typeof value === 'string') return value.replaceAll('\0', '\uFFFD');
  return Number.isNaN(value) ? null : value;
}
