import { zipSync } from 'fflate';
import { blankCanvas } from '../kit/canvas.ts';
import { type Label, layOut, qrRuns } from './layout.ts';

const SIZE = { width: 70, height: 37 };
/** About 300 to the inch. */
const PIXELS_PER_MM = 12;

async function draw(label: Label): Promise<Uint8Array<ArrayBuffer>> {
  const canvas = blankCanvas(SIZE.width * PIXELS_PER_MM, SIZE.height * PIXELS_PER_MM);
  const { code, lines } = layOut(label, SIZE, canvas.measure);
  const { modules, runs } = qrRuns(label.url);
  // Whole pixels, or the modules' edges would blur.
  const step = Math.floor((code.side * PIXELS_PER_MM) / modules);
  const left = Math.round(code.x * PIXELS_PER_MM);
  const top = Math.round((SIZE.height * PIXELS_PER_MM - step * modules) / 2);
  for (const [column, row, length] of runs)
    canvas.context.fillRect(left + column * step, top + row * step, length * step, step);
  for (const { text, x, y, size } of lines)
    canvas.write(text, x * PIXELS_PER_MM, (y + 0.9 * size) * PIXELS_PER_MM, size * PIXELS_PER_MM);
  return new Uint8Array(await canvas.png());
}

/** One PNG, or a zip of them. Each is named by its lock's number. */
export async function labelPngs(labels: Label[], afterEach: () => Promise<void>): Promise<File> {
  const files = new Map<string, Uint8Array<ArrayBuffer>>();
  for (const label of labels) {
    // Windows allows no colon in a name, and no device number has a plus.
    files.set(`${label.deviceNo.replaceAll(':', '+')}.png`, await draw(label));
    await afterEach();
  }
  const [only, another] = files;
  if (only && !another) return new File([only[1]], only[0], { type: 'image/png' });
  return new File([zipSync(Object.fromEntries(files), { level: 0 })], 'labels.zip', {
    type: 'application/zip',
  });
}
