import uPlot from 'uplot';

export interface Plotted {
  /** One for each place along the bottom. */
  labels: string[];
  values: (number | null)[];
  before?: (number | null)[];
  /** A line is for a share, which seldom leaves the top of its range. */
  kind: 'bars' | 'line';
  isWhole: boolean;
  tick(value: number): string;
}

const LABEL_STEPS = [1, 2, 3, 4, 6, 7, 14, 21, 28, 56, 112];
const WHOLE_STEPS = Array.from({ length: 9 }, (_, power) =>
  [1, 2, 5].map((step) => step * 10 ** power),
).flat();

export const plotData = ({ values, before = [] }: Plotted): uPlot.AlignedData => [
  [...values.keys()],
  values,
  values.map((_, place) => before[place] ?? null),
];

/** Sizes follow the element's font, so that a chart grows with a wall screen. */
export function plotOptions(
  plotted: () => Plotted,
  element: HTMLElement,
): Omit<uPlot.Options, 'width' | 'height'> {
  const style = getComputedStyle(element);
  const em = Number.parseFloat(style.fontSize);
  const colour = (name: string) => style.getPropertyValue(name).trim();
  const font = `${em}px ${style.fontFamily}`;
  const axis: uPlot.Axis = {
    font,
    stroke: () => colour('--mantine-color-dimmed'),
    ticks: { show: false },
    gap: em / 2,
  };
  const fading = ({ ctx, bbox }: uPlot, top: string, bottom: string) => {
    const gradient = ctx.createLinearGradient(
      0,
      bbox.top || 0,
      0,
      (bbox.top || 0) + (bbox.height || 1),
    );
    gradient.addColorStop(0, colour('--ink') + top);
    gradient.addColorStop(1, colour('--ink') + bottom);
    return gradient;
  };
  const widthOf = ({ ctx }: uPlot, labels: string[] | null) => {
    ctx.save();
    ctx.font = font;
    const widths = (labels ?? []).map((label) => ctx.measureText(label ?? '').width);
    ctx.restore();
    return Math.ceil(Math.max(em, ...widths) + em);
  };
  const { kind, isWhole } = plotted();
  const range: uPlot.Range.Function = (_plot, min, max) =>
    kind === 'line'
      ? [Math.max(0, 1 - 1.25 * Math.max(1 - (min ?? 1), 0.002)), 1]
      : [0, Math.max(1, (max ?? 0) * 1.08)];
  const main: uPlot.Series =
    kind === 'bars'
      ? {
          width: 0,
          fill: (plot) => fading(plot, 'ff', 'a6'),
          paths: uPlot.paths.bars?.({ size: [0.68, 3 * em], radius: [0.18, 0] }),
          points: { show: false },
        }
      : {
          width: em / 6,
          stroke: () => colour('--ink'),
          fill: (plot) => fading(plot, '38', '05'),
          points: { show: true, size: em / 3, width: 0, fill: () => colour('--ink') },
        };
  return {
    padding: [em * 0.75, em * 1.25, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false }, points: { show: false } },
    scales: {
      x: { time: false, range: () => [-0.5, plotted().values.length - 0.5] },
      y: { range },
    },
    axes: [
      {
        ...axis,
        size: em * 1.9,
        space: em * 4.6,
        incrs: LABEL_STEPS,
        grid: { show: false },
        values: (_plot, places) => places.map((place) => plotted().labels[place] ?? ''),
      },
      {
        ...axis,
        size: widthOf,
        space: em * 2.6,
        ...(isWhole && { incrs: WHOLE_STEPS }),
        grid: { stroke: () => colour('--line'), width: 1 },
        values: (_plot, values) => values.map(plotted().tick),
      },
    ],
    series: [
      {},
      main,
      {
        stroke: () => colour('--ink-before'),
        width: em / 9,
        dash: [em / 3, em / 3],
        points: { show: false },
      },
    ],
  };
}
