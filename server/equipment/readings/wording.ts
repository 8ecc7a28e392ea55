import type { Sample } from '../../../drivers/equipment/device.ts';
import { declaredId, type Model, type Point } from '../../../drivers/profiles/model.ts';
import type { PointInfo, Reading } from '../../contract/equipment.ts';
import type { Language } from '../../contract/text.ts';

const IN_SUMMARY = 3;

export function pointInfo(
  declared: Point,
  { point, name, unit }: Omit<Sample, 'value'>,
  language: Language,
): PointInfo {
  const { label, states, setting, input, output, pulseMaxMs, pulseOnly } = declared;
  const index = point.slice(declared.id.length + 1);
  const named =
    states &&
    Object.entries(states).map(([value, state]) => [
      value,
      { label: state.label[language], tone: state.tone ?? 'neutral' },
    ]);
  return {
    point,
    label: name ?? `${label[language]} ${index}`.trim(),
    unit: unit ?? declared.unit ?? null,
    states: named && Object.fromEntries(named),
    setting,
    input,
    output,
    pulseMaxMs,
    pulseOnly,
  };
}

/** A reading for each of the profile's points, in its order, whether or not it has been read. */
export function readingsOf(
  { points }: Model,
  samples: Sample[],
  { at, stale }: Pick<Reading, 'at' | 'stale'>,
  language: Language,
): Reading[] {
  const byPoint = new Map<string, Sample[]>();
  for (const sample of samples) {
    const id = declaredId(sample.point);
    byPoint.set(id, [...(byPoint.get(id) ?? []), sample]);
  }
  return points.flatMap((declared) => {
    const unread = declared.many ? [] : [{ point: declared.id, value: null }];
    return (byPoint.get(declared.id) ?? unread).map((sample): Reading => {
      const info = pointInfo(declared, sample, language);
      const { value } = sample;
      const state = value === null ? undefined : info.states?.[value];
      const text = value === null ? null : (state?.label ?? `${value} ${info.unit ?? ''}`.trim());
      const tone = state?.tone ?? 'neutral';
      // Node 20 makes a new hidden class for each property that follows a leading spread.
      return { value, at: value === null ? null : at, text, tone, stale, ...info };
    });
  });
}

/** What is wrong, and then the first few values. */
export function summaryOf(readings: Reading[], language: Language): string | null {
  const known = readings.filter(({ text }) => text !== null);
  const telling = [
    ...known.filter(({ tone }) => tone === 'bad' || tone === 'warning'),
    ...known.filter(({ states, setting }) => !states && !setting),
  ];
  const on = known.filter(({ value, input, output }) => value === 1 && (input ?? output));
  const shown = [telling, on, known].find(({ length }) => length > 0)?.slice(0, IN_SUMMARY);
  const colon = language === 'zh-CN' ? '：' : ': ';
  return (
    shown
      ?.map(({ label, text, states }) => (states ? `${label}${colon}${text}` : `${label} ${text}`))
      .join(' · ') ?? null
  );
}
