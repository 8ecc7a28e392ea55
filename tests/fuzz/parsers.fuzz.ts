import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { test } from 'vitest';
import { generic } from '../../drivers/dialects/generic.ts';
import { nuki } from '../../drivers/dialects/nuki.ts';
import { zigbee2mqtt } from '../../drivers/dialects/zigbee2mqtt.ts';
import { decode, decodeFromGateway } from '../../drivers/lock/decode.ts';
import { unseal } from '../../drivers/lock/signing.ts';
import { chunkMessage, readChunk } from '../../drivers/lock/updating.ts';
import { parseHeaders } from '../../drivers/notify/gateway.ts';
import { beginsKeyframe, RTP_HEAD_BYTES } from '../../drivers/rtsp/keyframes.ts';
import { answerChallenge } from '../../drivers/rtsp/login.ts';
import { NotRtsp, RtspReader } from '../../drivers/rtsp/messages.ts';
import { FrameParser } from '../../drivers/ydt1363/frame.ts';
import * as updateFrames from '../../drivers/ydt1363/fsu/update-frames.ts';
import { unpackImage } from '../../firmware/image.ts';
import { parseHours } from '../../server/contract/weekly-hours.ts';
import { readProfile } from '../../server/equipment/profiles/file.ts';
import { ApiError } from '../../server/http/api-error.ts';
import { parseProxies } from '../../server/http/client-address.ts';
import { uploadFault } from '../../server/http/uploads.ts';
import { readOutline } from '../../server/map/geojson.ts';
import { UnusableFile } from '../../server/sheets/cells.ts';
import { readSheets } from '../../server/sheets/read.ts';
import { zoneNamed } from '../../server/system/zone.ts';
import { readTime } from '../../server/transfer/dates.ts';
import { readDegrees } from '../../server/transfer/degrees.ts';
import { MAKER, packed } from '../support/firmware.ts';
import { TRIANGLE } from '../support/maps.ts';
import { xlsx } from '../support/sheets.ts';

const RUNS = Number(process.env.FUZZ_RUNS ?? 5000);
const SEED = Number(process.env.FUZZ_SEED ?? 1);
const PIECES = [
  'null',
  '[]',
  '{}',
  '-1',
  '1e999',
  '9'.repeat(40),
  '"',
  '\0',
  '\r\n',
  '__proto__',
  'constructor',
  '<',
  '&#x110000;',
  '：',
  ' '.repeat(3000),
  '1'.repeat(3000),
];

/** The sample with a few stretches cut out or replaced. Pure noise seldom gets past a parser's first check. */
function damaged(...samples) {
  const piece = fc.oneof(
    fc.uint8Array({ maxLength: 4 }),
    fc.constantFrom(...PIECES.map((one) => strToU8(one))),
  );
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(8), piece), {
    minLength: 1,
    maxLength: 4,
  });
  return fc
    .tuple(fc.constantFrom(...samples.map((one) => Buffer.from(one))), edits)
    .map(([sample, all]) =>
      all.reduce((bytes, [place, cut, added]) => {
        const at = place % (bytes.length + 1);
        return Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + cut)]);
      }, sample),
    );
}
const texts = (...samples) => damaged(...samples).map(String);
const json = JSON.stringify;
const jsonOrNull = (text) => {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
};

const workbook = unzipSync(
  await xlsx(
    [
      ['name', 'when', 'count'],
      ['机房', new Date(0), 1.5],
      [{ formula: '1+1', result: 2 }, true],
    ],
    (sheet) => sheet.mergeCells('B3:C3'),
  ),
);
const workbooks = fc.oneof(
  damaged(zipSync(workbook)),
  ...Object.keys(workbook)
    .filter((name) => /(sheet1|workbook|sharedStrings|styles)\.xml/.test(name))
    .map((name) =>
      damaged(workbook[name]).map((part) =>
        Buffer.from(zipSync({ ...workbook, [name]: part }, { level: 0 })),
      ),
    ),
);
const event = json({ type: 'unlocked', epoch: 1, seq: 2, ts: 3, method: 'key', keyNo: 'K1' });
const status = json({
  type: 'status',
  ts: 3,
  lock: 'locked',
  door: 'open',
  battery: 5,
  di: [true],
});
const words = {
  unlockWord: 'U',
  lockedWord: 'L',
  unlockedWord: 'U',
  jammedWord: 'J',
  openWord: 'O',
  closedWord: 'C',
  onlineWord: 'on',
  offlineWord: 'off',
};
const paths = {
  stateTopic: 's',
  commandTopic: 'c',
  statePath: 'a.b',
  batteryPath: 'a.c',
  doorTopic: 'd',
  doorPath: null,
  availabilityTopic: 'v',
  availabilityPath: 'a',
};
const dialects = [
  nuki('2BB28570', true),
  zigbee2mqtt('z', 'door'),
  generic({ ...words, ...paths }),
];
const head = { order: 1, offset: 0, bytes: Buffer.from('abc') };
const report = { order: 1, received: 0, state: 'idle', model: 'M', hardware: 'A', version: '1.0' };
const profile = {
  ...{ id: 'mine', protocol: 'modbus', kind: 'sensor', name: 'Mine' },
  evidence: { level: 'unverified', note: 'None' },
  points: [{ id: 'humidity', table: 'input', address: 0, scale: 0.1 }],
};

/** For each: its inputs, how it is called, and the one class of error that it may throw. */
const PARSERS = {
  'a lock’s message': [
    damaged(event, status),
    (bytes) => [decode(bytes), decodeFromGateway(bytes)],
  ],
  'an instruction': [
    texts(
      json({
        type: 'unlock',
        kid: MAKER.kid,
        signed: Buffer.from(event).toString('base64url'),
        sig: 'A'.repeat(86),
      }),
    ),
    (text) => unseal(text, MAKER),
  ],
  'a chunk of firmware': [texts(chunkMessage(head)), readChunk],
  'other makers’ messages': [
    texts(
      '3',
      '1,0,54321,0,0',
      'true',
      '{"a":{"b":"L","c":5}}',
      '{"state":"LOCK","lock_state":"locked","action":"unlock","action_source_name":"rf","battery":9}',
    ),
    (text) => dialects.flatMap(({ readers }) => [...readers.values()].map((read) => read(text))),
  ],
  'a firmware image': [damaged(packed({ bytes: 100 })), unpackImage],
  'YD/T 1363.3 frames': [
    damaged('~20004642E00200FD37\r~200046510000FDAE\r'),
    (bytes) => [...new FrameParser().push(bytes)],
  ],
  'an FSU’s update frames': [
    damaged(
      updateFrames.encodeReport(report),
      updateFrames.encodeOffer({ ...report, size: 9, sha256: '0'.repeat(64) }),
    ),
    (bytes) =>
      [updateFrames.decodeReport, updateFrames.decodeOffer, updateFrames.decodeChunk].map((read) =>
        read(bytes),
      ),
  ],
  RTSP: [
    damaged('RTSP/1.0 200 OK\r\nCSeq: 1\r\nContent-Length: 3\r\n\r\nabc$\0\0\x02ab'),
    (bytes) => new RtspReader({ message() {}, packet() {} }).push(bytes),
    NotRtsp,
  ],
  'a camera’s challenge': [
    texts('Digest realm="a", nonce="b", qop="auth", algorithm=MD5'),
    (text) => answerChallenge({ username: 'a', password: 'b' }, [text])?.('PLAY', '/'),
  ],
  RTP: [
    fc.uint8Array({ minLength: RTP_HEAD_BYTES, maxLength: 40 }),
    (bytes) => ['H264', 'H265'].map((codec) => beginsKeyframe(codec, Buffer.from(bytes))),
  ],
  'a picture’s header': [
    damaged(
      ...['200.png', '700.jpg'].map((name) =>
        readFileSync(`tests/fixtures/${name}`).subarray(0, 700),
      ),
    ),
    (bytes) =>
      uploadFault(
        { kind: 'image', label: {}, types: ['jpg', 'png'], sidePx: 200, maxKb: 99 },
        bytes,
      ),
  ],
  CSV: [
    damaged('name,code\r\n"a ""b""",1\n机房;2\n', Buffer.from('\ufeffa\tb\n1\t2', 'utf16le')),
    (bytes) => readSheets(bytes, 100, () => 1),
    UnusableFile,
  ],
  xlsx: [workbooks, (bytes) => readSheets(bytes, 100, () => 1), UnusableFile],
  'a date': [
    texts(
      '2026-03-29 02:30:00',
      '2026年3月1日 下午3:04',
      '1/2/26 3:04 PM',
      '2026-01-01T00:00:00+08:00',
    ),
    (text) => readTime(text, zoneNamed('Europe/Berlin'), 'day-first'),
  ],
  degrees: [
    texts(`116°23'45.6"E`, '东经116度23分', '-12.5'),
    (text) => readDegrees(text, 'longitude'),
  ],
  'weekly hours': [
    texts('Mon-Fri 08:00-18:00; Sat 22:00-06:00', '周一至周五 8:00~18:00'),
    parseHours,
  ],
  'a profile': [damaged(json(profile)), readProfile, ApiError],
  'a boundary': [texts(json(TRIANGLE)), (text) => readOutline(jsonOrNull(text), 'gcj02')],
  'a gateway’s headers': [texts('Authorization: Bearer a\nX-B: c'), parseHeaders],
  'a list of proxies': [texts('10.0.0.0/8, ::1, fe80::1%eth0/64'), parseProxies],
};

test.each(Object.entries(PARSERS))(
  '%s, however damaged, is read or refused in its own words',
  async (_name, [inputs, parse, Refusal]) => {
    const property = fc.asyncProperty(inputs, async (input) => {
      try {
        await parse(input);
      } catch (error) {
        if (!Refusal || !(error instanceof Refusal)) throw error;
      }
    });
    await fc.assert(property, { numRuns: RUNS, seed: SEED, endOnFailure: true });
  },
  300_000,
);
