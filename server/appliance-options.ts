import type { BlockList } from 'node:net';
import type { Core, CoreOptions } from './core.ts';
import type { MqttPorts } from './devices/listeners.ts';
import type { CertificateFiles } from './security/certificate.ts';
import type { GivenCentre } from './sync/edge/membership.ts';
import type { UpkeepOptions } from './upkeep/parts.ts';

export interface ApplianceOptions extends CoreOptions, UpkeepOptions, MqttPorts {
  /** The URL of a PostgreSQL database, to be used in place of the folder's SQLite file. */
  database?: string;
  /** For an edge: its centre, in place of the one that the console has set. */
  centre?: GivenCentre;
  host: string;
  port: number;
  /** With it, `port` only redirects. */
  httpsPort?: number;
  /** In place of the self-signed one that the appliance makes. */
  certificate?: CertificateFiles;
  /** The reverse proxies whose word is taken for a caller's address. */
  trustProxy?: BlockList;
  /** For SNMP traps, and for controllers that dial in. Each is off until it is given. */
  trapPort?: number;
  fsuPort?: number;
  /** Used for `admin` on the first start, in place of a random one that must be changed. */
  adminPassword?: string;
  /** The program, if it is not `ffmpeg` on the PATH. */
  ffmpeg?: string;
  consoleFolder: string;
  /** Scrypt's N for new passwords. Only tests lower it. */
  passwordCost?: number;
  /** Makes the text of each verification code, which is random unless this is given. */
  verificationText?(): string;
  /** Runs once the ports are held and before anything is stored or served. Throwing stops the start. */
  prepare?(core: Core): Promise<void>;
}
