// Installs what is missing: npm packages always, and with --tests the programs that tests drive.
// It imports nothing from node_modules, because on a fresh clone there is none.
import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { findChromium, findPostgres, findProgram } from './programs.js';

const STAMP = 'node_modules/.sitewarden-installed';
const CLUSTER_SETTINGS = '/etc/postgresql-common/createcluster.conf';

const hasChineseFont = () =>
  Boolean(spawnSync('fc-list', [':lang=zh'], { encoding: 'utf8' }).stdout);

const TEST_NEEDS = [
  {
    what: 'Chromium (or set CHROMIUM_PATH)',
    debian: 'chromium-headless-shell',
    present: findChromium,
  },
  {
    what: 'mosquitto_pub and mosquitto_sub',
    debian: 'mosquitto-clients',
    present: () => findProgram('mosquitto_pub') && findProgram('mosquitto_sub'),
  },
  { what: 'the Mosquitto broker', debian: 'mosquitto', present: () => findProgram('mosquitto') },
  { what: 'socat', debian: 'socat', present: () => findProgram('socat') },
  { what: 'mbpoll', debian: 'mbpoll', present: () => findProgram('mbpoll') },
  { what: 'snmpwalk and snmptrap', debian: 'snmp', present: () => findProgram('snmpwalk') },
  { what: 'snmptrapd', debian: 'snmptrapd', present: () => findProgram('snmptrapd') },
  { what: 'snmpd', debian: 'snmpd', present: () => findProgram('snmpd') },
  {
    what: 'LibreOffice Calc',
    debian: 'libreoffice-calc-nogui',
    present: () => findProgram('soffice'),
  },
  {
    what: 'pdftoppm and pdftotext',
    debian: 'poppler-utils',
    present: () => findProgram('pdftoppm') && findProgram('pdftotext'),
  },
  {
    what: 'ffmpeg and ffprobe',
    debian: 'ffmpeg',
    present: () => findProgram('ffmpeg') && findProgram('ffprobe'),
  },
  { what: 'the PostgreSQL server', debian: 'postgresql', present: findPostgres },
  { what: 'curl', debian: 'curl', present: () => findProgram('curl') },
  { what: 'OpenSSL', debian: 'openssl', present: () => findProgram('openssl') },
  {
    what: 'a Chinese font',
    debian: 'fonts-noto-cjk',
    present: () => process.platform !== 'linux' || hasChineseFont(),
  },
];

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(message);
  process.exit(1);
}

/** @param {string[]} words */
async function run([command = '', ...args]) {
  console.log(`> ${command} ${args.join(' ')}`);
  const env = { JOBS: 'max', ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  const child = spawn(command, args, {
    stdio: 'inherit',
    env,
    shell: process.platform === 'win32',
  });
  const [status] = await once(child, 'exit').catch(() => []);
  if (status !== 0) throw new Error(`${command} failed, so set-up cannot go on.`);
}

async function installPackages() {
  // The native SQLite module is built for one Node version and with the compiler's flags, so those
  // are part of the stamp.
  const wanted = `${process.versions.modules} ${process.env.CFLAGS ?? ''} ${createHash('sha256').update(readFileSync('package-lock.json')).digest('hex')}`;
  if (existsSync(STAMP) && readFileSync(STAMP, 'utf8') === wanted) return;
  console.log(
    'Installing packages. Where SQLite has to be compiled, this takes about three minutes.',
  );
  await run(['npm', 'ci', '--include=dev', '--no-audit', '--no-fund']);
  writeFileSync(STAMP, wanted);
}

async function installTestPrograms() {
  const missing = () => TEST_NEEDS.filter((need) => !need.present());
  const packages = missing().map((need) => need.debian);
  const asRoot = process.getuid?.() === 0 ? [] : findProgram('sudo') && ['sudo'];
  if (packages.length > 0 && asRoot && existsSync('/etc/debian_version')) {
    await run([...asRoot, 'apt-get', 'update']);
    const install = [...asRoot, 'apt-get', 'install', '-y', '--no-install-recommends'];
    if (packages.includes('postgresql') && !existsSync(CLUSTER_SETTINGS)) {
      // The tests start a server of their own, so Debian is told not to make and start one.
      await run([...install, 'postgresql-common']);
      await run([...asRoot, 'sed', '-i', '$a create_main_cluster = false', CLUSTER_SETTINGS]);
    }
    await run([...install, 'fontconfig', ...packages]);
  }
  const lines = missing().map(({ what, debian }) => `  ${what}; on Debian, the package ${debian}`);
  if (lines.length > 0)
    throw new Error(['The tests need these, which you will have to install:', ...lines].join('\n'));
}

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19))
  fail(`Sitewarden needs Node 20.19 or later; this is ${process.version}.`);
// Side by side, and each to its end, so that a failure of one leaves nothing half installed.
const outcomes = await Promise.allSettled([
  installPackages(),
  process.argv.includes('--tests') && installTestPrograms(),
]);
const failures = outcomes.flatMap((outcome) => ('reason' in outcome ? outcome.reason.message : []));
if (failures.length > 0) fail(failures.join('\n'));
