import { type Exchanged, MAX_CARRIED, parcels } from '../../../drivers/lock/carrying.ts';
import { publicKey } from '../../../drivers/lock/values.ts';
import type { Fields, ValuesOf } from '../../contract/fields.ts';
import { keys } from '../../contract/resources/keys.ts';
import { text } from '../../contract/text.ts';
import { equalsIgnoringCase } from '../../db/expressions.ts';
import { updateRow } from '../../db/row-write.ts';
import type { Db } from '../../db/tables.ts';
import type { Tx } from '../../db/write-queue.ts';
import { ApiError, invalidField } from '../../http/api-error.ts';
import { type Route, route } from '../../http/route.ts';
import { assertSessionLasts, type Caller } from '../../identity/sessions.ts';
import type { Carrier } from '../../journal/entries.ts';
import { idsInScope } from '../../resources/scoped-rows.ts';
import { breather } from '../../system/pacing.ts';
import { Tally } from '../../system/tally.ts';
import { holdsOn } from '../../upkeep/holds.ts';
import type { Parts } from '../parts.ts';
import { type Bearer, PassIssue } from './issuing.ts';

/** Every issue is journaled, so a runaway app must not ask without end. */
const ISSUES_PER_MINUTE = 20;

const handover = {
  carried: { kind: 'list', input: 'optional', label: text('Carried messages', '代传报文') },
  more: {
    kind: 'flag',
    input: 'optional',
    initial: false,
    label: text('More will follow', '还有后续报文'),
  },
} as const satisfies Fields;

const code = { kind: 'text', format: 'code', max: 64, input: 'required' } as const;

const keyFields = {
  keyNo: { ...code, label: text('Key number', '钥匙编号') },
  battery: { kind: 'number', range: [0, 100], input: 'optional', label: keys.fields.battery.label },
  ...handover,
} as const satisfies Fields;

const phoneFields = {
  publicKey: { ...code, label: text('Public key', '公钥') },
  ...handover,
} as const satisfies Fields;

const NOT_CARRIED = text(
  `Give up to ${MAX_CARRIED} messages, each as {deviceNo, bytes, mac}`,
  `最多 ${MAX_CARRIED} 条报文，每条的格式为 {deviceNo, bytes, mac}`,
);
const NOT_A_KEY = text(
  'The public key is the 32 bytes of an Ed25519 key in base64url, and not an electronic key’s',
  '公钥应为 Ed25519 公钥的 32 字节 base64url 编码，且不能是电子钥匙的公钥',
);

/** How keys and phones hand over what they carry, and get their passes and the locks' mail. */
export function exchangeRoutes(parts: Parts): Route[] {
  const { core, signer, devices, stores } = parts;
  const issues = new Tally(core.clock, 60_000);

  const exchange = async (
    caller: Caller,
    body: ValuesOf<typeof handover>,
    via: Carrier,
    /** Runs in the transaction that issues, so that no revocation can come between. */
    bearerIn: (tx: Tx) => Promise<Bearer | undefined>,
  ): Promise<Exchanged> => {
    const { data: given } = parcels.safeParse(body.carried ?? []);
    if (!given) throw invalidField('carried', NOT_CARRIED);
    const { visits, rejected } = await devices.carried.take(given, via);
    const answers = () => devices.carried.answers(visits, via.kind === 'phone');
    if (body.more) return { passes: null, mail: await answers(), rejected, cut: false };

    issues.addOrRefuse(via.deviceNo ?? caller.accountId, ISSUES_PER_MINUTE);
    const [held] = await holdsOn(core, core.reads);
    const issue = await core.writes.run(async (tx) => {
      await assertSessionLasts(tx.db, caller);
      const bearer = await bearerIn(tx);
      const made = bearer && !held ? new PassIssue(parts, tx, bearer) : undefined;
      await made?.run(caller.actor);
      return made;
    });
    const passes: string[] = [];
    const breathe = breather();
    for (const pass of issue?.passes ?? []) {
      passes.push(signer.seal(pass));
      await breathe();
    }
    const round = await devices.carried.round([...(issue?.lockIds ?? [])]);
    const mail = [...new Set([...round, ...(await answers())])];
    return { passes: held ? null : passes, held, mail, rejected, cut: issue?.cut ?? false };
  };

  /** A dock serves the keys in its scope, and a phone its owner's. */
  const keyFor = async (db: Db, caller: Caller, keyNo: string) => {
    const key = await db
      .selectFrom('keys')
      .select(['id', 'deviceNo', 'holderId', 'publicKey'])
      .where(equalsIgnoringCase('deviceNo', keyNo))
      .where('deletedAt', 'is', null)
      .executeTakeFirst();
    const isDock =
      key &&
      caller.marks.includes('keys:dock') &&
      (await idsInScope(db, stores.keys, caller.scope, [key.id])).length > 0;
    if (!key || !(isDock || key.holderId === caller.accountId))
      throw new ApiError('device-not-found');
    return key;
  };

  return [
    route({
      method: 'POST',
      path: '/keys/exchange',
      summary:
        'From a key dock, or from the phone of the key’s holder: takes what the key carries, and answers {passes, mail, rejected}',
      access: ['keys:dock', 'doors:open'],
      attempt: { action: 'passes-issued' },
      body: keyFields,
      async handle({ caller, body }) {
        const { deviceNo } = await keyFor(core.reads, caller, body.keyNo);
        return exchange(caller, body, { kind: 'key', deviceNo }, async (tx) => {
          const key = await keyFor(tx.db, caller, body.keyNo);
          await updateRow(tx.db, 'keys', key.id, {
            syncedAt: core.clock.now(),
            battery: body.battery ?? undefined,
          });
          core.changes.changed(tx, keys.name, [key.id]);
          return key.holderId ? { userId: key.holderId, publicKey: key.publicKey, key } : undefined;
        });
      },
    }),
    route({
      method: 'POST',
      path: '/phones/exchange',
      summary:
        'From a phone app: takes what it carries, and answers {passes, mail, rejected} with Bluetooth passes for its public key',
      access: ['doors:open'],
      attempt: { action: 'passes-issued', resource: 'accounts' },
      body: phoneFields,
      async handle({ caller, body }) {
        const ofKey = core.reads
          .selectFrom('keys')
          .select('id')
          .where('publicKey', '=', body.publicKey);
        if (!publicKey.safeParse(body.publicKey).success || (await ofKey.executeTakeFirst()))
          throw invalidField('publicKey', NOT_A_KEY);
        const bearer = { userId: caller.accountId, publicKey: body.publicKey };
        return exchange(caller, body, { kind: 'phone' }, async () => bearer);
      },
    }),
  ];
}
