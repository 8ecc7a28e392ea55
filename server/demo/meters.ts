import type { EmulatedUnit } from '../../simulator/equipment/unit.ts';
import { DAY_MS, HOUR_MS } from './calendar.ts';

/** A Monday's midnight in China, from which the meters count and the waves are timed. */
const FITTED = Date.parse('2024-01-01T00:00+08:00');
const PHASES = ['A', 'B', 'C'];
const VOLTS = 230;
const POWER_FACTOR = 0.97;

type Wave = [share: number, periodDays: number, peakDay: number];

/** What traffic does to a room's load, by the day and by the week. */
const TRAFFIC: Wave[] = [
  [0.13, 1, 0.63],
  [0.05, 7, 2.5],
  [0.025, 3.5, 0.75],
];

/** What the seasons and spells of weather do to its cooling, which are the same all over the city. */
const WEATHER: Wave[] = [
  [0.15, 365.25, 205],
  [0.04, 23, 4],
  [0.035, 9.4, 1],
  [0.015, 4.3, 3],
];

export interface Load {
  meanKw: number;
  /** How much the weather matters to it, where 1 is usual. Under 2, so that the load stays above 0. */
  exposure: number;
}

const wavesOf = ({ exposure }: Load): Wave[] => [
  ...TRAFFIC,
  ...WEATHER.map(([share, ...timing]): Wave => [share * exposure, ...timing]),
];

const angleOf = ([, periodDays, peakDay]: Wave, at: number) =>
  (2 * Math.PI * ((at - FITTED) / DAY_MS - peakDay)) / periodDays;

function kilowattsAt(load: Load, at: number): number {
  const swing = wavesOf(load).reduce((sum, wave) => sum + wave[0] * Math.cos(angleOf(wave, at)), 0);
  return load.meanKw * (1 + swing);
}

/** The integral of that. It depends only on the time, so the past, the present and a restart agree. */
export function totalKwhAt(load: Load, at: number): number {
  const hoursGained = wavesOf(load).reduce((sum, wave) => {
    const [share, periodDays] = wave;
    return sum + (share * Math.sin(angleOf(wave, at)) * 24 * periodDays) / (2 * Math.PI);
  }, 0);
  return Math.floor(10 * load.meanKw * ((at - FITTED) / HOUR_MS + hoursGained)) / 10;
}

/** What a three-phase meter on this load shows, by point. */
export function meterReadings(load: Load, at: number): Parameters<EmulatedUnit['set']>[0] {
  const watts = Math.round(1000 * kilowattsAt(load, at));
  const energy = totalKwhAt(load, at);
  const ofPhases = PHASES.flatMap((phase) => [
    [`power${phase}`, Math.round(watts / PHASES.length)],
    [`current${phase}`, Math.round((100 * watts) / PHASES.length / VOLTS / POWER_FACTOR) / 100],
  ]);
  return { activePower: watts, energy, totalEnergy: energy, ...Object.fromEntries(ofPhases) };
}
