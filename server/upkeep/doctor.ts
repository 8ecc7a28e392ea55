import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Ffmpeg } from '../../drivers/rtsp/ffmpeg.ts';
import type { Check } from '../contract/upkeep.ts';
import { INSTALL_FFMPEG } from '../contract/video.ts';
import { lacksMigrations } from '../db/database.ts';
import { inspectFile } from '../db/inspect.ts';
import { DAY_MS } from '../insights/days.ts';
import { readCertificate } from '../security/certificate.ts';
import * as files from '../system/data-folder.ts';
import { diskSpaceOf } from '../system/disk.ts';
import { errorMessage } from '../system/fatal.ts';
import { isoTime } from '../system/iso-time.ts';
import { readSetting } from '../system/settings.ts';
import { readSigner } from '../system/signing-key.ts';
import { EARLIEST_CREDIBLE } from '../system/time-trust.ts';
import { DATABASE, KEYS } from './backups/contents.ts';
import { Shelf } from './backups/shelf.ts';
import { certificateFinding, diskFinding } from './checks.ts';

export interface Installation {
  data: string;
  ffmpeg: string;
  tlsCert?: string;
  tlsKey?: string;
}

/** With a `warning` the appliance runs, and something in it does not. */
type Finding = [verdict: 'ok' | 'warning' | 'FAILED', subject: string, words: string];

const verdictOf = ({ state }: Pick<Check, 'state'>) => (state === 'ok' ? 'ok' : 'warning');

/** One line for each thing that the appliance needs. It changes nothing. */
export async function diagnose(installation: Installation): Promise<string[]> {
  const data = resolve(installation.data);
  const findings = [
    await checkFolder(data),
    ...(await checkDatabase(data)),
    ...checkModes(data),
    ...checkCertificate(installation),
    await checkFfmpeg(installation.ffmpeg),
    await checkSerial(),
  ];
  return findings.map(([verdict, subject, words]) => `${verdict.padEnd(9)}${subject}: ${words}`);
}

async function checkFolder(folder: string): Promise<Finding> {
  const subject = 'data folder';
  if (!existsSync(folder)) return ['ok', subject, `${folder} is not there yet; serve creates it`];
  try {
    accessSync(`${folder}/.`, constants.W_OK | constants.X_OK);
    const disk = diskFinding(await diskSpaceOf(folder));
    return [verdictOf(disk), subject, `${folder}: ${disk.detail['en-US']}`];
  } catch (error) {
    return ['FAILED', subject, `cannot write to ${folder}: ${errorMessage(error)}`];
  }
}

function checkClock(lastRunAt = 0): Finding {
  const now = Date.now();
  if (now >= Math.max(EARLIEST_CREDIBLE, lastRunAt - 3_600_000))
    return ['ok', 'clock', isoTime(now)];
  return [
    'warning',
    'clock',
    `${isoTime(now)} is in the past, so no passes are issued; set it, and turn NTP on`,
  ];
}

function checkKey(data: string, kid: string | undefined): Finding {
  const file = files.signingKeyFile(data);
  const isRight = (path: string) => existsSync(path) && readSigner(path).kid === kid;
  return !kid || isRight(file) || isRight(`${file}.next`)
    ? ['ok', 'signing key', kid ?? 'not made yet']
    : [
        'FAILED',
        'signing key',
        `${file} is missing or is another key, so locks will refuse to open; put it back from a backup`,
      ];
}

async function checkBackups(data: string): Promise<Finding> {
  const [newest] = await new Shelf(files.backupsFolder(data)).list();
  if (!newest) return ['warning', 'backups', 'there is none yet'];
  if (newest.fault) return ['warning', 'backups', `${newest.id} failed its check: ${newest.fault}`];
  const isRecent = Date.now() - Date.parse(newest.createdAt) < 2 * DAY_MS;
  return [isRecent ? 'ok' : 'warning', 'backups', `the newest is of ${newest.createdAt}`];
}

async function checkDatabase(data: string): Promise<Finding[]> {
  const file = files.databaseFile(data);
  if (existsSync(files.restoringMark(data)))
    return [['FAILED', 'database', 'a restore was cut short; run it again']];
  if (!existsSync(file) || existsSync(files.pairingFile(data))) return [checkClock()];
  return inspectFile(file, async (db, connection): Promise<Finding[]> => {
    const size = (name: string) => Number(connection.pragma(name, { simple: true }));
    const note = lacksMigrations(connection) ? '; the next start backs it up and upgrades it' : '';
    return [
      [
        'ok',
        'database',
        `sound, ${Math.ceil((size('page_count') * size('page_size')) / 2 ** 20)} MB${note}`,
      ],
      checkKey(data, await readSetting(db, 'signingKeyId')),
      checkClock(JSON.parse((await readSetting(db, 'clock')) ?? '{}').at),
      await checkBackups(data),
    ];
  }).catch((error): Finding[] => [
    ['FAILED', 'database', errorMessage(error).replace(/\s+/g, ' ')],
  ]);
}

function checkModes(data: string): Finding[] {
  if (process.platform === 'win32' || !statSync(data, { throwIfNoEntry: false })?.isDirectory())
    return [];
  const isOpen = (name: string) =>
    (statSync(join(data, name), { throwIfNoEntry: false })?.mode ?? 0) & 0o007;
  const open = [DATABASE, ...KEYS].filter(isOpen);
  return open.length > 0
    ? [['warning', 'file modes', `any user can read ${open.join(', ')}; run chmod -R go= ${data}`]]
    : [];
}

function checkCertificate({ data, tlsCert, tlsKey }: Installation): Finding[] {
  const cert = tlsCert ?? files.certificateFile(data);
  if (!tlsCert && !existsSync(cert)) return [];
  try {
    const { expiresAt, fingerprint } = readCertificate({ cert, key: tlsKey ?? cert });
    const finding = certificateFinding(expiresAt, Date.now());
    return [
      [verdictOf(finding), 'certificate', `${finding.detail['en-US']}. SHA-256 ${fingerprint}`],
    ];
  } catch (error) {
    return [['FAILED', 'certificate', errorMessage(error)]];
  }
}

async function checkFfmpeg(program: string): Promise<Finding> {
  const found = await new Ffmpeg(program).abilities();
  if (!found)
    return [
      'warning',
      'ffmpeg',
      `"${program}" does not run, so there is no video. ${INSTALL_FFMPEG['en-US']}`,
    ];
  return found.converts
    ? ['ok', 'ffmpeg', `version ${found.version}`]
    : [
        'warning',
        'ffmpeg',
        `version ${found.version} has no libx264, so H.265 cameras cannot be recorded`,
      ];
}

const checkSerial = (): Promise<Finding> =>
  import('serialport').then(
    () => ['ok', 'serial ports', 'supported'],
    () => [
      'warning',
      'serial ports',
      'RS485 needs the optional package serialport: npm install serialport',
    ],
  );
