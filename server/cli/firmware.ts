import { createPrivateKey, generateKeyPairSync } from 'node:crypto';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { Command, InvalidArgumentError } from 'commander';
import { createSigner, type Signer } from '../../drivers/lock/signing.ts';
import { MAX_IMAGE_BYTES, sha256Of } from '../../drivers/lock/updating.ts';
import { IMAGE_LABEL, isPacked, MAX_HARDWARE_VERSIONS, packImage } from '../../firmware/image.ts';
import { errorCode, errorMessage, Fatal } from '../system/fatal.ts';
import { option } from './options.ts';
import { print } from './terminal.ts';

interface PackOptions {
  model: string;
  version: string;
  hardware?: string[];
  key: string;
  out?: string;
}

function label(value: string): string {
  if (IMAGE_LABEL.test(value.trim())) return value.trim();
  throw new InvalidArgumentError('Use up to 40 letters, digits and . _ + -');
}

function labels(value: string): string[] {
  const all = [...new Set(value.split(',').map(label))];
  if (all.length > MAX_HARDWARE_VERSIONS)
    throw new InvalidArgumentError(`Give at most ${MAX_HARDWARE_VERSIONS}.`);
  return all;
}

function attempt<Result>(what: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw new Fatal(
      `cannot ${what}: ${errorCode(error) === 'EEXIST' ? 'it is already there' : errorMessage(error)}`,
    );
  }
}

function readMaker(file: string): Signer {
  const pem = attempt(`read the key ${file}`, () => readFileSync(file));
  const notOne = new Fatal(
    `${file} is not an Ed25519 private key without a passphrase; "firmware key" makes one`,
  );
  try {
    const key = createPrivateKey(pem);
    if (key.asymmetricKeyType === 'ed25519') return createSigner(key);
  } catch {
    throw notOne;
  }
  throw notOne;
}

function pack(file: string, { model, version, hardware = [], key, out }: PackOptions) {
  const tooLarge = new Fatal(`the image of ${file} would be larger than 2 MB`);
  if (attempt(`read ${file}`, () => statSync(file).size) > MAX_IMAGE_BYTES) throw tooLarge;
  const program = attempt(`read ${file}`, () => readFileSync(file));
  if (program.length === 0) throw new Fatal(`${file} is empty`);
  if (isPacked(program)) throw new Fatal(`${file} is already a packed image`);
  const maker = readMaker(key);
  const image = packImage({ model, hardware, version }, program, maker);
  if (image.length > MAX_IMAGE_BYTES) throw tooLarge;
  const target = out ?? `${model}-${version}.bin`;
  attempt(`write ${target}`, () => writeFileSync(target, image, { flag: 'wx' }));
  print([
    `Packed ${target}: ${model} ${version}, for ${hardware.length > 0 ? `hardware ${hardware.join(', ')}` : 'any hardware'}.`,
    `  Size        ${image.length} bytes`,
    `  SHA-256     ${sha256Of(image)}`,
    `  Public key  ${maker.publicKey}`,
  ]);
}

function makeKey(file: string) {
  const { privateKey } = generateKeyPairSync('ed25519');
  const pem = privateKey.export({ type: 'pkcs8', format: 'pem' });
  attempt(`write ${file}`, () => writeFileSync(file, pem, { mode: 0o600, flag: 'wx' }));
  print([
    `Wrote ${file}. Keep it safe, and off the appliance.`,
    `  Public key  ${createSigner(privateKey).publicKey}`,
  ]);
}

export function firmwareCommand(): Command {
  const packing = new Command('pack')
    .description('make a signed image from a program')
    .argument('<program>', 'the file that the device is to run')
    .addOption(
      option('--model <model>', 'the model that devices report, such as A1901')
        .argParser(label)
        .makeOptionMandatory(),
    )
    .addOption(
      option('--version <version>', 'the version that the program reports')
        .argParser(label)
        .makeOptionMandatory(),
    )
    .addOption(
      option(
        '--hardware <versions>',
        'the hardware versions that it runs on, with commas between; any unless given',
      ).argParser(labels),
    )
    .addOption(
      option('--key <file>', 'the maker’s Ed25519 private key, as PEM').makeOptionMandatory(),
    )
    .addOption(option('--out <file>', 'where to write it; MODEL-VERSION.bin unless given'))
    .action(pack);
  const keying = new Command('key')
    .description('make a key to sign images with')
    .argument('<file>', 'where to write it')
    .action(makeKey);
  return new Command('firmware')
    .description('pack and sign firmware images')
    .addCommand(packing)
    .addCommand(keying);
}
