import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { ADMIN_PASSWORD, start } from './started.js';
import { run } from './steps.js';

/** @typedef {{ User: string, Entrypoint: string[], Cmd: string[], StopSignal: NodeJS.Signals,
 *   Volumes: object, Healthcheck: { Test: string[] } }} Settings */

/** A chroot shares the machine's network and process ids. */
const IN_CHROOT = {
  SITEWARDEN_HOST: '127.0.0.1',
  SITEWARDEN_PORT: 0,
  SITEWARDEN_HTTPS_PORT: 0,
  SITEWARDEN_MQTT_PORT: 0,
  SITEWARDEN_MQTTS_PORT: 0,
  SITEWARDEN_ADMIN_PASSWORD: ADMIN_PASSWORD,
  TINI_SUBREAPER: 1,
};

/** @param {string[]} words */
const finish = ([program = '', ...args]) => spawnSync(program, args, { encoding: 'utf8' });

/**
 * Does with buildah what an engine would do with an image's settings. Its volume lasts between runs.
 * @param {string[]} buildah @param {string} image @param {string} folder
 */
export async function createContainer(buildah, image, folder) {
  const described = finish([...buildah, 'inspect', '--type=image', image]).stdout;
  /** @type {Settings} */
  const settings = JSON.parse(described).Docker.config;
  await run([...buildah, 'from', '--pull-never', '--name=box', image]);

  /** @param {string[]} words @param {object} [variables] */
  const inside = (words, variables) => [
    ...[...buildah, 'run', '--isolation=chroot'],
    ...Object.entries({ ...IN_CHROOT, ...variables }).map(([name, is]) => `--env=${name}=${is}`),
    ...['box', '--', ...words],
  ];
  return {
    settings,
    /** @param {string[]} words @param {object} [variables] */
    exec: (words, variables) => finish(inside(words, variables)),

    /** Runs the image's own command. The stop signal goes to it, as buildah would only kill it. */
    async start() {
      const notingPid = ['sh', '-c', 'echo $$ && exec "$@"', 'sh'];
      const words = inside([...notingPid, ...settings.Entrypoint, ...settings.Cmd]);
      const started = await start(words, folder);
      const pid = Number.parseInt(started.printed, 10);
      const stop = () => {
        if (existsSync(`/proc/${pid}`)) process.kill(pid, settings.StopSignal);
        return started.ended;
      };
      return { ...started, pid, stop };
    },
  };
}
