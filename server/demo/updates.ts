import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';
import { createSigner } from '../../drivers/lock/signing.ts';
import { packImage } from '../../firmware/image.ts';
import { CONTROLLER_MODEL, GATEWAY_MODEL } from '../../firmware/models.ts';
import type { Appliance } from '../appliance.ts';
import type { Acting } from './acting.ts';
import { FIRST_SITES } from './first-sites.ts';
import { demoLocks, REMARK } from './seed.ts';

const PROGRAM_BYTES = 300_000;
const NOT_A_PROGRAM = 'Demo data. This file installs nothing.\n';

/** Simulated devices keep nothing between runs, so each starts on the version that it last reported. */
export async function lastBoardOf({ core }: Appliance, deviceNo: string) {
  const known = await core.reads
    .selectFrom('firmware_states')
    .innerJoin('field_devices', 'id', 'deviceId')
    .select(['version', 'state'])
    .where('deviceNo', '=', deviceNo)
    .executeTakeFirst();
  return known?.version && known.state !== 'trial' ? { version: known.version } : {};
}

function formOf(values: Record<string, string>, file: Uint8Array, name: string) {
  const form = new FormData();
  for (const entry of Object.entries(values)) form.set(...entry);
  form.set('file', new Blob([new Uint8Array(file)]), name);
  return form;
}

/** An image for each model and one that crashes; a rollout that succeeds, one that halts, and one for the night. */
async function seedFirmware(supervisor: Acting) {
  const maker = createSigner(generateKeyPairSync('ed25519').privateKey);
  const add = async (model: string, version: string, remark = REMARK, head = '') => {
    const program = Buffer.concat([Buffer.from(head), randomBytes(PROGRAM_BYTES)]);
    const image = packImage({ model, version, hardware: ['A'] }, program, maker);
    const form = formOf({ remark }, image, `demo-${model}-${version}.bin`);
    return (await supervisor.call('POST', '/firmware-images', form)).id;
  };
  const { items } = await supervisor.call<{ items: { id: string; deviceNo: string }[] }>(
    'GET',
    '/field-devices?kind=lock&pageSize=500',
  );
  const roll = (imageId: string, locks: { deviceNo: string }[], plan = {}) => {
    const ids = items.flatMap(({ id, deviceNo }) =>
      locks.some((lock) => lock.deviceNo === deviceNo) ? id : [],
    );
    return supervisor.call('POST', '/field-devices/upgrade', {
      ids,
      imageId,
      remark: REMARK,
      ...plan,
    });
  };

  for (const model of [GATEWAY_MODEL, CONTROLLER_MODEL]) await add(model, '1.1.0');
  const [rooms = [], cabinets = []] = ['server-room', 'cross-box'].map((type) =>
    demoLocks().filter(
      ({ site, quirks }) => FIRST_SITES.includes(site) && site.type === type && !quirks.isNew,
    ),
  );
  await roll(await add('A1901', '1.1.0'), rooms.slice(-5), { stageSize: 2 });
  const faulty = await add(
    'A1865',
    '1.2.0-rc1',
    '演示数据：启动即崩溃 Demo data: crashes on start',
    'SIMULATE crash\n',
  );
  await roll(faulty, cabinets.slice(-4, -1));
  await roll(await add('A1865', '1.1.0'), cabinets.slice(-6, -4), {
    method: 'window',
    hours: 'Sun 02:00-04:00',
  });
}

function androidPackage(): Promise<Buffer> {
  const zip = new ZipFile();
  zip.addBuffer(Buffer.from(NOT_A_PROGRAM), 'AndroidManifest.xml');
  zip.end();
  return buffer(zip.outputStream);
}

function windowsPackage(): Buffer {
  const head = Buffer.alloc(0x44);
  head.write('MZ');
  head.writeUInt32LE(0x40, 0x3c);
  head.write('PE', 0x40);
  return Buffer.concat([head, Buffer.from(NOT_A_PROGRAM)]);
}

/** The PC's is left disabled, or the demo would open with the new-version dialog. */
async function seedPackages(supervisor: Acting) {
  const content = '演示数据，该文件无法安装。\nDemo data: this file installs nothing.';
  const add = async (appName: string, version: string, file: Buffer, extension: string) => {
    const form = formOf({ appName, version, content }, file, `demo-${version}.${extension}`);
    return `/upgrade-packages/${(await supervisor.call('POST', '/upgrade-packages', form)).id}`;
  };
  const app = await androidPackage();
  await supervisor.call('DELETE', await add('演示 App Demo app', '1.9.0', app, 'apk'));
  await supervisor.call('POST', `${await add('演示 App Demo app', '1.10.0', app, 'apk')}/enable`);
  await add('演示客户端 Demo client', '2.0.0', windowsPackage(), 'exe');
}

export async function seedUpdates(supervisor: Acting) {
  await seedFirmware(supervisor);
  await seedPackages(supervisor);
}
