import { closeSync, fsyncSync, mkdtempSync, openSync, rmSync, writeSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { benchAlarms } from './alarms.ts';
import { benchBareInserts } from './bare-inserts.ts';
import { benchDecision } from './decision.ts';
import { benchDemo } from './demo.ts';
import { benchEquipment } from './equipment.ts';
import { benchExport } from './export.ts';
import { benchFirmware } from './firmware.ts';
import { benchImport } from './import.ts';
import { benchIngest } from './ingest.ts';
import { benchInsights } from './insights.ts';
import { benchMap } from './map.ts';
import { benchPeer } from './peer.ts';
import { percentile, report } from './report.ts';
import { benchRevocation } from './revocation.ts';
import { benchScale } from './scale.ts';
import { benchSignInBurst } from './sign-in-burst.ts';
import { benchStart } from './start.ts';
import { benchBacklog } from './sync/backlog.ts';
import { benchManyEdges } from './sync/many-edges.ts';
import { benchQuietDay } from './sync/quiet-day.ts';
import { benchVideo } from './video.ts';
import { benchWeight } from './weight.ts';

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

/** Naming some of these on the command line runs only them. */
const BENCHES: Record<string, (data: string) => Promise<void>> = {
  start: (data) => benchStart((run) => `${data}-${run}`, 'new folder'),
  burst: benchSignInBurst,
  async ingest(data) {
    const rates = await benchIngest(data);
    await benchStart(() => data, 'with those events');
    await benchPeer(`${data}-peer`, rates);
    benchBareInserts(`${data}-bare.db`);
  },
  tenth: (data) => benchScale(dirname(data), 0.1),
  scale: (data) => benchScale(dirname(data), 1),
  async estate(data) {
    await benchImport(data);
    await benchMap(data);
  },
  weight: benchWeight,
  export: benchExport,
  decision: benchDecision,
  revocation: benchRevocation,
  equipment: benchEquipment,
  alarms: benchAlarms,
  video: benchVideo,
  firmware: benchFirmware,
  insights: (data) => benchInsights(dirname(data)),
  backlog: benchBacklog,
  quiet: benchQuietDay,
  edges: benchManyEdges,
  demo: benchDemo,
};

const root = mkdtempSync(join(tmpdir(), 'sitewarden-bench-'));
try {
  console.log(`Node ${process.version} on ${cpus().length} × ${cpus()[0]?.model}\n`);
  reportSyncTime(join(root, 'sync'));
  const chosen = process.argv.slice(2);
  for (const [name, run] of Object.entries(BENCHES))
    if (chosen.length === 0 || chosen.includes(name)) await run(join(root, name));
} finally {
  rmSync(root, { recursive: true, force: true });
}
