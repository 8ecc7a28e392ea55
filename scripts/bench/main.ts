import { closeSync, fsyncSync, mkdtempSync, openSync, rmSync, writeSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { benchIngest } from './ingest.ts';
import { percentile, report } from './report.ts';
import { benchSignInBurst } from './sign-in-burst.ts';
import { benchStart } from './start.ts';

/** Every commit waits for one of these, so the figures cannot be read without it. */
function reportSyncTime(file: string) {
  const descriptor = openSync(file, 'w');
  const timesMs = Array.from({ length: 100 }, () => {
    const began = performance.now();
    writeSync(descriptor, Buffer.alloc(4096));
    fsyncSync(descriptor);
    return performance.now() - began;
  });
  closeSync(descriptor);
  report({
    name: 'This disk: 4 KB written and synced (median)',
    value: percentile(timesMs, 0.5),
    unit: 'ms',
  });
}

const root = mkdtempSync(join(tmpdir(), 'sitewarden-bench-'));
try {
  console.log(`Node ${process.version} on ${cpus().length} × ${cpus()[0]?.model}\n`);
  reportSyncTime(join(root, 'sync'));
  await benchStart((run) => join(root, `new-${run}`), 'new folder');
  await benchSignInBurst(join(root, 'burst'));
  await benchIngest(join(root, 'loaded'));
  await benchStart(() => join(root, 'loaded'), 'with those events');
} finally {
  rmSync(root, { recursive: true, force: true });
}
