import { readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findProgram } from '../../scripts/programs.js';
import { serveOnTcp } from '../../simulator/equipment/ports.ts';
import { startAlarms } from '../support/alarms.ts';
import { startTestAppliance } from '../support/appliance.ts';
import { sitewarden } from '../support/cli.ts';
import { temporaryFolder } from '../support/folders.ts';
import { MINUTE, SECOND } from '../support/manual-clock.ts';
import { startReceiver } from '../support/notifications.ts';
import { addCamera, fileOf, LOGIN, probe, scene, startCamera, watch } from '../support/video.ts';

const refusal = async (user, camera, action = 'capture') => {
  const { status, body } = await user.send('POST', `/cameras/${camera.id}/${action}`, {
    acceptCharges: true,
  });
  return { status, ...body.data, message: body.message };
};

test('ffprobe logs in to the simulated camera and decodes its stream', async () => {
  const { port } = await startCamera({ streams: { '/main': scene('main') } });
  const url = (password) => `rtsp://viewer:${password}@127.0.0.1:${port}/main`;
  const options = ['-rtsp_transport', 'tcp', '-read_intervals', '%+#40'];
  expect(await probe(url(encodeURIComponent(LOGIN.password)), options)).toMatchObject({
    ...{ codec: 'h264', width: 1280, height: 720, frames: 40 },
  });
  await expect(probe(url('wrong'), options)).rejects.toThrow('401');
});

test('each make is watched on its sub stream and photographed on its main one', async () => {
  const { admin, appliance } = await startTestAppliance();
  const site = await admin.addSite();
  const makes = [
    ['hikvision', 12, '/Streaming/Channels/1201', '/Streaming/Channels/1202'],
    ['dahua', 2, '/cam/realmonitor?channel=2&subtype=0', '/cam/realmonitor?channel=2&subtype=1'],
    ['uniview', undefined, '/media/video1', '/media/video2'],
    ['uniview-recorder', 3, '/unicast/c3/s0/live', '/unicast/c3/s1/live'],
    [
      'axis',
      undefined,
      '/axis-media/media.amp',
      '/axis-media/media.amp?videocodec=h264&resolution=640x480',
    ],
    ['reolink', 1, '/Preview_01_main', '/Preview_01_sub'],
  ];
  for (const [brand, channel, main, sub] of makes) {
    const streams = { [main]: scene('main'), [sub]: scene('sub') };
    const camera = await addCamera(admin, site.id, { brand, channel }, { streams });
    expect(camera).toMatchObject({
      online: true,
      fault: null,
      address: `rtsp://127.0.0.1:${camera.port}${main}`,
    });
    const { socket } = await watch(admin, appliance.port, camera);
    await expect.poll(() => [...camera.device.playing.values()]).toEqual([sub]);
    socket.close();
    if (brand !== 'dahua') continue;
    const picture = await admin.post(`/cameras/${camera.id}/capture`);
    expect(await probe(await fileOf(admin, picture))).toMatchObject({
      codec: 'mjpeg',
      width: 1280,
    });
  }

  const streams = { '/media/video1': scene() };
  const withoutSub = await addCamera(admin, site.id, { brand: 'uniview' }, { streams });
  await (await watch(admin, appliance.port, withoutSub)).flowing();
});

test('offline, not found, login exception and no camera each come from their own cause', async () => {
  const { admin, appliance, clock, until } = await startTestAppliance();
  const site = await admin.addSite();
  const none = await admin.send('GET', `/sites/${site.id}/cameras`);
  expect(none.body).toMatchObject({
    message: 'No camera is installed at the current site',
    data: { reason: 'no-camera' },
  });

  const camera = await addCamera(admin, site.id);
  expect(await admin.list(`/sites/${site.id}/cameras`)).toMatchObject([
    { id: camera.id, listenPort: appliance.port },
  ]);
  camera.device.refusesPassword = true;
  expect(await refusal(admin, camera)).toMatchObject({
    reason: 'camera-login',
    message: expect.stringMatching(/^Camera login exception/),
  });
  await until(`/cameras/${camera.id}`, { online: true, fault: 'login' });
  expect(await (await watch(admin, appliance.port, camera)).ended).toBe('login');

  camera.device.refusesPassword = false;
  await admin.patch(`/cameras/${camera.id}`, { path: 'elsewhere' });
  expect(await refusal(admin, camera, 'record')).toMatchObject({
    reason: 'device-not-found',
    cause: 'no-stream',
  });
  expect(await refusal(admin, { id: 'nothing' })).toMatchObject({
    status: 404,
    message: 'Device not found, please check',
  });

  await admin.patch(`/cameras/${camera.id}`, { path: 'live' });
  await until(`/cameras/${camera.id}`, { fault: null });
  await camera.device.stop();
  expect(await refusal(admin, camera)).toMatchObject({
    reason: 'camera-offline',
    cause: 'refused',
  });
  await until(`/cameras/${camera.id}`, { online: false, presence: 'offline' });

  let hasBeenAsked = false;
  const mute = await serveOnTcp(
    (stream) =>
      stream.on('data', () => {
        hasBeenAsked = true;
      }),
    camera.port,
  );
  onTestFinished(() => mute.stop());
  const waiting = refusal(admin, camera);
  await expect.poll(() => hasBeenAsked).toBe(true);
  clock.advance(8 * SECOND);
  expect(await waiting).toMatchObject({ reason: 'camera-offline', cause: 'no-answer' });

  await admin.patch(`/cameras/${camera.id}`, { port: appliance.port, ...LOGIN });
  expect(await refusal(admin, camera)).toMatchObject({ cause: 'barred' });
  const { port } = new URL((await startReceiver()).origin);
  await admin.patch(`/cameras/${camera.id}`, { port, ...LOGIN });
  expect(await refusal(admin, camera)).toMatchObject({
    reason: 'device-not-found',
    cause: 'not-rtsp',
  });
  await admin.patch(`/cameras/${camera.id}`, { status: 'disabled' });
  expect(await refusal(admin, camera, 'preview')).toMatchObject({ reason: 'device-disabled' });
  expect(await admin.list('/media')).toEqual([]);
});

test('a camera that goes away is an outage and an alarm, and one that refuses its password is not hammered', async () => {
  const { admin, alarms, clock, pass, site, until } = await startAlarms();
  const camera = await addCamera(admin, site.id);
  const refusing = await addCamera(admin, site.id, { password: 'wrong' });
  const checkUntil = (shape) =>
    expect
      .poll(() => {
        clock.advance(SECOND * 4);
        return admin.read(`/cameras/${camera.id}`);
      })
      .toMatchObject(shape);
  await camera.device.stop();
  await checkUntil({ online: false });
  await pass(MINUTE);
  expect(await alarms(`deviceId=${camera.id}`)).toMatchObject([
    { type: 'offline', active: true, deviceKind: 'camera', cameraId: camera.id },
  ]);
  await camera.device.start();
  await checkUntil({ online: true });
  expect(await alarms(`deviceId=${camera.id}`)).toMatchObject([{ active: false }]);
  expect(await admin.list(`/outages?cameraId=${camera.id}`)).toMatchObject([
    { device: camera.deviceNo, ongoing: false },
  ]);
  expect(refusing.device.refusals).toBe(1);
  await admin.patch(`/cameras/${refusing.id}`, { password: LOGIN.password });
  await until(`/cameras/${refusing.id}`, { fault: null, codec: 'H264' });
});

test('the connection test shows a frame, and a stored password goes only where it was meant for', async () => {
  const { admin, folder, logs } = await startTestAppliance();
  const camera = await addCamera(admin, (await admin.addSite()).id);
  const { id, host, port, path, username } = camera;
  const tried = await admin.post('/cameras/test', { id, host, port, path, username });
  expect(tried).toMatchObject({ ok: true, codec: 'H264' });
  expect(await probe(Buffer.from(tried.picture.split(',')[1], 'base64'))).toMatchObject({
    width: 640,
    height: 360,
  });
  expect(tried.subStreamMissing).toBe(false);
  expect(
    await admin.post('/cameras/test', { id, host, port, path, username, subPath: '/typo' }),
  ).toMatchObject({ ok: true, subStreamMissing: true });
  const wrong = await admin.post('/cameras/test', {
    host,
    port,
    path,
    username,
    password: 'wrong',
  });
  expect(wrong).toMatchObject({ ok: false, picture: null, fault: { cause: 'login' } });

  const other = await startCamera();
  expect(
    await admin.outcome('POST', '/cameras/test', { id, host, port: other.port, path, username }),
  ).toBe('422 invalid-fields password');
  expect(await admin.outcome('PATCH', `/cameras/${id}`, { port: other.port })).toBe(
    '422 invalid-fields password',
  );
  const pasted = { path: `rtsp://viewer:${encodeURIComponent(LOGIN.password)}@${host}/live` };
  expect(await admin.outcome('PATCH', `/cameras/${id}`, pasted)).toBe('422 invalid-fields path');

  // A stream that ffmpeg chokes on, so that it has something to say.
  const noise = () => ({
    codec: 'H264',
    framesPerS: 5,
    next: () => [Buffer.from([0x65, 0xff, 0xff, 0xff])],
  });
  const broken = await addCamera(admin, camera.siteId, {}, { streams: { '/live': noise } });
  const failed = await refusal(admin, broken);
  expect(failed.cause).toBe('undecodable');
  expect(logs).toContainEqual(
    expect.objectContaining({ cause: 'undecodable', detail: expect.any(String) }),
  );
  const replies = [
    failed,
    tried,
    ...(await Promise.all(['/cameras', '/operations', '/media'].map(admin.list))),
  ];
  const stored = readdirSync(folder)
    .filter((name) => name.includes('.db'))
    .map((name) => readFileSync(join(folder, name), 'latin1'));
  for (const form of [
    LOGIN.password,
    encodeURIComponent(LOGIN.password),
    btoa(`viewer:${LOGIN.password}`),
  ])
    expect([JSON.stringify([logs, replies]), ...stored].some((words) => words.includes(form))).toBe(
      false,
    );
});

test('a camera looks only at doors of its site, follows a replaced lock, and keeps its site from being deleted', async () => {
  const { admin } = await startTestAppliance();
  const [site, elsewhere] = [await admin.addSite(), await admin.addSite()];
  const [front, back] = [
    await admin.addLock({ siteId: site.id }),
    await admin.addLock({ siteId: site.id }),
  ];
  const { id } = await addCamera(admin, site.id, { lockIds: [front.id, back.id] });
  expect(await admin.outcome('PATCH', `/cameras/${id}`, { siteId: elsewhere.id })).toBe(
    '422 invalid-fields lockIds',
  );
  const successor = await admin.post(`/locks/${front.id}/replace`, { deviceNo: 'NEW-LOCK-1' });
  await admin.patch(`/locks/${back.id}`, { siteId: elsewhere.id });
  expect((await admin.read(`/cameras/${id}`)).lockIds).toEqual([successor.id]);
  await admin.remove(`/locks/${successor.id}`);
  expect((await admin.read(`/cameras/${id}`)).lockIds).toEqual([]);
  expect((await admin.send('DELETE', `/sites/${site.id}`)).body.message).toContain('cameras');
});

test('without ffmpeg the rest runs, the calls and doctor say how to install it, and no restart is needed', async () => {
  const ffmpeg = join(temporaryFolder(), 'ffmpeg');
  const { admin, folder, lock, site, until } = await startAlarms({}, { ffmpeg });
  const camera = await addCamera(admin, site.id, { lockIds: [lock.id] });
  expect(camera.online).toBe(true);
  for (const action of ['capture', 'record', 'preview'])
    expect(await refusal(admin, camera, action)).toMatchObject({
      reason: 'no-ffmpeg',
      message: expect.stringContaining('apt install ffmpeg'),
    });
  await lock.event('unlocked', { method: 'exit' });
  await until('/media', { items: [{ status: 'failed', fault: 'no-ffmpeg' }] });
  const doctor = () => sitewarden(['doctor', '--data', folder, '--ffmpeg', ffmpeg]).finished;
  expect(await doctor()).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/warning +ffmpeg: .*apt install ffmpeg/),
  });
  expect(await admin.read('/video/status')).toMatchObject({ ffmpeg: null });

  symlinkSync(findProgram('ffmpeg'), ffmpeg);
  expect(await admin.post(`/cameras/${camera.id}/capture`)).toMatchObject({ status: 'finished' });
  expect((await doctor()).stdout).toMatch(/ok +ffmpeg: version \S+/);
  rmSync(ffmpeg);
  expect(await refusal(admin, camera)).toMatchObject({ reason: 'no-ffmpeg' });
});
