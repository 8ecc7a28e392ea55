import type { Readings } from '../drivers/lock/messages.ts';
import type { Happening } from './event-log.ts';
import type { LockModel } from './models.ts';

const HOUR_MS = 3_600_000;
const CHARGE_HOURS = 6;
const LOW_BATTERY = 20;
/** Each pair is where a condition begins and where it ends, so that it cannot chatter. */
const HOT = { from: 55, until: 52 };
const COLD = { from: -20, until: -17 };
const FAN = { from: 35, until: 30 };

/** The world as the lock's inputs find it. */
export interface Surroundings {
  primaryFeed: boolean;
  /** Only a model with dual power can use it. */
  backupFeed: boolean;
  /** The cabinet's load switch, and the load behind it. */
  switchOn: boolean;
  loadWatts: number;
  boxOpen: boolean;
  flood: boolean;
  smoke: boolean;
  temperature: number;
  humidity: number;
  inputs: boolean[];
}

export const calmSurroundings = (): Surroundings => ({
  primaryFeed: true,
  backupFeed: true,
  switchOn: true,
  loadWatts: 400,
  boxOpen: false,
  flood: false,
  smoke: false,
  temperature: 23,
  humidity: 45,
  inputs: [false, false, false, false],
});

const tenths = (value: number) => Math.round(value * 10) / 10;

/** Power, climate and tamper: what is measured, and the alarms that follow from it. */
export class Sensors {
  readonly surroundings = calmSurroundings();
  battery = 100;
  private meterKwh = 0;
  private runningMs = 0;
  private fanOn = false;
  private readonly alarms = new Set<string>();

  constructor(
    private readonly model: LockModel,
    private readonly raise: (alarm: Happening) => void,
  ) {}

  get canMoveBolt(): boolean {
    return this.feed !== 'none' || this.battery > 0;
  }

  /** Accounts for `spanMs` spent in the present surroundings, then looks at them again. */
  advance(spanMs: number) {
    const { switchOn, loadWatts, temperature, flood, smoke, boxOpen } = this.surroundings;
    const fed = this.feed !== 'none';
    const hours = spanMs / HOUR_MS;
    const charge = (100 * hours) / (fed ? CHARGE_HOURS : -this.model.batteryHours);
    this.battery = Math.min(100, Math.max(0, this.battery + charge));
    if (fed && switchOn) this.meterKwh += (loadWatts / 1000) * hours;
    this.runningMs += spanMs;
    this.fanOn = fed && temperature >= (this.fanOn ? FAN.until : FAN.from);

    const is = (alarm: string) => this.alarms.has(alarm);
    const conditions: [alarm: string, sensor: keyof Readings, active: boolean][] = [
      ['flood', 'flood', flood],
      ['smoke', 'smoke', smoke],
      ['box-open', 'box', boxOpen],
      ['power-lost', 'power', !fed],
      ['low-battery', 'battery', this.battery < LOW_BATTERY],
      [
        'high-temperature',
        'temperature',
        temperature >= (is('high-temperature') ? HOT.until : HOT.from),
      ],
      [
        'low-temperature',
        'temperature',
        temperature <= (is('low-temperature') ? COLD.until : COLD.from),
      ],
    ];
    // Those that end go first, so that going from cold to hot ends as hot.
    for (const [alarm, sensor, active] of conditions.sort((a, b) => Number(a[2]) - Number(b[2]))) {
      if (active === is(alarm) || !this.model.reports.includes(sensor)) continue;
      if (active) this.alarms.add(alarm);
      else this.alarms.delete(alarm);
      this.raise({ type: 'alarm', alarm, active });
    }
  }

  read(): Readings {
    const { temperature, humidity, boxOpen, flood, smoke, switchOn, inputs } = this.surroundings;
    const fed = this.feed !== 'none';
    const all: Required<Readings> = {
      power: fed ? 'on' : 'off',
      dualPower: this.feed,
      battery: Math.round(this.battery),
      builtInPower: fed
        ? this.battery < 100
          ? 'charging'
          : 'full'
        : this.battery > 0
          ? 'discharging'
          : 'empty',
      temperature: tenths(temperature),
      temperatureStatus: this.alarms.has('high-temperature')
        ? 'high'
        : this.alarms.has('low-temperature')
          ? 'low'
          : 'normal',
      humidity: Math.round(humidity),
      box: boxOpen ? 'open' : 'closed',
      flood,
      smoke,
      fan: this.fanOn ? 'on' : 'off',
      meter: tenths(this.meterKwh),
      switch: switchOn ? 'on' : 'off',
      di: inputs,
      // DO1 drives the fan and DO2 the alarm lamp.
      do: [this.fanOn, this.alarms.size > 0],
      runningS: Math.floor(this.runningMs / 1000),
    };
    return Object.fromEntries(this.model.reports.map((name) => [name, all[name]]));
  }

  private get feed(): 'primary' | 'backup' | 'none' {
    if (this.surroundings.primaryFeed) return 'primary';
    return this.surroundings.backupFeed && this.model.reports.includes('dualPower')
      ? 'backup'
      : 'none';
  }
}
