import { type ApplianceAddress, ApplianceClient } from '../../../simulator/appliance/client.ts';
import type { Trust } from '../../../simulator/appliance/trust.ts';
import { readAuthority } from '../../../simulator/sources/fleet-plan.ts';
import { loadPlan } from '../../../simulator/sources/load.ts';
import { Fatal } from '../../system/fatal.ts';

/** The flags that say where the appliance is, and who is asking. */
export interface Reach {
  url?: string;
  fingerprint?: string;
  ca?: string;
  user: string;
  serialPort?: string;
}

export function trustOf({ fingerprint, ca, url }: Reach): Trust | undefined {
  if (!fingerprint && !ca) return undefined;
  if (url?.startsWith('http:'))
    throw new Fatal(`${url} has no certificate to check: give its https:// address`);
  return { fingerprint, ca: ca && readAuthority(ca) };
}

export const planOf = (paths: string[], reach: Reach) =>
  loadPlan(paths, { url: reach.url, trust: trustOf(reach), serialPath: reach.serialPort });

/** Variables and not flags, because flags show in the list of processes. */
export function credentialsOf({ user: username }: Reach) {
  const { SITEWARDEN_TOKEN: token, SITEWARDEN_PASSWORD: password } = process.env;
  // `set NAME=value && command` on Windows leaves a space at the end.
  if (token?.trim()) return { token: token.trim() };
  return password ? { username, password } : undefined;
}

/** Signs in for as long as `work` takes. */
export async function signedIn<Result>(
  address: ApplianceAddress | undefined,
  reach: Reach,
  work: (client: ApplianceClient) => Promise<Result>,
): Promise<Result> {
  if (!address) throw new Fatal('give the appliance’s address with --url');
  const credentials = credentialsOf(reach);
  if (!credentials)
    throw new Fatal(
      `put an API token in SITEWARDEN_TOKEN, or the password of “${reach.user}” in SITEWARDEN_PASSWORD`,
    );
  const { origin, trust } = address;
  const client = await ApplianceClient.signIn({ origin, trust }, credentials);
  try {
    return await work(client);
  } finally {
    await client.signOut();
  }
}
