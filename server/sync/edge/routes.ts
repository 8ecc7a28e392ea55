import { type LinkStatus, linkFields } from '../../contract/sync.ts';
import { text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import { ApiError, invalidField } from '../../http/api-error.ts';
import { type Route, route } from '../../http/route.ts';
import { isoTime } from '../../system/iso-time.ts';
import { Lane } from '../carried-tables.ts';
import { tidyPin } from './client.ts';
import { entriesIn, readCursor, streamsBehind } from './cursor.ts';
import type { Link } from './link.ts';
import type { Membership } from './membership.ts';
import type { Share } from './share.ts';

const FAULTS = {
  fixed: text(
    'The centre was given with --central when the appliance was started. Change it there',
    '中心平台地址由启动参数 --central 指定，请在启动参数中修改',
  ),
  needsToken: text(
    'A new address needs the token. If it is lost, issue a new one at the centre',
    '填写新地址时需输入令牌；如已遗失，请在中心平台重新生成',
  ),
  notPin: text('A SHA-256 fingerprint has 64 hex digits', 'SHA-256 指纹为 64 位十六进制数'),
  pinNeedsTls: text('Only an https address has a certificate', '只有 https 地址才有证书'),
};

interface Parts {
  core: Core;
  link: Link;
  share: Share;
  membership: Membership;
}

async function backlogOf({ reads, slowReads }: Core) {
  const behind = await streamsBehind(reads, await readCursor(reads));
  const lanes = await slowReads.all(
    reads
      .selectFrom('outbox')
      .select(['lane', (eb) => eb.fn.countAll<number>().as('count')])
      .groupBy('lane'),
  );
  const inLanes = (...wanted: number[]) =>
    lanes.reduce((sum, { lane, count }) => sum + (wanted.includes(lane) ? count : 0), 0);
  const pleas = await reads.selectFrom('pleas').select('id').execute();
  const oldest =
    behind[0] &&
    (await reads
      .selectFrom('journal')
      .select('at')
      .where('stream', '=', behind[0].id)
      .where('position', '=', behind[0].cursor + 1)
      .executeTakeFirst());
  const [rows, files] = [inLanes(Lane.present, Lane.history), inLanes(Lane.files)];
  return {
    backlog: { entries: entriesIn(behind), rows, files, changes: pleas.length },
    oldestAt: oldest ? isoTime(oldest.at) : null,
  };
}

export function linkRoutes({ core, link, share, membership }: Parts): Route[] {
  const status = async (): Promise<LinkStatus> => {
    const { url = null, pin = null } = membership.centre ?? {};
    const nothing = { backlog: { entries: 0, rows: 0, files: 0, changes: 0 }, oldestAt: null };
    const unapplied = url ? await share.unapplied().limit(100).execute() : [];
    const backlog = url ? await backlogOf(core) : nothing;
    return { url, pin, fixed: membership.isFixed, ...link.status, ...backlog, unapplied };
  };
  const editing = {
    access: ['sync:edit'],
    attempt: { action: 'updated', resource: 'sync-link' },
  } as const;

  return [
    route({
      method: 'GET',
      path: '/sync-link',
      summary: 'This edge’s centre, its backlog and its last error',
      access: ['sync:view'],
      handle: status,
    }),
    route({
      ...editing,
      method: 'POST',
      path: '/sync-link',
      summary: 'Join a centre, or change its address, token or pinned certificate',
      body: linkFields,
      async handle({ caller, body }) {
        const url = new URL(body.url).origin;
        const present = membership.centre;
        if (membership.isFixed && url !== present?.url) throw invalidField('url', FAULTS.fixed);
        // Or whoever may edit this could have the token sent to an address of their own.
        const token = body.token ?? (url === present?.url ? present.token : '');
        if (!token) throw invalidField('token', FAULTS.needsToken);
        const pin = body.pin === null ? null : tidyPin(body.pin);
        if (pin === undefined) throw invalidField('pin', FAULTS.notPin);
        if (pin && !url.startsWith('https:')) throw invalidField('pin', FAULTS.pinNeedsTls);
        await membership.change({ url, token, pin }, caller.actor);
        return status();
      },
    }),
    route({
      ...editing,
      method: 'DELETE',
      path: '/sync-link',
      summary: 'Leave the centre. What came from it stays, and can then be changed here',
      async handle({ caller }) {
        if (membership.isFixed) throw new ApiError('wrong-state', { message: FAULTS.fixed });
        await membership.change(undefined, caller.actor);
        return status();
      },
    }),
    route({
      method: 'POST',
      path: '/sync-link/retry',
      summary: 'Try the centre now, and send the readings that would have waited',
      access: ['sync:view'],
      attempt: editing.attempt,
      handle() {
        link.hurry();
        return status();
      },
    }),
  ];
}
