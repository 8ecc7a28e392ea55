import { actAs } from '../acting.ts';
import { DAY_MS } from '../calendar.ts';
import { planAnomalies, wearBattery } from './anomalies.ts';
import { planApplications } from './applications.ts';
import { DutyDesk } from './duty-desk.ts';
import { Mishaps } from './mishaps.ts';
import { Orders } from './orders.ts';
import { Outages } from './outages.ts';
import { planPresent } from './present.ts';
import { type Cast, Stage } from './stage.ts';
import { Visits } from './visits.ts';

export const DAYS = 90;
export const HISTORY_MS = DAYS * DAY_MS;
/** How much busier the last day is than the first. */
const GROWTH = 0.3;
/** How many days ago meters and batteries were sampled, and the anomaly rules run. */
const STOCKTAKES = [DAYS, 18, 13, 8, 3];

export type Story = ReturnType<typeof storyOn>;

function storyOn(stage: Stage) {
  const visits = new Visits(stage);
  const orders = new Orders(stage, visits);
  const desk = new DutyDesk(stage, orders);
  const mishaps = new Mishaps(stage, visits, desk);
  return { stage, visits, orders, desk, mishaps, outages: new Outages(stage, mishaps, desk) };
}

interface Seeded {
  keyIds: Map<string, string>;
  passwordHash: string;
}

/** Has the simulated devices and the demo's people live through its past, against the running appliance. */
export async function liveHistory(cast: Cast, host: string, { keyIds, passwordHash }: Seeded) {
  const stage = new Stage(cast);
  const story = storyOn(stage);
  const fitter = await actAs(cast.appliance, host, 'fitter');
  const contractor = await actAs(cast.appliance, host, 'contractor');
  if (!fitter || !contractor) throw new Error('the demo’s people are missing');

  for (let daysAgo = DAYS; daysAgo >= 0; daysAgo--) {
    const midnight = stage.on(daysAgo, 0);
    const growth = 1 + GROWTH * (0.5 - daysAgo / DAYS);
    stage.plan(midnight, () => {
      for (const part of [story.visits, story.orders, story.mishaps, story.outages])
        part.planDay(midnight, growth);
    });
  }
  for (const daysAgo of STOCKTAKES) stage.plan(stage.on(daysAgo, 0), () => takeStock(stage));
  story.outages.planStorm();
  planAnomalies(story, keyIds);
  planApplications(story, passwordHash);
  planPresent(story, { fitter, contractor });
  await stage.play();
}

async function takeStock(stage: Stage) {
  for (const door of stage.cast.doors) wearBattery(door, stage.end - stage.now);
  await stage.settle();
  await stage.cast.appliance.insights.catchUp();
}
