/** `on`, not `once`: npm passes on a Ctrl+C that the terminal has already delivered. */
export const stopSignal = () =>
  new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });

export function print(lines: string[]) {
  process.stdout.write(`${lines.join('\n')}\n`);
}
