import { startPdf } from '../kit/pdf.ts';
import { type Label, layOut, qrRuns, type Size } from './layout.ts';

const POINTS_PER_MM = 72 / 25.4;

/** A common A4 sheet of 24 labels, and a label printer's roll. */
const PAPERS = {
  sheet: {
    page: { width: 210, height: 297 },
    label: { width: 70, height: 37 },
    across: 3,
    down: 8,
  },
  roll: { page: { width: 60, height: 40 }, label: { width: 60, height: 40 }, across: 1, down: 1 },
} satisfies Record<string, { page: Size; label: Size; across: number; down: number }>;

export async function labelPdf(
  labels: Label[],
  paper: keyof typeof PAPERS,
  afterEach: () => Promise<void>,
): Promise<File> {
  const { page, label: size, across, down } = PAPERS[paper];
  const { document, measure, write, finish } = await startPdf();

  for (const [index, label] of labels.entries()) {
    const place = index % (across * down);
    if (place === 0)
      document.addPage({
        size: [page.width * POINTS_PER_MM, page.height * POINTS_PER_MM],
        margin: 0,
      });
    const top = (page.height - down * size.height) / 2 + Math.floor(place / across) * size.height;
    document
      .save()
      .scale(POINTS_PER_MM)
      .translate((place % across) * size.width, top);
    const { code, lines } = layOut(label, size, measure);
    const { modules, runs } = qrRuns(label.url);
    document
      .save()
      .translate(code.x, code.y)
      .scale(code.side / modules);
    // One path, so that no hairlines show between the rows.
    document
      .addContent(runs.map((run) => `${run.join(' ')} 1 re`).join('\n'))
      .fill('black')
      .restore();
    for (const line of lines) await write(line);
    document.restore();
    await afterEach();
  }
  return finish('labels.pdf');
}
