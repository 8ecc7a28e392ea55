import type { IncomingMessage } from 'node:http';
import type { Fields } from '../../contract/fields.ts';
import {
  type NewVersion,
  PLATFORMS,
  releaseFields,
  upgradePackages,
} from '../../contract/resources/packages.ts';
import { text } from '../../contract/text.ts';
import { orderOfVersions } from '../../contract/versions.ts';
import type { Db, Tables } from '../../db/tables.ts';
import { ApiError } from '../../http/api-error.ts';
import { fileResponse } from '../../http/file-response.ts';
import { publicRoute, type Route, route } from '../../http/route.ts';
import { attachmentHeaders } from '../../http/uploads.ts';
import { validate } from '../../http/validate.ts';
import { FileLinks } from '../../identity/file-links.ts';
import type { Caller } from '../../identity/sessions.ts';
import { isoTime } from '../../system/iso-time.ts';
import { hashSecret } from '../../system/secrets.ts';
import type { Parts } from './index.ts';
import { enabledPackages } from './stores.ts';

const LINK_LIFE_MS = 24 * 3_600_000;
const DOWNLOADS = { inAll: 100, fromOneAddress: 20 };
const TYPES = {
  app: 'application/vnd.android.package-archive',
  pc: 'application/vnd.microsoft.portable-executable',
};

const NO_PLATFORM = text(
  'The argument is 1 for the app, or 2 for the PC',
  '参数应为 1（App）或 2（PC）',
);

const ASKED = {
  version: {
    ...releaseFields.version,
    input: 'optional',
    label: text('Installed version', '当前版本号'),
  },
} as const satisfies Fields;

type Package = Tables['upgrade_packages'];

const isPublic = ({ enabled, policy }: Package) => enabled === 1 && policy === 'everyone';
const publicUrlOf = ({ id }: Package) => `/api/version/files/${id}`;

/** What the sign-in page offers. */
export async function publicApp(db: Db) {
  const app = (await enabledPackages(db, 'app')).find(isPublic);
  return app ? { name: app.appName, version: app.version, url: publicUrlOf(app) } : null;
}

/** The version check, and downloads. */
export function offeringRoutes({ core, sessions, files }: Parts): Route[] {
  const links = new FileLinks(core, sessions, 'package-links', LINK_LIFE_MS);
  const downloading = new Set<{ address: string }>();

  const find = (id: string) =>
    core.reads
      .selectFrom('upgrade_packages')
      .selectAll()
      .where('id', '=', id)
      .where('deletedAt', 'is', null)
      .executeTakeFirst();

  /** A browser's download cannot send the token, so what is not public gets a link. */
  const urlFor = async (caller: Caller | undefined, found: Package) => {
    if (isPublic(found) || !caller) return publicUrlOf(found);
    return `/api/version/files/${await links.issue(caller, found.id)}`;
  };

  const callerOf = async ({ headers }: IncomingMessage, address: string) => {
    const token = headers['x-token'] ?? headers.token;
    const caller =
      token &&
      (await sessions.authenticate({
        tokenHash: hashSecret(`${token}`),
        address,
        language: 'en-US',
      }));
    return caller && !caller.owes ? caller : undefined;
  };

  const offered = async (key: string) => {
    const link = await links.follow(key);
    const found = await find(link?.id ?? key);
    if (!found || isPublic(found)) return found;
    const caller = link?.caller;
    return caller && (found.enabled || caller.marks.includes('packages:view')) ? found : undefined;
  };

  return [
    publicRoute({
      method: 'GET',
      path: '/version/new/:id',
      summary:
        'The newest enabled package as `info`: 1 for the app, 2 for the PC. It is null if that is no later than `version`. A token adds those for after sign-in',
      query: ASKED,
      async handle({ id, query, incoming, address, origin }): Promise<{ info: NewVersion | null }> {
        const [platform] = Object.entries(PLATFORMS).find(([, one]) => one.id === id) ?? [];
        if (!platform) throw new ApiError('not-found', { message: NO_PLATFORM });
        const { version } = validate(ASKED, query);
        const caller = await callerOf(incoming, address);
        const all = (await enabledPackages(core.reads, platform)).filter(
          (one) => caller || isPublic(one),
        );
        const later = version
          ? all.filter((one) => orderOfVersions(one.version, `${version}`) > 0)
          : all.slice(0, 1);
        const [newest] = later;
        if (!newest) return { info: null };
        return {
          info: {
            version: newest.version,
            createTime: isoTime(newest.createdAt),
            remark: newest.content ?? '',
            base: core.config.current.publicAddress ?? origin,
            url: await urlFor(caller, newest),
            name: newest.fileName,
            appName: newest.appName,
            forced: later.some(({ method }) => method === 'forced'),
            size: newest.bytes,
            sha256: newest.digest,
          },
        };
      },
    }),
    route({
      method: 'POST',
      path: `/${upgradePackages.name}/:id/link`,
      summary:
        'A `url` of the file that needs no token. Unless the package is public, it lasts a day, and only as long as the caller’s rights',
      access: ['packages:view'],
      attempt: { action: 'read' },
      async handle({ caller, id }) {
        const found = await find(id);
        if (!found) throw new ApiError('not-found');
        return { url: await urlFor(caller, found) };
      },
    }),
    publicRoute({
      method: 'GET',
      path: '/version/files/:id',
      summary: 'A package that is on offer, or a range of it',
      replyType: 'application/octet-stream',
      async handle({ id, incoming, address }) {
        const found = await offered(id);
        if (!found) throw new ApiError('not-found');
        const theirs = [...downloading].filter((one) => one.address === address);
        if (downloading.size >= DOWNLOADS.inAll || theirs.length >= DOWNLOADS.fromOneAddress)
          throw new ApiError('busy');
        const download = { address };
        downloading.add(download);
        const headers = {
          ...attachmentHeaders(found.fileName, TYPES[found.platform]),
          ETag: `"${found.digest}"`,
        };
        return fileResponse(files.pathOf(found.storedName), incoming, headers, () =>
          downloading.delete(download),
        );
      },
    }),
  ];
}
