import { connectAsync } from 'mqtt';
import { upTopic } from '../../drivers/lock/topics.ts';
import { FIGURES } from '../../server/contract/figures.ts';
import { SECTION_NAMES, type Statistics } from '../../server/contract/statistics.ts';
import { ApplianceProcess } from './appliance-process.ts';
import { estateOf, largeEstate } from './large-estate.ts';
import { percentile, report } from './report.ts';

const CALLS_EACH = 40;
const WARM_UPS = 3;
const OPENING_EVERY_MS = 500;

/** Every call that the four screens make, but for the statistics. */
const CALLS = [
  '/dashboard',
  '/wall',
  ...Object.keys(FIGURES).map((group) => `/figures/${group}`),
  '/sites/map',
  '/sites?power=failed&pageSize=3&counted=false',
  '/sites?favourite=true&sort=name&pageSize=6&counted=false',
  '/alarms?current=true&sort=-urgency&pageSize=9&counted=false',
  '/alarms?status=pending',
  '/open-records?pageSize=6&counted=false',
  '/findings?status=open',
  '/work-orders?mine=true&unfinished=true&sort=endsAt&pageSize=6&counted=false',
];
const PERIODS = ['today', '30d', '90d', 'year'];

/** So that today is never at rest. Returns what stops it. */
async function keepOpening(appliance: ApplianceProcess, siteId: string) {
  const deviceNo = `LIVE${Date.now()}`;
  const { secret } = await appliance.call<{ secret: string }>('/locks', {
    deviceNo,
    type: 'A1901',
    siteId,
  });
  const client = await connectAsync({
    host: '127.0.0.1',
    port: appliance.mqttPort,
    clientId: deviceNo,
    username: deviceNo,
    password: secret,
  });
  let seq = 0;
  const send = (event: object) =>
    client.publish(
      upTopic(deviceNo),
      JSON.stringify({ epoch: 1, seq: ++seq, ts: Date.now(), ...event }),
      { qos: 1 },
    );
  const timer = setInterval(() => {
    send({ type: 'unlocked', method: 'exit' });
    send({ type: 'locked' });
  }, OPENING_EVERY_MS);
  return () => {
    clearInterval(timer);
    return client.endAsync();
  };
}

async function timeCall(appliance: ApplianceProcess, path: string) {
  const timesMs: number[] = [];
  for (let call = 0; call < WARM_UPS + CALLS_EACH; call++) {
    const began = performance.now();
    await appliance.call(path);
    timesMs.push(performance.now() - began);
  }
  return percentile(timesMs.slice(WARM_UPS), 0.95);
}

export async function benchInsights(parent: string) {
  const size = estateOf(1);
  const appliance = await ApplianceProcess.start(await largeEstate(parent, size));
  await appliance.signIn();
  const { total } = await appliance.call<Statistics<'openings'>>(
    '/statistics/openings?from=2020-01-01',
  );
  if (total.openings < size.openings)
    throw new Error(`the statistics count ${total.openings} openings`);

  const first = async (resource: string) =>
    (await appliance.call<{ items: { id: string }[] }>(`/${resource}`)).items[0]?.id ?? '';
  const stopOpening = await keepOpening(appliance, await first('sites'));
  const { token } = await appliance.call<{ token: string }>('/api-tokens', {
    ...{
      name: `Customer ${Date.now()}`,
      roleId: 'role-operator',
      customerId: await first('customers'),
    },
  });
  const paths = [
    ...CALLS,
    ...PERIODS.flatMap((period) =>
      SECTION_NAMES.map((name) => `/statistics/${name}?period=${period}`),
    ),
  ];
  for (const scope of ['the whole estate', 'one customer’s 250 sites']) {
    console.log(`5 million records, ${scope}: p95 of ${CALLS_EACH}`);
    for (const path of paths)
      report({
        name: `  ${path.slice(0, 54)}`,
        value: await timeCall(appliance, path),
        unit: 'ms',
        target: { under: 50 },
      });
    appliance.useToken(token);
  }
  report({ name: 'Resident memory afterwards', value: appliance.residentMegabytes(), unit: 'MB' });
  await stopOpening();
  await appliance.stop();
}
