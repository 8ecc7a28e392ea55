import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';
import type { DeviceConfiguration } from '../../../drivers/lock/commissioning.ts';
import type { TrustedKey } from '../../../drivers/lock/signing.ts';
import {
  type ConfigurationPreview,
  configurationFields,
  MAX_CONFIGURATION_FILES,
} from '../../contract/firmware.ts';
import type { Row } from '../../contract/resource.ts';
import { text } from '../../contract/text.ts';
import type { Core } from '../../core.ts';
import type { Tx } from '../../db/write-queue.ts';
import type { Devices } from '../../devices/index.ts';
import { reissueGatewaySecret, reissueSecretsIn } from '../../devices/secrets.ts';
import { ApiError } from '../../http/api-error.ts';
import type { Route } from '../../http/route.ts';
import { attachmentHeaders } from '../../http/uploads.ts';
import { beyondOwnRights } from '../../identity/authority.ts';
import type { Caller } from '../../identity/sessions.ts';
import { bulkRoute } from '../../resources/bulk-routes.ts';
import { requireRows } from '../../resources/reading.ts';
import type { ResourceStore } from '../../resources/store.ts';
import type { ResourceWriter } from '../../resources/writing.ts';
import { isoTime } from '../../system/iso-time.ts';
import { newSecret } from '../../system/secrets.ts';
import { fieldDeviceStore } from '../upgrades/stores.ts';
import { FILE_MAKERS, type Setting, sentElsewhere } from './content.ts';

type Kind = keyof typeof FILE_MAKERS;

const SECRET_MARKS = {
  lock: 'locks:secret',
  gateway: 'locks:secret',
  controller: 'controllers:edit',
} as const;

const MAY_NOT_REPLACE = text(
  'You may not replace these devices’ secrets. You can generate files that keep them',
  '您没有替换这些设备密钥的权限，可以生成保留原密钥的文件',
);

const takesNone = ({ deviceNo }: Row) =>
  new ApiError('wrong-state', {
    message: text(
      `“${deviceNo}” is of another make, and is set up with its maker’s tools. Nothing was generated`,
      `“${deviceNo}”是第三方设备，请使用厂商工具配置。本次未生成任何文件`,
    ),
  });

const fields = {
  ...configurationFields,
  mqttsPort: {
    ...configurationFields.mqttPort,
    label: text('Port for locks and gateways with TLS', '电子锁和网关端口（TLS）'),
  },
} as const;

interface Parts {
  core: Core;
  writer: ResourceWriter;
  devices: Devices;
  controllers: ResourceStore;
  trustedKey: TrustedKey;
  ports(): { mqttPort: number; fsuPort: number | null };
}

const textOf = (file: DeviceConfiguration) => `${JSON.stringify(file, null, 2)}\n`;
/** Windows allows no colon in a name. */
const nameOf = ({ deviceNo }: DeviceConfiguration) => `${deviceNo.replaceAll(':', '%3A')}.json`;

async function download(files: DeviceConfiguration[], replaced: number): Promise<Response> {
  const told = { 'X-Secrets-Replaced': `${replaced}` };
  const [only] = files;
  if (only && files.length === 1)
    return new Response(textOf(only), {
      headers: { ...attachmentHeaders(nameOf(only), 'application/octet-stream'), ...told },
    });
  const zip = new ZipFile();
  // A lock and a controller may share a number.
  for (const file of files)
    zip.addBuffer(Buffer.from(textOf(file)), `${file.kind}s/${nameOf(file)}`, {
      compress: false,
      mode: 0o100600,
    });
  zip.end();
  const headers = { ...attachmentHeaders('configuration-files.zip', 'application/zip'), ...told };
  return new Response(new Uint8Array(await buffer(zip.outputStream)), { headers });
}

/** Files that commission devices. The appliance keeps only a hash of most secrets, so one that holds a secret replaces it. */
export function configurationRoutes({
  core,
  writer,
  devices,
  controllers,
  trustedKey,
  ports,
}: Parts): Route[] {
  const { links, orders } = devices;
  const shared = { marks: ['configuration-files:create' as const], limit: MAX_CONFIGURATION_FILES };

  /** Without a plain port, the one that is typed can only be for TLS. */
  const brokerFor = (typed: Record<string, unknown>) => {
    const { mqttPort, mqttsPort, tls } = links.listeners;
    const port = Number(typed.mqttsPort ?? (mqttPort ? mqttsPort : (typed.mqttPort ?? mqttsPort)));
    const secured = tls ? { port, fingerprint: tls.certificate.fingerprint } : null;
    return { mqttPort: Number(typed.mqttPort ?? (mqttPort || secured?.port) ?? 0), tls: secured };
  };

  const replaceSecret = async (tx: Tx, caller: Caller, { id, deviceNo, kind }: Row) => {
    if (kind === 'lock')
      return (await reissueSecretsIn(tx, core, links, caller, [id]))[0]?.secret ?? null;
    if (kind === 'gateway')
      return reissueGatewaySecret(tx, core, links, caller, { id, deviceNo: `${deviceNo}` });
    const secret = newSecret();
    await writer.updateIn(tx, controllers, caller, id, { secret });
    return secret;
  };

  const generate = async (
    tx: Tx,
    caller: Caller,
    setting: Setting,
    row: Row,
    replacedSecret: boolean,
  ) => {
    const { id } = row;
    const kind = row.kind as Kind;
    const secret = replacedSecret ? await replaceSecret(tx, caller, row) : null;
    const file = await FILE_MAKERS[kind](setting, { id, deviceNo: `${row.deviceNo}`, secret });
    const centre = file.centre && `${file.centre.host}:${file.centre.port}`;
    const body = { resource: `${kind}s`, id, centre, replacedSecret };
    await core.journal.append(tx, [{ type: 'configuration.generated', body, actor: caller.actor }]);
    return file;
  };

  return [
    bulkRoute(core, fieldDeviceStore, {
      ...shared,
      name: 'configuration-preview',
      summary:
        'How many of these devices would get a file, and how many a new secret would cut off',
      action: 'read',
      names: ['configurable', 'online', 'lastSeenAt'],
      async handle(rows): Promise<ConfigurationPreview> {
        const able = rows.filter(({ configurable }) => configurable);
        const { publicAddress } = core.config.current;
        const { mqttPort, fsuPort } = ports();
        return {
          files: able.length,
          online: able.filter(({ online }) => online).length,
          heard: able.filter(({ lastSeenAt }) => lastSeenAt).length,
          unsupported: rows.length - able.length,
          elsewhere: await sentElsewhere(
            core.reads,
            orders.parameters,
            able.map(({ id }) => id),
          ),
          ...{ mqttPort, fsuPort, publicHost: publicAddress && new URL(publicAddress).hostname },
        };
      },
    }),
    bulkRoute(core, fieldDeviceStore, {
      ...shared,
      name: 'configuration-files',
      summary:
        'One JSON file, or a ZIP of one for each device. With replaceSecrets each holds a new secret, and the old ones stop working at once',
      action: 'configured',
      fields,
      names: [],
      async handle(chosen, { caller, body }) {
        const replaces = body.replaceSecrets === true;
        const files = await core.writes.run(async (tx) => {
          const rows = await requireRows(
            tx.db,
            fieldDeviceStore,
            caller,
            chosen.map(({ id }) => id),
          );
          const able = rows.filter(({ configurable }) => configurable);
          // "All that match" passes over them, unless they are all that there is.
          const unable = rows.find(({ configurable }) => !configurable);
          if (unable && (body.ids || able.length === 0)) throw takesNone(unable);
          if (able.length === 0) throw new ApiError('not-found');
          if (
            replaces &&
            able.some(({ kind }) => !caller.marks.includes(SECRET_MARKS[kind as Kind]))
          )
            throw beyondOwnRights(MAY_NOT_REPLACE, 'replaceSecrets');
          const setting: Setting = {
            ...{
              db: tx.db,
              orders: orders.parameters,
              trustedKey,
              generatedAt: isoTime(core.clock.now()),
            },
            host: String(body.host),
            ...brokerFor(body),
            fsuPort: Number(body.fsuPort ?? ports().fsuPort) || null,
          };
          const made = [];
          for (const row of able) made.push(await generate(tx, caller, setting, row, replaces));
          return made;
        });
        return download(files, replaces ? files.length : 0);
      },
    }),
  ];
}
