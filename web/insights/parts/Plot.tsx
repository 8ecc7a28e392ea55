import { useComputedColorScheme } from '@mantine/core';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import uPlot from 'uplot';
import { type Plotted, plotData, plotOptions } from './plot-options.ts';

interface Props {
  plotted: Plotted;
  label: string;
  tip(place: number): ReactNode;
  onChoose(place: number): void;
}

const KEY_STEPS: Record<string, number | undefined> = { ArrowLeft: -1, ArrowRight: 1 };

/** Fills its place. A click or Enter chooses what the cursor is at, and the arrow keys move it. */
export function Plot({ plotted, label, tip, onChoose }: Props) {
  const scheme = useComputedColorScheme();
  const holder = useRef<HTMLSpanElement>(null);
  const plot = useRef<uPlot>(null);
  const shown = useRef(plotted);
  const [cursor, setCursor] = useState<{ place: number; left: number }>();
  const [fontSize, setFontSize] = useState('');

  useEffect(() => {
    if (shown.current === plotted) return;
    shown.current = plotted;
    plot.current?.setData(plotData(plotted));
  }, [plotted]);

  // Made anew with the scheme or the font, which it reads from the page.
  useEffect(() => {
    const element = holder.current;
    if (!element) return;
    const follow = (made: uPlot) => {
      const place = made.cursor.idx ?? undefined;
      const left = place === undefined ? 0 : made.over.offsetLeft + made.valToPos(place, 'x');
      setCursor((last) =>
        place === undefined ? undefined : last?.place === place ? last : { place, left },
      );
    };
    const size = () => ({ width: element.clientWidth, height: element.clientHeight });
    const options = {
      ...plotOptions(() => shown.current, element),
      hooks: { setCursor: [follow] },
    };
    const made = new uPlot({ ...options, ...size() }, plotData(shown.current), element);
    plot.current = made;
    const madeWith = getComputedStyle(element).fontSize;
    const resizing = new ResizeObserver(() => {
      if (element.clientWidth === 0) return;
      made.setSize(size());
      if (getComputedStyle(element).fontSize !== madeWith)
        setFontSize(getComputedStyle(element).fontSize);
    });
    resizing.observe(element);
    return () => {
      resizing.disconnect();
      made.destroy();
      plot.current = null;
    };
  }, [scheme, fontSize]);

  const count = plotted.values.length;
  const place = cursor && cursor.place < count ? cursor.place : undefined;
  const moveCursor = ({ key }: KeyboardEvent) => {
    const [step, made] = [KEY_STEPS[key], plot.current];
    if (!step || !made) return;
    const next = place === undefined ? count - 1 : Math.max(0, Math.min(count - 1, place + step));
    made.setCursor({ left: made.valToPos(next, 'x'), top: 0 });
  };
  return (
    <button
      type="button"
      className="plot"
      aria-label={label}
      onKeyDown={moveCursor}
      onBlur={() => setCursor(undefined)}
      onClick={() => place !== undefined && onChoose(place)}
    >
      <span ref={holder} className="plot-canvas" />
      {place !== undefined && (
        <span
          className="panel plot-tip"
          role="status"
          data-side={place < count / 2 ? 'right' : 'left'}
          style={{ left: cursor?.left }}
        >
          {tip(place)}
        </span>
      )}
    </button>
  );
}
