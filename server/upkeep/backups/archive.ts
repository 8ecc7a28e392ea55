import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { PassThrough, Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import tar from 'tar-stream';
import * as z from 'zod';
import { errorCode, errorMessage, Fatal } from '../../system/fatal.ts';

/* A backup is a .tar.gz, inside an age file if it is encrypted, so that it opens without this program. */

const FORMAT = 1;
const MANIFEST = 'manifest.json';
const AGE_HEADER = 'age-encryption.org/v1';
/** 128 MB of memory. age's own default takes twice that, which a small box may lack. */
const SCRYPT_LOG_N = 17;
/** Much of it is video, on which a higher level only spends time. */
const GZIP_LEVEL = 1;

const manifest = z.object({
  format: z.number(),
  version: z.string(),
  createdAt: z.number(),
  withFiles: z.boolean(),
  /** What its check found wrong. */
  fault: z.string().nullable(),
  /** By name, each file's SHA-256. */
  files: z.record(z.string(), z.string()),
});

export type Manifest = z.infer<typeof manifest>;

type Step = (source: Readable) => Promise<Readable>;

const throughWeb =
  (convert: (stream: ReadableStream<Uint8Array>) => Promise<ReadableStream<Uint8Array>>): Step =>
  async (source) =>
    Readable.fromWeb(
      (await convert(Readable.toWeb(source) as ReadableStream<Uint8Array>)) as never,
    );

async function encrypting(passphrase: string): Promise<Step> {
  const encrypter = new (await import('age-encryption')).Encrypter();
  encrypter.setPassphrase(passphrase);
  encrypter.setScryptWorkFactor(SCRYPT_LOG_N);
  return throughWeb((stream) => encrypter.encrypt(stream));
}

async function decrypting(passphrase: string): Promise<Step> {
  const decrypter = new (await import('age-encryption')).Decrypter();
  decrypter.addPassphrase(passphrase);
  return throughWeb((stream) => decrypter.decrypt(stream));
}

/** Copies a stream, and returns its SHA-256. */
export async function digestOf(source: Readable, into?: Writable): Promise<string> {
  const hash = createHash('sha256');
  const tap = new PassThrough().on('data', (chunk) => hash.update(chunk));
  await pipeline(source, tap, into ?? new Writable({ write: (_chunk, _encoding, next) => next() }));
  return hash.digest('hex');
}

export const privateFile = (path: string) => createWriteStream(path, { mode: 0o600, flush: true });

/** `files` gives each one's path by its name. One that is gone by its turn is left out, as the media quota may do that. */
export async function writeArchive(
  out: string,
  files: Map<string, string>,
  about: Omit<Manifest, 'format' | 'files'>,
  passphrase?: string,
) {
  const pack = tar.pack();
  const zipped = createGzip({ level: GZIP_LEVEL });
  const encrypt = passphrase === undefined ? undefined : await encrypting(passphrase);
  const fill = async () => {
    const digests: Manifest['files'] = {};
    for (const [name, path] of files) {
      const file = await open(path).catch((error) => {
        if (errorCode(error) !== 'ENOENT') throw error;
      });
      if (!file) continue;
      const { size, mtime } = await file.stat();
      const entry = pack.entry({ name, size, mtime, mode: 0o600 });
      const content = size > 0 ? file.createReadStream({ end: size - 1 }) : Readable.from([]);
      digests[name] = await digestOf(content, entry as unknown as Writable).finally(() =>
        file.close(),
      );
    }
    pack.entry({ name: MANIFEST }, JSON.stringify({ format: FORMAT, ...about, files: digests }));
    pack.finalize();
  };
  const store = async () => digestOf(encrypt ? await encrypt(zipped) : zipped, privateFile(out));
  const [sha256] = await Promise.all([store(), pipeline(pack, zipped), fill()]).catch((error) => {
    pack.destroy(error);
    throw error;
  });
  return sha256;
}

async function isEncrypted(path: string): Promise<boolean> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(AGE_HEADER.length)).finally(() => file.close());
  return buffer.toString() === AGE_HEADER;
}

async function opened(path: string, passphrase: string | undefined): Promise<Readable> {
  if (!(await isEncrypted(path))) return createReadStream(path);
  if (passphrase === undefined)
    throw new Fatal(`${path} is encrypted; put its passphrase in SITEWARDEN_BACKUP_PASSPHRASE`);
  return (await decrypting(passphrase))(createReadStream(path)).catch((error) => {
    throw /no identity matched/.test(errorMessage(error))
      ? new Fatal(`the passphrase does not open ${path}`)
      : error;
  });
}

/** Reads all of it, and checks each file against the manifest. Throws a Fatal that names the cause. */
export async function readArchive(
  path: string,
  passphrase?: string,
  keep?: (name: string) => Promise<Writable>,
): Promise<Manifest> {
  const extract = tar.extract();
  const digests: Manifest['files'] = {};
  const take = async () => {
    let said: unknown;
    for await (const entry of extract) {
      const { name, type } = entry.header;
      if (type === 'directory') entry.resume();
      else if (name === MANIFEST)
        said = JSON.parse(Buffer.concat(await Readable.from(entry).toArray()).toString());
      else digests[name] = await digestOf(Readable.from(entry), await keep?.(name));
    }
    return said;
  };
  try {
    const source = await opened(path, passphrase);
    const [said] = await Promise.all([take(), pipeline(source, createGunzip(), extract)]);
    if (Number((said as Partial<Manifest>)?.format) > FORMAT)
      throw new Fatal(`${path} was written by a newer release of Sitewarden`);
    if (!said) throw new Error(`it has no ${MANIFEST}`);
    const read = manifest.parse(said);
    const altered = Object.keys({ ...read.files, ...digests }).find(
      (name) => read.files[name] !== digests[name],
    );
    if (altered) throw new Error(`${altered} is not as it was`);
    return read;
  } catch (error) {
    if (error instanceof Fatal) throw error;
    const isOfDisk = error instanceof Error && 'syscall' in error;
    const what = isOfDisk
      ? `cannot unpack ${path}`
      : `${path} is damaged, or is not a Sitewarden backup`;
    throw new Fatal(`${what} (${errorMessage(error)})`);
  }
}
