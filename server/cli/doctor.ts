import { accessSync, constants, existsSync, statfsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Command } from 'commander';
import { Ffmpeg } from '../../drivers/rtsp/ffmpeg.ts';
import { INSTALL_FFMPEG } from '../contract/video.ts';
import { errorMessage } from '../system/fatal.ts';
import { DEFAULT_DATA, dataOption, ffmpegOption } from './options.ts';
import { print } from './terminal.ts';

/** With a `warning` the appliance runs, and something in it does not. */
type Finding = [verdict: 'ok' | 'warning' | 'FAILED', subject: string, words: string];

export function doctorCommand(): Command {
  return new Command('doctor')
    .description(
      'check what the appliance needs of this machine, and say how to mend what is missing',
    )
    .addOption(dataOption().default(DEFAULT_DATA))
    .addOption(ffmpegOption())
    .action(async ({ data, ffmpeg }: { data: string; ffmpeg: string }) => {
      const findings = [checkFolder(resolve(data)), await checkFfmpeg(ffmpeg), await checkSerial()];
      print(
        findings.map(([verdict, subject, words]) => `${verdict.padEnd(9)}${subject}: ${words}`),
      );
      if (findings.some(([verdict]) => verdict === 'FAILED')) process.exitCode = 1;
    });
}

function checkFolder(folder: string): Finding {
  const subject = 'data folder';
  if (!existsSync(folder)) return ['ok', subject, `${folder} is not there yet; serve creates it`];
  try {
    accessSync(`${folder}/.`, constants.W_OK | constants.X_OK);
    const { bavail, bsize } = statfsSync(folder);
    const freeGb = (bavail * bsize) / 2 ** 30;
    return [freeGb < 1 ? 'warning' : 'ok', subject, `${folder} has ${freeGb.toFixed(1)} GB free`];
  } catch (error) {
    return ['FAILED', subject, `cannot write to ${folder}: ${errorMessage(error)}`];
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
