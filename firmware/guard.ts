import { blocks, decide } from '../drivers/lock/decision.ts';
import { isProof, type Presentation } from '../drivers/lock/holder.ts';
import type { BlocklistEntry, InstructionOf, Pass } from '../drivers/lock/instructions.ts';
import type { Keyring } from './keyring.ts';

const CHALLENGE_LIFE_MS = 10_000;
export const MAX_PASSES_SHOWN = 8;

/** `pass` is the one that was judged. It is left out unless it is genuine and its holder showed it. */
export interface Verdict {
  allowed: boolean;
  reason: string;
  pass?: Pass;
}

/** The lock's own decision, with what it keeps in flash for it: the blocklist and any lockdown. */
export class Guard {
  listVersion = 0;
  lockdown = { order: 0, active: false };
  private readonly entries = new Map<string, BlocklistEntry>();
  /** The latest `until` of the entries that it has dropped, or was never sent. */
  private droppedUpTo = 0;
  private challenge: { value: string; issuedAt: number } | undefined;

  constructor(
    private readonly deviceNo: string,
    private readonly keys: Keyring,
  ) {}

  /** Lists only add. A part that does not follow on from what it has is kept, but confirms nothing. */
  merge({ after, version, entries, omitted = 0 }: InstructionOf<'blocklist'>) {
    if (version > this.listVersion) this.droppedUpTo = Math.max(this.droppedUpTo, omitted);
    for (const entry of entries) this.entries.set(JSON.stringify(entry), entry);
    if (after <= this.listVersion) this.listVersion = Math.max(this.listVersion, version);
  }

  obeyLockdown({ order, active }: InstructionOf<'lockdown'>) {
    if (order > this.lockdown.order) this.lockdown = { order, active };
  }

  /** Call with a time that is trusted. */
  noteTime(now: number) {
    // A clock was fast, and it lacks what is still in force: it needs the whole list again.
    if (now < this.droppedUpTo) [this.listVersion, this.droppedUpTo] = [0, 0];
    for (const [key, { until }] of this.entries) {
      if (until > now) continue;
      this.entries.delete(key);
      this.droppedUpTo = Math.max(this.droppedUpTo, until);
    }
  }

  issueChallenge(value: string, uptimeMs: number): string {
    this.challenge = { value, issuedAt: uptimeMs };
    return value;
  }

  restart() {
    this.challenge = undefined;
  }

  /** It uses the challenge up. `now` is undefined while the clock is not trusted. */
  judge(shown: Presentation, now: number | undefined, uptimeMs: number): Verdict {
    const { challenge, deviceNo, lockdown } = this;
    this.challenge = undefined;
    const passes: Pass[] = [];
    for (const text of shown.passes.slice(0, MAX_PASSES_SHOWN)) {
      const opened = this.keys.open(text);
      if (opened?.trusted && opened.instruction.type === 'pass') passes.push(opened.instruction);
      else
        return {
          allowed: false,
          reason: opened?.trusted === false ? opened.reason : 'bad-signature',
        };
    }
    const fresh = challenge && uptimeMs - challenge.issuedAt <= CHALLENGE_LIFE_MS;
    for (const holder of new Set(passes.map((pass) => pass.holder))) {
      if (!fresh || !isProof(shown.proof, holder, deviceNo, challenge.value))
        return { allowed: false, reason: 'bad-proof' };
    }

    const overriding = passes.filter(({ overrides = -1 }) => overrides >= lockdown.order);
    const usable = lockdown.active ? overriding : passes;
    const { allowed, reason, grant } = decide({
      method: shown.method,
      at: now,
      lockdown: !lockdown.active ? 'none' : usable.length > 0 ? 'overridden' : 'binding',
      // Its holder was given that list with the pass, and has kept it back.
      bar: usable.some(({ list }) => list > this.listVersion) ? 'list-withheld' : undefined,
      grants: usable.map((pass) => ({
        pass,
        coversDoor: pass.locks.includes(deviceNo),
        methods: [pass.method],
        revoked: [...this.entries.values()].some((entry) => blocks(entry, pass, deviceNo)),
        startsAt: pass.notBefore,
        endsAt: pass.notAfter,
        windows: pass.windows,
      })),
    });
    return { allowed, reason, pass: grant?.pass ?? passes[0] };
  }
}
