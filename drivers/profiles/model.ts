/** Wording in both of the console's languages. */
export type Words = { 'en-US': string; 'zh-CN': string };

export const words = (english: string, chinese: string): Words => ({
  'en-US': english,
  'zh-CN': chinese,
});

export const KINDS = [
  'fsu',
  'power',
  'battery',
  'ups',
  'air-conditioner',
  'relay-board',
  'sensor',
  'meter',
] as const;

/** What a profile rests on, strongest first. A `reference` is a protocol of our own. */
export const EVIDENCE = [
  'reference',
  'capture',
  'vendor-document',
  'several-sources',
  'one-source',
  'unverified',
] as const;

export const TONES = ['good', 'warning', 'bad', 'neutral'] as const;

export type States = Record<string, { label: Words; tone?: (typeof TONES)[number] }>;

/** One thing that a model measures or can be told, whatever its protocol. */
export interface Point {
  id: string;
  label: Words;
  unit?: string;
  /** Makes its value a code, which this names. On and off are 1 and 0. */
  states?: States;
  /** The device has any number of these, such as cells. They are read as `<id>.<index>`. */
  many?: boolean;
  /** It can be written, within these limits. */
  setting?: { min: number; max: number; step: number };
  /** Its number among the digital inputs. */
  input?: number;
  /** Its number among the digital outputs, which are written as 1 or 0. */
  output?: number;
  /** The longest pulse that the device times by itself on this output. */
  pulseMaxMs?: number;
  /** The output cannot be left on. */
  pulseOnly?: boolean;
  /** What the emulated unit starts with: a list, for a point with `many`. */
  example?: number | number[];
}

/** A device model. Each protocol adds where its points are found. */
export interface Model<Protocol extends string = string, Located extends Point = Point> {
  id: string;
  protocol: Protocol;
  kind: (typeof KINDS)[number];
  name: Words;
  /** The note says what the facts come from, and what should be confirmed on a real unit. */
  evidence: { level: (typeof EVIDENCE)[number]; note: Words };
  /** As the model leaves the factory. */
  defaults?: { port?: number; address?: number; baud?: number };
  points: Located[];
}

/** The id of the declared point that a reading belongs to: `cellVoltage` for `cellVoltage.3`. */
export const declaredId = (point: string) => point.split('.', 1)[0] ?? point;

export const pointOf = <Located extends Point>(model: { points: Located[] }, point: string) => {
  const wanted = declaredId(point);
  return model.points.find(({ id }) => id === wanted);
};
