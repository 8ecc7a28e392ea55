import { optionOf } from '../contract/fields.ts';
import { deliveries } from '../contract/resources/notifications.ts';
import { type Text, text } from '../contract/text.ts';
import type { Backup, Check, CheckName } from '../contract/upkeep.ts';
import { DAY_MS } from '../insights/days.ts';
import { RESERVED_BYTES } from '../system/data-folder.ts';
import type { DiskSpace } from '../system/disk.ts';
import { isoTime } from '../system/iso-time.ts';
import { readSetting } from '../system/settings.ts';
import { zoneNamed } from '../system/zone.ts';
import type { Parts } from './parts.ts';
import { readRestored } from './restored.ts';
import { readUpkeep } from './settings.ts';

type Finding = Omit<Check, 'name'>;

const GB = 2 ** 30;
const OFF_BOX_WITHIN_MS = 7 * DAY_MS;
const CERTIFICATE_NOTICE_DAYS = { warning: 21, critical: 3 };

const found = (state: Check['state'], english: string, chinese: string): Finding => ({
  state,
  detail: text(english, chinese),
});

/** In the configured zone, to the minute. */
const shownBy =
  ({ core }: Parts) =>
  (time: number) =>
    isoTime(time + zoneNamed(core.config.timeZone).offsetAt(time))
      .slice(0, 16)
      .replace('T', ' ');

export function diskFinding({ free, total }: DiskSpace): Finding {
  const [left, all] = [(free / GB).toFixed(1), (total / GB).toFixed(0)];
  const [english, chinese] = [`${left} of ${all} GB are free`, `剩余 ${left} GB，共 ${all} GB`];
  if (free < RESERVED_BYTES)
    return found(
      'critical',
      `${english}. Video, readings and old backups are being removed, to keep room for door records`,
      `${chinese}。正在清理录像、读数和旧备份，为门禁记录保留空间`,
    );
  if (free < Math.max(2 * RESERVED_BYTES, Math.min(0.05 * total, 5 * GB)))
    return found(
      'warning',
      `${english}. Make room, or shorten retention`,
      `${chinese}。请清理磁盘或缩短保留期限`,
    );
  return found('ok', english, chinese);
}

export function certificateFinding(expiresAt: number, now: number): Finding {
  const [days, date] = [(expiresAt - now) / DAY_MS, isoTime(expiresAt).slice(0, 10)];
  if (days < 0)
    return found(
      'critical',
      `It expired on ${date}. Replace its file`,
      `已于 ${date} 过期，请更换证书文件`,
    );
  if (days >= CERTIFICATE_NOTICE_DAYS.warning)
    return found('ok', `It is valid until ${date}`, `有效期至 ${date}`);
  const state = days < CERTIFICATE_NOTICE_DAYS.critical ? 'critical' : 'warning';
  return found(
    state,
    `It expires on ${date}. Replace its file`,
    `将于 ${date} 过期，请更换证书文件`,
  );
}

function clockFinding(parts: Parts): Finding {
  const { time, clock } = parts.core;
  const [doubt, shown] = [time.doubt(), shownBy(parts)];
  if (!doubt) return found('ok', 'It runs steadily', '运行正常');
  const [now, expected] = [shown(clock.now()), shown(time.expected ?? 0)];
  const causes: Record<typeof doubt, Text> = {
    unset: text(`It shows ${now}, so it has not been set`, `当前为 ${now}，尚未校时`),
    behind: text(
      `It shows ${now}, but the appliance has already run at ${expected}`,
      `当前为 ${now}，早于本机上次运行的时间 ${expected}`,
    ),
    ahead: text(
      `It shows ${now}, and the appliance last ran at ${expected}`,
      `当前为 ${now}，而本机上次运行于 ${expected}`,
    ),
    jumped: text(
      `It has jumped to ${now}, from about ${expected}`,
      `已从约 ${expected} 跳变到 ${now}`,
    ),
  };
  const { 'en-US': english, 'zh-CN': chinese } = causes[doubt];
  return found(
    'critical',
    `${english}. Until it is corrected or confirmed, no passes are issued and scans open nothing`,
    `${chinese}。校正或确认之前，不签发凭证，扫码不能开锁`,
  );
}

async function backupFinding(parts: Parts, [newest]: Backup[]): Promise<Finding> {
  const { core, backups } = parts;
  const failure = backups.failureOf('backup');
  if (failure) return { state: 'critical', detail: failure };
  const { backupsOn } = await readUpkeep(core.reads);
  const made = newest && shownBy(parts)(Date.parse(newest.createdAt));
  if (newest?.fault)
    return found(
      'critical',
      `The backup of ${made} failed its check: ${newest.fault}. The good ones before it are kept`,
      `${made} 的备份未通过校验：${newest.fault}。此前完好的备份仍然保留`,
    );
  if (made)
    return found(
      'ok',
      `The last was made and checked at ${made}`,
      `最近一次备份于 ${made} 完成并通过校验`,
    );
  return backupsOn && parts.options.unattended
    ? found('off', 'The first daily backup has not been made yet', '尚未进行首次每日备份')
    : found('off', 'None has been made, and daily backups are off', '尚无备份，且未启用每日备份');
}

async function offBoxFinding(parts: Parts): Promise<Finding> {
  const { core, backups, options } = parts;
  const failure = backups.failureOf('copy');
  if (failure) return { state: 'warning', detail: failure };
  const [madeAt, now] = [await backups.offBoxAt(), core.clock.now()];
  const made = shownBy(parts)(madeAt);
  if (now - madeAt < OFF_BOX_WITHIN_MS)
    return found('ok', `The backup of ${made} has left the box`, `${made} 的备份已存放到本机之外`);
  const since = Number((await readSetting(core.reads, 'watchedSince')) ?? now);
  const state = now - since < OFF_BOX_WITHIN_MS || !options.unattended ? 'off' : 'warning';
  if (options.backupCopy)
    return found(
      state,
      `No backup of the last week has left the box. The next will be copied to ${options.backupCopy}`,
      `最近一周没有备份存到本机之外。下一份将复制到 ${options.backupCopy}`,
    );
  return found(
    state,
    'No backup of the last week has left the box. Download one, or start with --backup-copy',
    '最近一周没有备份存到本机之外。请下载一份，或以 --backup-copy 启动',
  );
}

async function journalFinding(parts: Parts): Promise<Finding> {
  const last = await parts.chain.last();
  if (!last)
    return found('off', 'Its first daily check has not been made yet', '尚未进行首次每日校验');
  const [at, position] = [shownBy(parts)(Date.parse(last.at)), last.firstBad?.position];
  return last.firstBad
    ? found(
        'critical',
        `Entry ${position} ${last.firstBad.problem}`,
        `第 ${position} 条日志缺失或被改动`,
      )
    : found('ok', `It was intact at ${at}`, `${at} 校验完整`);
}

async function restoreFinding(parts: Parts): Promise<Finding | undefined> {
  const restored = await readRestored(parts.core.reads);
  if (!restored) return undefined;
  const [from, until] = [restored.backupAt, restored.lostUntil].map(shownBy(parts));
  return found(
    'critical',
    `What was done from ${from} to ${until} is lost, revocations too. No passes are issued until access has been reviewed`,
    `${from} 至 ${until} 的操作已丢失，包括其间的撤销。复核权限之前不签发凭证`,
  );
}

export async function heartbeatFinding(parts: Parts): Promise<Finding> {
  if ((await readUpkeep(parts.core.reads)).sealedHeartbeat === null)
    return found(
      'off',
      'No address is set, so nobody outside would notice this box stopping',
      '未设置，本机停止运行时外部无从得知',
    );
  const { last } = parts.heartbeat;
  if (!last) return found('off', 'This process has sent none yet', '本进程尚未发送');
  const at = shownBy(parts)(last.at);
  if (last.failure === null) return found('ok', `It was answered at ${at}`, `${at} 发送成功`);
  const cause =
    optionOf(deliveries.fields.cause, last.failure)?.label ?? text(last.failure, last.failure);
  return found(
    'warning',
    `It failed at ${at}: ${cause['en-US']}`,
    `${at} 发送失败：${cause['zh-CN']}`,
  );
}

/** All that can go wrong with a box that nobody looks at. The page, the alarms and the metrics all show these. */
export async function runChecks(parts: Parts): Promise<Check[]> {
  const { core, tls, backups } = parts;
  const hasBackups = core.dialect === 'sqlite';
  const findings: Record<CheckName, Finding | undefined> = {
    restore: await restoreFinding(parts),
    clock: clockFinding(parts),
    disk: diskFinding(await core.diskSpace()),
    backups: hasBackups
      ? await backupFinding(parts, await backups.shelf.list())
      : found(
          'off',
          'PostgreSQL is backed up with its own tools',
          'PostgreSQL 请使用其自带工具备份',
        ),
    offBox: hasBackups ? await offBoxFinding(parts) : undefined,
    journal: await journalFinding(parts),
    certificate: tls
      ? certificateFinding(tls.certificate.expiresAt, core.clock.now())
      : found('off', 'This process serves no HTTPS', '本进程未启用 HTTPS'),
    heartbeat: await heartbeatFinding(parts),
  };
  return Object.entries(findings).flatMap(([name, finding]) =>
    finding ? { name: name as CheckName, ...finding } : [],
  );
}
