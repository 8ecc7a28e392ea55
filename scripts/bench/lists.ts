import type { Page } from '../../server/contract/envelope.ts';
import type { Field } from '../../server/contract/fields.ts';
import { queryFields, type Resource, type Row } from '../../server/contract/resource.ts';
import { RESOURCES } from '../../server/contract/resources/index.ts';
import type { ApiClient } from './api-client.ts';
import { percentile, report } from './report.ts';

const CALLS_EACH = 20;
/** A slow query is asked fewer times. */
const TIME_EACH_MS = 400;
const WEEK_MS = 7 * 86_400_000;
const SLOWEST_SHOWN = 12;

/** Every option of a choice, since it is the one that matches nothing that reads most. */
function filtersBy(name: string, field: Field, sample: unknown): string[] {
  if (field.kind === 'choice') return Object.keys(field.options).map((one) => `${name}=${one}`);
  if (field.kind === 'flag') return [`${name}=true`, `${name}=false`];
  const weeksAgo = (weeks: number) => new Date(Date.now() - weeks * WEEK_MS).toISOString();
  if (field.kind === 'time') return [`${name}From=${weeksAgo(9)}&${name}To=${weeksAgo(8)}`];
  return [`${name}=${encodeURIComponent(String([sample].flat()[0] ?? 'none'))}`];
}

/** The filters that its screen offers. Undefined if this caller has no such list. */
async function filtersOf(client: ApiClient, { name, fields }: Resource) {
  const page = await client.call<Page<Row>>(`/${name}?counted=false`).catch(() => undefined);
  const offered = queryFields(fields).filter(([, field]) => field.filter);
  return (
    page && ['', ...offered.flatMap(([key, field]) => filtersBy(key, field, page.items[0]?.[key]))]
  );
}

async function timeList(client: ApiClient, path: string, calls: number) {
  const timesMs: number[] = [];
  const began = performance.now();
  do {
    const asked = performance.now();
    await client.call(path);
    timesMs.push(performance.now() - asked);
  } while (timesMs.length < calls && performance.now() < began + TIME_EACH_MS);
  // With 20 calls, this leaves out the slowest.
  return percentile(timesMs, 0.949);
}

function reportSlowest(name: string, times: Map<string, number>, under: number) {
  const slow = [...times].filter(([, timeMs]) => timeMs >= under).sort(([, a], [, b]) => b - a);
  const all = [...times.values()];
  report({ name: `  ${name}, median of ${times.size}`, value: percentile(all, 0.5), unit: 'ms' });
  report({
    name: `    the slowest; ${slow.length} miss`,
    value: Math.max(...all),
    unit: 'ms',
    target: { under },
  });
  for (const [path, value] of slow.slice(0, process.env.BENCH_ALL ? undefined : SLOWEST_SHOWN))
    report({ name: `      ${path.slice(0, 50)}`, value, unit: 'ms' });
}

/** The first page of every list with each of its filters, then with its count, then a search that finds nothing. */
export async function timeLists(client: ApiClient, scope: string) {
  const [pages, others] = [new Map<string, number>(), new Map<string, number>()];
  for (const resource of RESOURCES) {
    const filters = await filtersOf(client, resource);
    if (!filters) continue;
    for (const path of filters.map((filter) => `/${resource.name}?${filter}`)) {
      others.set(path, await timeList(client, path, 1));
      pages.set(path, await timeList(client, `${path}&counted=false`, CALLS_EACH));
    }
    const search = `/${resource.name}?q=nowhere`;
    others.set(search, await timeList(client, search, 1));
  }
  reportSlowest(`Lists, ${scope}, p95`, pages, 20);
  reportSlowest('With the count, or a search', others, 1000);
}
